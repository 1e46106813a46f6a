// WordprocessingML (ECMA-376, part 1). All visible text is in `t` elements, whatever encloses them.
import type { TextRules } from "./markup.lazy.js";
import type { SourceInput, SourceOutput } from "./types.js";

const RULES: TextRules = {
  blocks: "p",
  // Properties, tracked deletions, ruby's phonetic guide, and the second copy of a text box.
  hidden: "pPr del moveFrom rt Fallback",
  literal: "t",
  replacements: { br: "\n", cr: "\n", tab: " ", ptab: " ", noBreakHyphen: "-" },
};

export default async function readDocx(input: SourceInput): Promise<SourceOutput> {
  const [zip, markup] = await Promise.all([input.openZip(), input.importMarkup()]);
  let mainPart = "word/document.xml";
  if (zip.has("_rels/.rels")) {
    markup.parseXml(input.path, await zip.readText("_rels/.rels"), {
      open(_name, { Type, Target }) {
        if (Type?.endsWith("/officeDocument") && Target) mainPart = Target.replace(/^\//, "");
      },
    });
  }
  const noteParts = ["word/footnotes.xml", "word/endnotes.xml"].filter((name) => zip.has(name));
  const texts = [];
  for (const name of [mainPart, ...noteParts])
    texts.push(markup.extractXmlText(input.path, await zip.readText(name), RULES));
  return { text: texts.filter(Boolean).join("\n\n") };
}
