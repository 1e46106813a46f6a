// Nexis Uni and Lexis+, whose articles end in "End of Document", and the classic LexisNexis, whose
// articles start with "1 of 9 DOCUMENTS".
import {
  parseDateLine,
  splitBlocks,
  splitLines,
  toArticleRecords,
  type Article,
} from "./articles.js";
import { NEXIS_BODY, NEXIS_END, NEXIS_START } from "./detect.js";
import { collapseWhitespace } from "./fields.js";
import type { SourceInput, SourceOutput } from "./types.js";

const LABELS = {
  author: "BYLINE|AUTOR|AUTEUR",
  section: "SECTION|RUBRIK|RUBRIQUE",
  highlight: "HIGHLIGHT",
  loadDate: "LOAD-DATE|UPDATE|DATE-CHARGEMENT",
};
const HEADER_LABEL = new RegExp(
  `^(?:${LABELS.author}|${LABELS.section}|HIGHLIGHT|LENGTH|LÄNGE|LONGUEUR|LENGTE|DATELINE|SOURCE|ORIGINE-DEPECHE) ?:`,
);
/** In capitals in the classic layout. */
const TRAILER_LABELS = `${LABELS.loadDate}|LANGUAGE|SPRACHE|LANGUE|PUBLICATION-TYPE|GRAPHIC|GRAFIK|URL|NOTES`;
const CLASSIC_TRAILER = new RegExp(`^(?:(?:${TRAILER_LABELS}) ?:|Copyright (?:© ?)?\\d{4} )`);
const TRAILER =
  /^[ \t]*(?:(?:Classification|Graphic|Klassifizierung)[ \t]*$|Load-Date ?:|Language: [A-Z]{4})/m;
const COVER_PAGE = /^(?:Job Number|Client\/Matter|Search Terms|Narrowed by|Auftragsnummer)\b/m;
const MAX_HEADER_BLOCKS = 12;

export default async function readNexis(input: SourceInput): Promise<SourceOutput> {
  const text = (await input.readText()).replace(/^Page \d+ of \d+$/gm, "");
  const isClassic = NEXIS_START.test(text);
  const parts = isClassic
    ? text.split(NEXIS_START).slice(1)
    : text.split(NEXIS_END).filter((part) => part.trim() !== "");
  const articles = parts.map((part) => {
    const { header, trailer, body, ...article } = isClassic
      ? parseClassic(part)
      : parseArticle(part);
    const getField = (labels: string) =>
      new RegExp(`^(?:${labels}) ?:(.*)`, "im").exec(`${header}\n${trailer}`)?.[1]?.trim();
    const isSetAside = input.setAside("article headers and footers", trailer || header);
    return {
      date: article.date ?? parseDateLine(getField(LABELS.loadDate)),
      source: article.source,
      author: getField(LABELS.author),
      section: getField(LABELS.section)?.split(";")[0],
      title: collapseWhitespace(article.title ?? ""),
      text: (isSetAside ? [getField(LABELS.highlight), body].join("\n\n") : part).trim(),
    };
  });
  return toArticleRecords(articles);
}

type Parts = Pick<Article, "date" | "source" | "title"> &
  Record<"header" | "body" | "trailer", string>;

/** The headline, the source, the date, labelled fields, "Body", the text, and labelled fields. */
function parseArticle(part: string): Parts {
  const marker = NEXIS_BODY.exec(part);
  const header = marker ? part.slice(0, marker.index) : "";
  const rest = marker ? part.slice(marker.index + marker[0].length) : part;
  const trailerIndex = TRAILER.exec(rest)?.index ?? rest.length;
  const lines = splitLines(header);
  const dateIndex = lines.findLastIndex((line) => parseDateLine(line));
  const sourceIndex = dateIndex < 0 ? 1 : dateIndex - 1;
  const titleIndex = COVER_PAGE.test(header) ? sourceIndex - 1 : 0;
  return {
    date: parseDateLine(lines[dateIndex]),
    source: lines[sourceIndex],
    title: lines.slice(titleIndex, sourceIndex).join(" "),
    header: lines.slice(sourceIndex + 1).join("\n"),
    body: rest.slice(0, trailerIndex).trim(),
    trailer: rest.slice(trailerIndex).trim(),
  };
}

/** The source, the date and edition, the headline, labelled fields, the text, and labelled fields. */
function parseClassic(part: string): Parts {
  const blocks = splitBlocks(part);
  const headerBlocks = blocks.slice(0, MAX_HEADER_BLOCKS);
  const isLabelled = (block: string) => HEADER_LABEL.test(block);
  const dateIndex = headerBlocks.slice(0, 4).findIndex((block) => parseDateLine(block));
  const labelIndex = Math.max(headerBlocks.findIndex(isLabelled), dateIndex + 1);
  const bodyIndex = Math.max(headerBlocks.findLastIndex(isLabelled) + 1, labelIndex);
  const trailerIndex = blocks.findIndex(
    (block, index) => index >= bodyIndex && CLASSIC_TRAILER.test(block),
  );
  const end = trailerIndex < 0 ? blocks.length : trailerIndex;
  return {
    date: parseDateLine(blocks[dateIndex]),
    source: collapseWhitespace(blocks[Math.max(0, dateIndex - 1)] ?? ""),
    title: labelIndex > dateIndex + 1 ? blocks[labelIndex - 1] : undefined,
    header: blocks.slice(labelIndex, bodyIndex).map(unwrapField).join("\n"),
    body: blocks.slice(bodyIndex, end).join("\n\n"),
    trailer: blocks.slice(end).join("\n"),
  };
}

/** Joins the lines of a wrapped value. A line that starts with a label stays apart. */
function unwrapField(block: string): string {
  return block.replace(/\n(?!\p{Lu}{4,} ?:)/gu, " ");
}
