// Factiva, with or without its field codes. Each article ends in "Document" and an accession number.
import { parseDateLine, splitLines, toArticleRecords, type Article } from "./articles.js";
import { FACTIVA_END, FACTIVA_WORD_COUNT } from "./detect.js";
import { collapseWhitespace } from "./fields.js";
import type { SourceInput, SourceOutput } from "./types.js";

const FIELD_CODE =
  /^[ \t]*(SE|HD|BY|CR|WC|PD|ET|SN|SC|NGC|GC|ED|PG|VOL|LA|CY|LP|TD|CT|RF|CO|IN|NS|RE|IPC|IPD|PUB|AN|ART|CLM|CX)(?:[ \t]+|$)/m;
const PAGE_FOOTER = /^.{0,40}© ?\d{4} Factiva, Inc\..{0,60}$/gm;
const COPYRIGHT = /©|\(c\)|copyright|all rights reserved|rechte vorbehalten|droits réservés/i;
const BYLINE = /^(?:By|Von|Par|Por|Di) (?=\p{Lu})/u;
/** After the word count: date, time, source, its code, edition, page, language and copyright. */
const MAX_HEADER_LINES = 12;

export default async function readFactiva(input: SourceInput): Promise<SourceOutput> {
  const parts = (await input.readText()).replace(PAGE_FOOTER, "").split(FACTIVA_END);
  const articles: Article[] = [];
  // What follows the last article is the search summary.
  for (let index = 0; index + 1 < parts.length; index += 2) {
    const [part = "", accession = ""] = [parts[index], parts[index + 1]];
    const hasCodes = /^[ \t]*WC\s/m.test(part) && /^[ \t]*PD\s/m.test(part);
    const article = hasCodes ? parseCodedArticle(part) : parseArticle(part);
    // The print view numbers the headlines.
    article.title = article.title?.replace(/^\d+\) /, "");
    article.date ??= accession.replace(/.{8}(.{4})(..)(..).*/, "$1-$2-$3");
    if (!input.setAside("article headers and footers", accession)) article.text = part.trim();
    articles.push(article);
  }
  return toArticleRecords(articles);
}

function parseCodedArticle(part: string): Article {
  const [, ...pairs] = part.split(FIELD_CODE);
  const fields = new Map<string, string>();
  let code = "";
  for (let index = 0; index < pairs.length; index += 2) {
    const [nextCode = "", value = ""] = [pairs[index], pairs[index + 1]];
    // A paragraph may start with a word such as "IN". Index terms have the form `code : name`.
    const isWord =
      (code === "LP" || code === "TD") &&
      (/^(CO|IN|NS|RE)$/.test(nextCode)
        ? !/^\s*\w+ ?:/.test(value)
        : /^(BY|LA|SE|ET|ED)$/.test(nextCode));
    if (!isWord) code = nextCode;
    fields.set(code, (fields.get(code) ?? "") + (isWord ? `${nextCode} ` : "") + value);
  }
  const getField = (name: string) => collapseWhitespace(fields.get(name) ?? "");
  return {
    date: parseDateLine(getField("PD")),
    source: getField("SN"),
    author: getField("BY").replace(BYLINE, ""),
    section: getField("SE"),
    title: getField("HD"),
    text: ["LP", "TD"]
      .map((name) => fields.get(name)?.trim())
      .join("\n\n")
      .trim(),
  };
}

/** The section, the headline and the byline, of which only the headline is always there. */
function parseArticle(part: string): Article {
  const lines = part.split("\n").map((line) => line.trim());
  const countIndex = lines.findIndex((line) => FACTIVA_WORD_COUNT.test(line));
  const above = splitLines(lines.slice(0, Math.max(0, countIndex)).join("\n")).slice(-3);
  const last = above.at(-1) ?? "";
  const isByline =
    above.length > 1 &&
    (BYLINE.test(last) || (isName(last) && (above.length > 2 || !isName(above[0] ?? ""))));
  const author = isByline ? above.pop()?.replace(BYLINE, "") : undefined;
  const hasSection = above.length > 1 && (above.at(-2)?.length ?? 0) < (above.at(-1)?.length ?? 0);

  const below = lines.slice(countIndex + 1);
  const header = [...below.entries()]
    .filter(([, line]) => line)
    .slice(0, countIndex < 0 ? 0 : MAX_HEADER_LINES);
  const end =
    header.find(([, line]) => COPYRIGHT.test(line)) ??
    header.slice(0, 6).findLast(([, line]) => line.length < 40);
  const body = below
    .slice((end?.[0] ?? -1) + 1)
    .join("\n")
    .trim();
  const source = header.slice(1).find(([, line]) => !/^\d\d?:\d\d/.test(line))?.[1];
  return {
    date: parseDateLine(header[0]?.[1]),
    source,
    author,
    section: hasSection ? above.at(-2) : undefined,
    title: hasSection ? above.at(-1) : above.slice(-2).join(" "),
    text: stripPublisher(body),
  };
}

/** Whether `line` is a few words that all have capitals, apart from "and". */
function isName(line: string): boolean {
  return /^\p{Lu}[\p{L}.'’-]*(?:,? (?:and |und |et )?\p{Lu}[\p{L}.'’-]*){0,3}$/u.test(line);
}

/** The last paragraph may be the publisher's name. */
function stripPublisher(body: string): string {
  const start = body.lastIndexOf("\n");
  return start > 0 &&
    /^\n.{0,60}\b(?:Inc|Ltd|Limited|LLC|GmbH|plc|AG|SE|SA|SpA|Company|Corporation)\b\.?$/.test(
      body.slice(start),
    )
    ? body.slice(0, start).trimEnd()
    : body;
}
