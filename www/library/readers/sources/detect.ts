// Recognizes a source by a file's name and first characters.
import type { SourceFormat } from "../../table/types.js";
import { getExtension } from "../source.js";

/** The length of the prefix that detection examines. A Nexis cover page lists up to 500 articles. */
export const SAMPLE_LENGTH = 1 << 18;

const BY_EXTENSION = new Map<string, SourceFormat>(
  Object.entries({
    docx: "docx",
    docm: "docx",
    pdf: "pdf",
    html: "html",
    htm: "html",
    xhtml: "html",
    odt: "odt",
    epub: "epub",
    rtf: "rtf",
    tei: "tei",
    ris: "ris",
    bib: "bibtex",
    bibtex: "bibtex",
    ciw: "web-of-science",
    vtt: "vtt",
    srt: "srt",
    eml: "eml",
    mbox: "mbox",
    mbx: "mbox",
  } as const),
);

/** Their cells may quote an export, so their content is not examined. */
const TABLE_EXTENSION = /^(csv|tsv|tab|jsonl|ndjson|ldac|lda-c|uci|md|markdown)$/;

export const NEXIS_START =
  /^[ \t]*(?:\d+ of \d+ DOCUMENTS?|(?:Do[ck]ument|Documento) \d+ (?:von|de|van|di) \d+)[ \t]*$/im;
export const NEXIS_END =
  /^[ \t]*(?:End of Document|Ende des Dokuments|Fin du document|Fin del documento|Einde van (?:het )?document)[ \t]*$/m;
export const NEXIS_BODY = /^[ \t]*(?:Body|Textkörper|Corps|Cuerpo)[ \t]*$/m;
const NEXIS_LABEL = /^(?:Length|Load-Date|Länge|Longueur|Lengte)\s?:\s/im;
/** An accession number is a source's code, a date and a serial. */
export const FACTIVA_END =
  /^[ \t]*(?:AN\s{1,9})?(?:Do[ck]ument\p{L}?|Документ|文件|文書|文章|文档)\s(\w{8}(?:19|20)\d{6}\w{9})[ \t]*$/mu;
export const FACTIVA_WORD_COUNT =
  /^(?:WC\s)?\d[\d,.\s]{0,8}(?:words|Wörter|mots|palabras|parole|palavras|слов\p{L}?|語|字)$/mu;
export const GUTENBERG_START =
  /^[ \t]*(?:\*{3} ?START OF (?:THE|THIS) (?:COPYRIGHTED )?PROJECT GUTENBERG[^*]{0,400}\*{3}|\*END\*? ?THE SMALL PRINT!.*)/im;
/** The date and time that start a WhatsApp message, in the Android or the iOS layout. */
const CHAT_STAMP =
  /^[\u200e\u200f]*(?:\[STAMP\]|STAMP(?: [-–]|:)) (?:([^:\n]{1,60}): )?/.source.replaceAll(
    "STAMP",
    /\p{Nd}{1,4}(?:\u200f?[-/.] ?\p{Nd}{1,4}){2}[,.،]?\s[^\p{Nd}\n]{0,8}\p{Nd}{1,2}(?:[.:]\p{Nd}{2}){1,2}(?:\s?[\p{L}.\s]{1,14}?)?/u
      .source,
  );
const LOG_LEVEL = /^\W*(trace|debug|info|notice|warn(ing)?|error|critical|fatal)\b/i;

type Signature = [SourceFormat, (sample: string, path: string) => boolean];

/** The exports that also come inside a document, such as a DOCX file. */
const EMBEDDED_SIGNATURES: Signature[] = [
  [
    "nexis",
    (sample) =>
      (NEXIS_START.test(sample) || (NEXIS_END.test(sample) && NEXIS_BODY.test(sample))) &&
      NEXIS_LABEL.test(sample),
  ],
  ["factiva", (sample) => FACTIVA_END.test(sample) && FACTIVA_WORD_COUNT.test(sample)],
  [
    "gutenberg",
    (sample) => GUTENBERG_START.test(sample) && /Project Gutenberg/i.test(sample.slice(0, 1000)),
  ],
  ["vtt", (sample) => /^WEBVTT(?!\S)[^]*-->|^\d+:\d+:\d+\.\d+ --> \d/.test(sample)],
];

