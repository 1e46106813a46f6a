// Pairs files of word counts with the word lists beside them.
import type { Source } from "./source.js";
import type { FileOptions } from "./types.js";

const VOCABULARY_NAME = /(vocab|(^|[/._-])(words|terms|tokens))[^/]*$/i;

/** The files that may be the vocabulary of another. */
export function findWordLists(sources: Source[], format: FileOptions["format"]): Source[] {
  const isCounts = ({ path }: Source) => /\.(dat|ldac|lda-c|uci)$|docword[^/]*$/i.test(path);
  const isPair = sources.length === 2;
  if (!isPair && !["lda-c", "uci"].includes(format ?? "") && !sources.some(isCounts)) return [];
  const others = sources.filter((source) => !isCounts(source));
  const named = others.filter(({ path }) => VOCABULARY_NAME.test(path));
  return named.length === 0 && isPair && others.length === 1 ? others : named;
}

/** The word list whose name has the most parts in common with `path`. */
export function selectWordList(wordLists: Source[], path: string): Source {
  const splitName = (name: string) => name.split(/[/._-]/);
  const countSharedParts = (source: Source) =>
    splitName(source.path).filter((part) => splitName(path).includes(part)).length;
  return wordLists.reduce((one, other) =>
    countSharedParts(other) > countSharedParts(one) ? other : one,
  );
}
