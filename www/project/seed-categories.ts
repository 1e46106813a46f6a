import type { SeedCategory } from "polytopic";
import { createId } from "./id.js";

/** Word lists by language code. The key "" holds the words that were given without a language. */
export type WordsByLanguage = Record<string, string[]>;

/** A word that the model added to a category. */
export interface DictionaryWord {
  word: string;
  /** Undefined unless each language has its own words. */
  language?: string | undefined;
  /** The spellings that the corpus counts as this word, itself included. */
  forms: string[];
}

export interface WordDecision extends DictionaryWord {
  isAccepted: boolean;
}

/** A seed category as the user edits it. */
export interface Category {
  key: string;
  label: string;
  patterns: WordsByLanguage;
  /** The matches that were unticked. Those under "" apply to every language. */
  excludedMatches: WordsByLanguage;
  /** For the expanded dictionary. They outlive the training that proposed the words. */
  decisions?: WordDecision[] | undefined;
  /** The expanded dictionary has one category for all those with the same name here. */
  joinedName?: string | undefined;
}

/** `language` applies if `words` is a single list. */
export function createCategory({ label, words }: SeedCategory, language = ""): Category {
  const patterns = toWordsByLanguage(words, language);
  return { key: createId(), label: label ?? "", patterns, excludedMatches: {} };
}

export function toWordsByLanguage(words: SeedCategory["words"], language = ""): WordsByLanguage {
  return Array.isArray(words) ? { [language]: words } : words;
}

export function hasPatterns({ patterns }: Category): boolean {
  return Object.values(patterns).some((list) => list.length > 0);
}

/** `language` is undefined, and `languages` is empty, unless the corpus is aligned. */
export function getPatterns(
  { patterns }: Category,
  language: string | undefined,
  languages: string[],
): string[] {
  if (language === undefined) return Object.values(patterns).flat();
  return patterns[language] ?? (language === languages[0] ? patterns[""] : undefined) ?? [];
}

export function getExcludedMatches(
  { excludedMatches }: Category,
  language: string | undefined,
): string[] {
  if (language === undefined) return Object.values(excludedMatches).flat();
  return excludedMatches[language] ?? excludedMatches[""] ?? [];
}

/** Returns `lists` with the list of `language` replaced, or all of them if it is undefined. */
export function replaceWordList(
  lists: WordsByLanguage,
  language: string | undefined,
  words: string[],
): WordsByLanguage {
  return language === undefined ? { "": words } : { ...lists, [language]: words };
}

/** Returns the patterns of several words, which the corpus must retain as phrases. */
export function getSeedPhrases(categories: Category[]): string[] {
  return categories
    .flatMap((category) => getPatterns(category, undefined, []))
    .filter((pattern) => /\S\s+\S/.test(pattern));
}

/** `index` is the category's index among those that have patterns. */
export function getCategoryLabel({ label }: Category, index: number): string {
  return label.trim() || `Category ${index + 1}`;
}

/** Converts to the library's option `seedWords`. `languages` is empty unless the corpus is aligned. */
export function toSeedWords(categories: Category[], languages: string[]): SeedCategory[] {
  const mapLanguages = (getWords: (language: string | undefined) => string[]) =>
    languages.length > 0
      ? Object.fromEntries(languages.map((language) => [language, getWords(language)]))
      : getWords(undefined);
  return categories.filter(hasPatterns).map((category, index) => ({
    label: getCategoryLabel(category, index),
    words: mapLanguages((language) => getPatterns(category, language, languages)),
    exclude: mapLanguages((language) => getExcludedMatches(category, language)),
  }));
}