const SIGNATURES: Signature[] = [
  ["rtf", (sample) => sample.startsWith("{\\rtf")],
  ["twitter", (sample) => /^(window\.YTD|Grailbird\.data)\.\w*tweet[\w.]* ?=/.test(sample)],
  [
    "tei",
    (sample) =>
      sample[0] === "<" && /<(\w+:)?(teiHeader|TEI)[\s/>]/.test(sample) && !isHtml(sample),
  ],
  ["srt", (sample) => /^\d+ *\n\d+:\d\d:\d\d[,.]\d+ *--> *\d/.test(sample)],
  [
    "web-of-science",
    (sample) => /^(FN .*\nVR \d|PT [A-Z]\n[A-Z]{2} [^]*\nER *$)/m.exec(sample)?.index === 0,
  ],
  ["ris", isRis],
  ["bibtex", isBibtex],
  ["mbox", (sample) => /^From \S.* \d\d?:\d\d.*\d{4}.*\n[!-9;-~]+:/.test(sample.slice(0, 500))],
  ["eml", isMessage],
  ["whatsapp", isChat],
  ...EMBEDDED_SIGNATURES,
];

export function detectByExtension(path: string): SourceFormat | undefined {
  return BY_EXTENSION.get(getExtension(path));
}

/** `start` is the file's first characters. */
export function detectByContent(path: string, start: string): SourceFormat | undefined {
  const extension = getExtension(path);
  if (TABLE_EXTENSION.test(extension)) return undefined;
  if (extension === "json") return isMetaExport(start) ? "meta" : undefined;
  return findFormat(SIGNATURES, start, path);
}

/** Recognizes an export in the text of a document. */
export function detectEmbedded(text: string): SourceFormat | undefined {
  return findFormat(EMBEDDED_SIGNATURES, text, "");
}

function findFormat(signatures: Signature[], text: string, path: string) {
  const sample = normalizeText(text.slice(0, SAMPLE_LENGTH)).trimStart();
  return signatures.find(([, matches]) => matches(sample, path))?.[0];
}

/** Gives every line the ending `\n`, and replaces no-break spaces, which exports put in labels. */
export function normalizeText(text: string): string {
  return text.replace(/\r\n?|[\f\u2028\u2029]/g, "\n").replace(/[\u00a0\u202f]/g, " ");
}

function isHtml(sample: string): boolean {
  return /<html[\s>]/i.test(sample.slice(0, 1000));
}

/** Some databases write a few short lines above the first record. */
function isRis(sample: string): boolean {
  return (
    /^(?:.{0,120}\n){0,8}TY(?: {2}- \S.*| - [A-Z]+ *)\n+[A-Z][A-Z\d] {1,2}- /.test(sample) &&
    /^ER {1,2}-/m.test(sample)
  );
}

function isBibtex(sample: string): boolean {
  const preamble = /^(?:(?:%.*|Scopus|EXPORT DATE.*|) *\n){0,200}/.exec(sample)?.[0] ?? "";
  const entries = sample.slice(preamble.length);
  return /^@[a-z]+ ?[{(]/i.test(entries) && /[\s,]title *= *[{"]/i.test(entries);
}

/** A memo also starts with From and Subject, so a header that only software writes is required. */
function isMessage(sample: string): boolean {
  const headers =
    /^[!-9;-~]{1,76}:.*\n(?:(?:[!-9;-~]{1,76}:|[ \t]).*\n){1,500}\n/.exec(sample)?.[0] ?? "";
  return [/^From:/im, /^Date:/im, /^(Message-ID|Received|MIME-Version|Return-Path):/im].every(
    (header) => header.test(headers),
  );
}

const FIRST_CHAT_STAMP = new RegExp(CHAT_STAMP, "u");

/** Logs and diaries also have dated lines, but no senders who take turns. */
function isChat(sample: string, path: string): boolean {
  if (!FIRST_CHAT_STAMP.test(sample)) return false;
  const stamps = [...sample.matchAll(new RegExp(CHAT_STAMP, "gmu"))];
  const senders = stamps.flatMap(([, sender]) => sender ?? []);
  if (senders.length === 0) return false;
  if (/whatsapp|(^|\/)_chat/i.test(path) || /WhatsApp|\u200e/.test(sample.slice(0, 400)))
    return true;
  const distinctCount = new Set(senders).size;
  return (
    distinctCount > 1 &&
    distinctCount < senders.length &&
    senders.length * 2 > stamps.length &&
    !senders.some((sender) => LOG_LEVEL.test(sender))
  );
}

function isMetaExport(start: string): boolean {
  const hasKeys = (...keys: string[]) => keys.every((key) => start.includes(`"${key}"`));
  return (
    (hasKeys("participants", "messages") &&
      (hasKeys("sender_name", "timestamp_ms") || hasKeys("senderName", "threadName"))) ||
    /"data":\s*\[\s*\{\s*("post":\s*"|"comment":\s*\{\s*"timestamp")/.test(start) ||
    hasKeys("media", "uri", "creation_timestamp", "title") ||
    hasKeys("string_map_data", "Comment")
  );
}
