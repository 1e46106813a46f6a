import type { Analysis } from "polytopic";
import type { DictionaryWord } from "./seed-categories.js";

export interface ProposedWord extends DictionaryWord {
  /** From 0 to 1, how particular the word is to the category. */
  score: number;
  /** The fraction of the starts that learned it. */
  stability: number;
}

export interface DictionaryExpansion {
  starts: number;
  /** For each of the model's seed categories, best first. */
  words: ProposedWord[][];
}

const START_COUNT = 5;

export async function computeExpansion(
  analysis: Analysis,
  wordCount: number,
  signal: AbortSignal,
): Promise<DictionaryExpansion> {
  const categories = await analysis.expandDictionary({
    words: wordCount,
    starts: START_COUNT,
    signal,
  });
  const formsByLanguage = await indexForms(analysis);
  const words = categories.map(({ words }) =>
    words.map(({ word, language, score, stability }) => {
      const forms = formsByLanguage.get(language)?.get(word) ?? [word];
      return { word, language, forms, score, stability };
    }),
  );
  return { starts: START_COUNT, words };
}

/** A topic may show a word in any of its forms, so each of them is a key. */
async function indexForms(analysis: Analysis) {
  const { languages } = analysis.summary;
  const index = new Map<string | undefined, Map<string, string[]>>();
  const corpus = await analysis.corpus();
  try {
    for (const language of languages.length > 0 ? languages : [undefined]) {
      const words = (await corpus.wordForms(language)).map((forms) =>
        forms.map(({ form }) => form),
      );
      index.set(language, new Map(words.flatMap((forms) => forms.map((form) => [form, forms]))));
    }
    return index;
  } finally {
    corpus.dispose();
  }
}
