// Tells `de/`, `fr/` of translations from `HR/`, `IT/` of departments, by the texts' stop words.

/** Fewer stop words than this say nothing of a text's language. */
const MIN_STOP_WORDS = 3;

/**
 * `samples` has some text for each language that a directory names. Returns false if half of them
 * are in English, or in another directory's language.
 */
export function areNamedLanguages(
  samples: Map<string, string>,
  getStopWords: (language: string) => string[],
): boolean {
  const stopLists = new Map(
    ["en", ...samples.keys()].map((language) => [
      language,
      new Set(getStopWords(language.split("-")[0] ?? "")),
    ]),
  );
  const mismatches = [...samples].filter(([language, text]) => {
    // An unspaced script has no words to count, and its Latin words are loans.
    if (
      /[\p{sc=Han}\p{sc=Hira}\p{sc=Thai}\p{sc=Hang}]/u.test(text) &&
      /^(zh|ja|th|ko)/.test(language)
    )
      return false;
    const words = text.toLowerCase().match(/[\p{L}\p{M}]+/gu) ?? [];
    const countStopWords = (stopList: Set<string> | undefined) =>
      words.filter((word) => stopList?.has(word)).length;
    const bestCount = Math.max(...Array.from(stopLists.values(), countStopWords));
    return bestCount >= MIN_STOP_WORDS && bestCount > 1.5 * countStopWords(stopLists.get(language));
  });
  return mismatches.length * 2 < samples.size;
}
