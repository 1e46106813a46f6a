// OpenDocument text (ODF 1.3, part 3).
import { createUnreadableError } from "../source.js";
import type { TextRules } from "./markup.lazy.js";
import type { SourceInput, SourceOutput } from "./types.js";

const RULES: TextRules = {
  blocks: "p h",
  hidden:
    "automatic-styles scripts forms annotation tracked-changes note-citation ruby-text " +
    "binary-data desc table-of-content-source number",
  deferred: "note-body",
  replacements: { s: " ", tab: " ", "line-break": "\n" },
};
const MANIFEST = "META-INF/manifest.xml";

export default async function readOdt(input: SourceInput): Promise<SourceOutput> {
  const [zip, markup] = await Promise.all([input.openZip(), input.importMarkup()]);
  if (zip.has(MANIFEST) && (await zip.readText(MANIFEST)).includes("encryption-data"))
    throw createUnreadableError(input.path, "it has a password; save a copy without one");
  return { text: markup.extractXmlText(input.path, await zip.readText("content.xml"), RULES) };
}
