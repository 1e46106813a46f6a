// Words that a refinement removes or seeds also apply to later trainings, until it is undone.
import { getCategoryLabel, hasPatterns, type Category } from "./seed-categories.js";

export interface InheritedSeed {
  categoryKey: string;
  /** The category's label, if it has to be created. */
  label: string;
  /** "" unless the corpus is aligned. */
  language: string;
  word: string;
}

/** The edits of a history entry and of all its predecessors. */
export interface InheritedEdits {
  removedWords: string[];
  seeds: InheritedSeed[];
}

export const NO_EDITS: InheritedEdits = { removedWords: [], seeds: [] };

interface EditTarget {
  removedWords: string[];
  categories: Category[];
}

/** Returns the key of the category that seeded a topic, which has its label as `initialLabel`. */
export function findCategoryKey(
  categories: Category[],
  initialLabel: string | undefined,
): string | undefined {
  return categories
    .filter(hasPatterns)
    .find((category, index) => getCategoryLabel(category, index) === initialLabel)?.key;
}

/** Applies only the difference of `from` and `to`, so the user's own edits of `target` remain. */
export function switchEdits(
  target: EditTarget,
  from: InheritedEdits,
  to: InheritedEdits,
): EditTarget {
  const retainedWords = subtract(target.removedWords, subtract(from.removedWords, to.removedWords));
  const retainedCategories = subtract(from.seeds, to.seeds).reduce(removeSeed, target.categories);
  return {
    removedWords: [...new Set([...retainedWords, ...subtract(to.removedWords, from.removedWords)])],
    categories: subtract(to.seeds, from.seeds).reduce(addSeed, retainedCategories),
  };
}

/** Returns the `items` that are not in `others`, compared by value. */
export function subtract<T>(items: T[], others: T[]): T[] {
  const keys = new Set(others.map((other) => JSON.stringify(other)));
  return items.filter((item) => !keys.has(JSON.stringify(item)));
}

function updatePatterns(
  category: Category,
  { categoryKey, language }: InheritedSeed,
  update: (patterns: string[]) => string[],
): Category {
  if (category.key !== categoryKey) return category;
  const patterns = { ...category.patterns, [language]: update(category.patterns[language] ?? []) };
  return { ...category, patterns };
}

function addSeed(categories: Category[], seed: InheritedSeed): Category[] {
  const { categoryKey: key, label, word } = seed;
  const missing = categories.some((category) => category.key === key)
    ? []
    : [{ key, label, patterns: {}, excludedMatches: {} }];
  return [...categories, ...missing].map((category) =>
    updatePatterns(category, seed, (patterns) => [...new Set([...patterns, word])]),
  );
}

function removeSeed(categories: Category[], seed: InheritedSeed): Category[] {
  return categories
    .map((category) => updatePatterns(category, seed, (words) => subtract(words, [seed.word])))
    .filter((category) => category.key !== seed.categoryKey || hasPatterns(category));
}
