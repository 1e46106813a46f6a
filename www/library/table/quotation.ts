// Finds a position of the modelled text, such as a column of lemmas, in the text that is quoted.
// The two have their words in the same order, though either may lack some or inflect them.

/** Chinese and Japanese are compared by character, since a lemmatizer adds spaces to them. */
const WORD_PATTERN =
  /[\p{sc=Han}\p{sc=Hiragana}]|(?:(?![\p{sc=Han}\p{sc=Hiragana}])[\p{L}\p{M}\p{N}])+/gu;
/** It ends where the next sentence, with any opening quotation mark, starts. */
const SENTENCE_END_PATTERN = /[.!?…]["'”’»)]*\s+|[。！？][”」』]*\s*|\n\s*/u;
/** A lemma and its inflected form mostly agree in this many leading characters. */
const PREFIX_LENGTH = 3;
/** The modelled words on each side of a position that are compared. */
const CONTEXT_WORD_COUNT = 15;
/** The most quoted words between the matches of two consecutive modelled words. */
const MAX_GAP = 8;
const MIN_SEARCH_RADIUS = 2000;
const SEARCH_RADIUS_FRACTION = 0.1;
/** A position is scored only if its word is one of this many next modelled words. */
const ANCHOR_WORD_COUNT = 4;
const MAX_SENTENCE_WORD_COUNT = 80;

interface Words {
  prefixes: string[];
  starts: number[];
}

function splitWords(text: string): Words {
  const words: Words = { prefixes: [], starts: [] };
  for (const { 0: word, index } of text.matchAll(WORD_PATTERN)) {
    words.prefixes.push(word.slice(0, PREFIX_LENGTH).toLowerCase());
    words.starts.push(index);
  }
  return words;
}

/** An export asks for each passage of a document in turn. */
let lastSplit: { modelled: string; quoted: string; words: [Words, Words] } | undefined;

function splitTexts(modelled: string, quoted: string): [Words, Words] {
  if (lastSplit?.modelled !== modelled || lastSplit.quoted !== quoted) {
    lastSplit = { modelled, quoted, words: [splitWords(modelled), splitWords(quoted)] };
    queueMicrotask(() => (lastSplit = undefined));
  }
  return lastSplit.words;
}

/** Returns the range of `quoted` that corresponds to `modelled.slice(start, end)`, in whole sentences. */
export function locateQuotation(
  modelled: string,
  quoted: string,
  start: number,
  end: number,
): [start: number, end: number] {
  const [source, target] = splitTexts(modelled, quoted);
  const [first, last] = [start, end].map((offset) => {
    const sourceIndex = source.starts.findIndex((wordStart) => wordStart >= offset);
    return sourceIndex < 0
      ? target.starts.length
      : sourceIndex && alignWord(source, target, sourceIndex);
  }) as [number, number];
  const [from, to] = [first, last].map((index) => findSentenceStart(quoted, target, index)) as [
    number,
    number,
  ];
  // A short passage can lie within one sentence.
  return from < to
    ? [from, to]
    : [target.starts[first] ?? from, target.starts[Math.max(first + 1, last)] ?? quoted.length];
}

/** Returns the index in `target` whose context is most like that of `sourceIndex`. */
function alignWord(source: Words, target: Words, sourceIndex: number): number {
  const wordCount = target.prefixes.length;
  const estimate = Math.round((sourceIndex * wordCount) / source.prefixes.length);
  const radius = Math.max(MIN_SEARCH_RADIUS, Math.round(SEARCH_RADIUS_FRACTION * wordCount));
  const anchors = source.prefixes.slice(sourceIndex, sourceIndex + ANCHOR_WORD_COUNT);
  let best = { index: estimate, score: 0 };
  for (
    let index = Math.max(0, estimate - radius);
    index < Math.min(wordCount, estimate + radius);
    index++
  ) {
    if (!anchors.includes(target.prefixes[index] as string)) continue;
    const score =
      scoreContext(source, target, sourceIndex, index, 1) +
      scoreContext(source, target, sourceIndex - 1, index - 1, -1) -
      // In repetitive text, the nearest of equal matches wins.
      Math.abs(index - estimate) / (100 * radius);
    if (score > best.score) best = { index, score };
  }
  return best.index;
}

/** Counts the words of `source` that `target` has in the same order, in the direction `step`. */
function scoreContext(
  source: Words,
  target: Words,
  sourceIndex: number,
  targetIndex: number,
  step: 1 | -1,
): number {
  let score = 0;
  for (let count = 0; count < CONTEXT_WORD_COUNT; count++) {
    const prefix = source.prefixes[sourceIndex + count * step];
    if (prefix === undefined) break;
    let gap = 0;
    while (gap <= MAX_GAP && target.prefixes[targetIndex + gap * step] !== prefix) gap++;
    if (gap > MAX_GAP) continue;
    // Of the positions between two matches, this prefers the one at the first modelled word.
    score += count === 0 && step === 1 ? 1 - gap / (2 * MAX_GAP) : 1;
    targetIndex += (gap + 1) * step;
  }
  return score;
}

/** Returns the offset of the sentence that has word `wordIndex`, or of the word if that is far. */
function findSentenceStart(text: string, { starts }: Words, wordIndex: number): number {
  if (wordIndex >= starts.length) return text.length;
  for (let index = wordIndex; index > wordIndex - MAX_SENTENCE_WORD_COUNT; index--) {
    const previousStart = starts[index - 1];
    if (previousStart === undefined) return 0;
    const match = SENTENCE_END_PATTERN.exec(text.slice(previousStart, starts[index]));
    if (match) return previousStart + match.index + match[0].length;
  }
  return starts[wordIndex] as number;
}
