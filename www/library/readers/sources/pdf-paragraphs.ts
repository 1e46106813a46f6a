// Finds paragraphs in a PDF, which has only positioned lines.

/** Coordinates are in points, with `baseline` rising toward the top of the page. */
export interface Line {
  text: string;
  left: number;
  right: number;
  baseline: number;
  height: number;
  /** From 0 at the bottom of the page to 1 at its top. */
  pageFraction: number;
  isDiagonal: boolean;
}

/** In line heights. It applies where no sentence is wrapped, so that the leading is unknown. */
const DEFAULT_PARAGRAPH_GAP = 1.7;
/** A gap of this many times the usual leading starts a paragraph. */
const PARAGRAPH_GAP_RATIO = 1.15;
const SENTENCE_END = /[.!?:。！？؟।]["'”’»)\]]?\d{0,3}\s*$/;
const UNSPACED = "[\\p{sc=Han}\\p{sc=Hira}\\p{sc=Kana}]";
const BREAK_IN_WORD = new RegExp(
  `(?<=\\p{L})[-\\u00ad\\u2010]\\n(?=\\p{Ll})|\\u00ad\\n|(?<=${UNSPACED})\\n(?=${UNSPACED})`,
  "gu",
);

/** Returns the text of `pages`, with a blank line between paragraphs. */
export function joinLines(pages: Line[][]): string {
  const wrapping = measureWrapping(pages);
  const parts: string[] = [];
  let previous: Line | undefined;
  for (const lines of pages) {
    for (const [index, line] of lines.entries()) {
      if (previous)
        parts.push(startsParagraph(previous, line, index === 0, wrapping) ? "\n\n" : "\n");
      parts.push(line.text.trim());
      previous = line;
    }
  }
  return parts.join("").replace(BREAK_IN_WORD, "").replaceAll("\0", "");
}

interface Wrapping {
  /** The distance between a paragraph's baselines, in line heights. */
  leading: number;
  width: number;
}

function startsParagraph(
  previous: Line,
  line: Line,
  startsPage: boolean,
  wrapping: Wrapping | undefined,
): boolean {
  const gap = measureGap(previous, line);
  // A new page or column.
  if (startsPage || gap < -1) return !continuesSentence(previous, line);
  if (!wrapping) return gap > DEFAULT_PARAGRAPH_GAP;
  if (gap > wrapping.leading * PARAGRAPH_GAP_RATIO) return true;
  const isIndented = line.left - previous.left > 0.8 * line.height;
  const isAfterShortLine = previous.right - previous.left < 0.6 * wrapping.width;
  return SENTENCE_END.test(previous.text) && (isIndented || isAfterShortLine);
}

/** The medians over the lines that end inside a sentence. */
function measureWrapping(pages: Line[][]): Wrapping | undefined {
  const [gaps, widths]: [number[], number[]] = [[], []];
  for (const lines of pages) {
    for (const [index, line] of lines.entries()) {
      const previous = lines[index - 1];
      if (!previous || !continuesSentence(previous, line)) continue;
      const gap = measureGap(previous, line);
      if (!(gap > 0.8 && gap < 3.5)) continue;
      gaps.push(gap);
      widths.push(previous.right - previous.left);
    }
  }
  const getMedian = (values: number[]) =>
    values.sort((a, b) => a - b)[(values.length - 1) >> 1] ?? 0;
  return gaps.length > 0 ? { leading: getMedian(gaps), width: getMedian(widths) } : undefined;
}

function continuesSentence(previous: Line, line: Line): boolean {
  return !SENTENCE_END.test(previous.text) && /^\s*[\p{Ll}\p{Lo}]/u.test(line.text);
}

function measureGap(previous: Line, line: Line): number {
  return (previous.baseline - line.baseline) / Math.min(previous.height, line.height);
}
