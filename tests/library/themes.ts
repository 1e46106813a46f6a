// Small corpora with three themes that share no words, so that the right topics are known.
import { type Analysis, createCorpus, train } from "polytopic";

export const THEMES = {
  en: ["oar sail keel mast hull", "rye oat barley wheat millet", "viola oboe cello flute harp"],
  fr: [
    "rame voile quille mât coque",
    "seigle avoine orge blé mil",
    "alto hautbois violon flûte lyre",
  ],
};

/** Twelve words of the theme `row % 3`, in an order that differs from row to row. */
export function themedText(row: number, language: keyof typeof THEMES = "en"): string {
  const words = (THEMES[language][row % 3] as string).split(" ");
  return Array.from({ length: 12 }, (_, index) => words[(row * index + (index >> 1)) % 5]).join(
    " ",
  );
}

export const TEXTS = Array.from({ length: 60 }, (_, row) => themedText(row));

/** Seeds fix which theme gets which id. */
export const OPTIONS = {
  topics: 3,
  seedWords: [
    { label: "boats", words: ["oar"] },
    { label: "grain", words: ["rye"] },
    { label: "music", words: ["oboe"] },
  ],
};

export async function themes(
  documents: Parameters<typeof createCorpus>[0] = TEXTS,
): Promise<Analysis> {
  return train(await createCorpus(documents, { phrases: false }), OPTIONS);
}

/** Thirty tuples, then thirty documents in French alone. */
export function alignedThemes(): Promise<Analysis> {
  const text = (row: number) => ({
    en: row < 30 ? themedText(row) : null,
    fr: themedText(row, "fr"),
  });
  return themes(TEXTS.map((_, row) => ({ text: text(row) })));
}
