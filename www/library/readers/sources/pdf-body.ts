// Separates a PDF's running text from page furniture, and refuses a PDF that has none.
import { createUnreadableError } from "../source.js";
import { NEXIS_END } from "./detect.js";
import type { Line } from "./pdf-paragraphs.js";
import type { SourceInput } from "./types.js";

/** Headers and footers are within this fraction of the page's top or bottom. */
const MARGIN_FRACTION = 0.16;
/** A scanner's or a library's stamp has at most this many letters on a page. */
const MAX_STAMP_LETTERS = 250;
/** With fewer letters besides its stamps, a PDF with images is a scan. */
const MIN_BODY_LETTERS = 100;
/** Pages that only repeat this many letters have no text, with or without images. */
const MAX_WATERMARK_LETTERS = 40;

export function selectBodyLines(input: SourceInput, pages: Line[][]): Line[][] {
  const readablePages = pages.filter((lines) => !isUnmapped(lines));
  if (readablePages.length * 2 <= pages.length && pages.length > 0) {
    throw createUnreadableError(
      input.path,
      "the PDF's fonts have no character map, so its text can't be decoded; run text recognition (OCR) on it first",
    );
  }
  const isRepeated = createRepetitionTest(readablePages);
  const lines = readablePages.flat();
  const ownLetters = countLetters(lines.filter((line) => !isRepeated(line) && !line.isDiagonal));
  const letters = countLetters(lines);
  const hasOnlyStamps =
    ownLetters < MIN_BODY_LETTERS && letters <= MAX_STAMP_LETTERS * pages.length;
  const hasOnlyWatermarks = ownLetters === 0 && letters <= MAX_WATERMARK_LETTERS * pages.length;
  if (hasOnlyWatermarks || (hasOnlyStamps && containsImage(input.bytes))) {
    throw createUnreadableError(
      input.path,
      `the PDF holds no text${letters > 0 ? " but a watermark" : ""}, so it may be a scan; run text recognition (OCR) on it first`,
    );
  }

  const runningLines = findRunningLines(readablePages);
  const isSetAside = (line: Line) =>
    line.isDiagonal
      ? input.setAside("watermarks", line.text)
      : runningLines.has(line) && input.setAside("page headers and footers", line.text);
  const readable = new Set(readablePages);
  return pages
    .filter((page) => readable.has(page) || !input.setAside("pages without a character map", ""))
    .map((page) => page.filter((line) => !isSetAside(line)));
}

/** Without a character map, PDF.js gives glyph numbers: control characters and ASCII's symbols. */
function isUnmapped(lines: Line[]): boolean {
  const text = lines.map((line) => line.text).join("");
  const getFraction = (pattern: RegExp) => (text.match(pattern)?.length ?? 0) / text.length;
  return getFraction(/[\p{Cc}\p{Co}\ufffd]/gu) > 0.12 || getFraction(/[!"#$&'*;<>?@\\^`]/g) > 0.25;
}

/** The lines that recur in the margins, at one height, and seldom elsewhere. */
function findRunningLines(pages: Line[][]): Set<Line> {
  const getPositionKey = (line: Line) => `${Math.round(line.baseline / 3)} ${getTextKey(line)}`;
  const marginLines = pages.flatMap((lines) => [
    ...findMarginLines(lines, (line) => 1 - line.pageFraction),
    ...findMarginLines(lines, (line) => line.pageFraction),
  ]);
  const positionCounts = countKeys(marginLines.map(getPositionKey));
  const textCounts = countKeys(pages.flat().map(getTextKey));
  const minCount = pages.length > 4 ? 3 : 2;
  return new Set(
    marginLines.filter((line) => {
      const count = positionCounts.get(getPositionKey(line)) ?? 0;
      const isUsuallyHere = count * 3 > (textCounts.get(getTextKey(line)) ?? 0);
      // The end of a Nexis article often falls at the end of a page.
      return count >= minCount && isUsuallyHere && !NEXIS_END.test(line.text);
    }),
  );
}

/** The lines in one margin that a blank line's height parts from the body. */
function findMarginLines(lines: Line[], getEdgeDistance: (line: Line) => number): Line[] {
  const sorted = lines
    .filter((line) => !line.isDiagonal)
    .sort((a, b) => getEdgeDistance(a) - getEdgeDistance(b));
  const end = sorted.findIndex((line, index) => {
    const next = sorted[index + 1];
    return next && Math.abs(next.baseline - line.baseline) > 1.8 * line.height;
  });
  const margin = sorted.slice(0, end + 1);
  return margin.every((line) => getEdgeDistance(line) < MARGIN_FRACTION) ? margin : [];
}

/** Whether a line recurs on over a third of the pages, since odd and even pages may differ. */
function createRepetitionTest(pages: Line[][]): (line: Line) => boolean {
  const pageCounts = countKeys(pages.flatMap((lines) => [...new Set(lines.map(getTextKey))]));
  return (line) => (pageCounts.get(getTextKey(line)) ?? 0) > Math.max(1, pages.length / 3);
}

/** Equal for lines that differ only in a page number. */
function getTextKey({ text }: Line): string {
  return text.replace(/\d+/g, "0").trim();
}

function countKeys(keys: string[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const key of keys) counts.set(key, (counts.get(key) ?? 0) + 1);
  return counts;
}

function countLetters(lines: Line[]): number {
  return lines.reduce((sum, { text }) => sum + text.replace(/\P{L}+/gu, "").length, 0);
}

/** An image is a stream, whose dictionary is never compressed, or else inline. */
function containsImage(bytes: Uint8Array): boolean {
  return /\/Subtype\s*\/Image\b|\sBI\s+\//.test(new TextDecoder("latin1").decode(bytes));
}
