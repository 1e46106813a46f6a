// The registry of sources. A new one needs a line here, a signature in detect.ts and a name in
// `SourceFormat`.
import type { SourceFormat } from "../../table/types.js";
import type { FileOptions } from "../types.js";
import type { ReaderName } from "./protocol.js";

/** The `*.lazy.ts` file of each format. */
export const MODULES: Record<ReaderName, string> = {
  docx: "docx",
  pdf: "pdf",
  html: "html",
  rtf: "rtf",
  odt: "odt",
  epub: "epub",
  tei: "tei",
  gutenberg: "gutenberg",
  markdown: "front-matter",
  ris: "tagged-references",
  "web-of-science": "tagged-references",
  bibtex: "bibtex",
  vtt: "captions",
  srt: "captions",
  whatsapp: "whatsapp",
  meta: "meta",
  twitter: "twitter",
  eml: "mail",
  mbox: "mail",
  nexis: "nexis",
  factiva: "factiva",
};

const createSet = (...formats: SourceFormat[]): ReadonlySet<unknown> => new Set(formats);

/** Documents, whose text may be an export in one of `EMBEDDED_FORMATS`. */
export const CONTAINER_FORMATS = createSet("docx", "pdf", "html", "rtf", "odt", "epub");
export const EMBEDDED_FORMATS = createSet("nexis", "factiva", "gutenberg", "vtt");
const PROSE_FORMATS = createSet("rtf", "tei", "gutenberg");

export function isSourceFormat(format: unknown): format is SourceFormat {
  return format !== "markdown" && Object.hasOwn(MODULES, String(format));
}

/** A request for lines or paragraphs says that the text is not a list of records. */
export function keepIfSplittable(
  detected: SourceFormat | undefined,
  split: FileOptions["split"],
): SourceFormat | undefined {
  return (split ?? "file") === "file" || PROSE_FORMATS.has(detected) ? detected : undefined;
}
