// Combines the user's categories, the model's words and the user's decisions into a dictionary.
import type { ModelSummary, SeedCategory } from "polytopic";
import type { ProposedWord } from "./dictionary-expansion.js";
import type { HistoryEntry } from "./history.js";
import { findCategoryKey } from "./inherited-edits.js";
import {
  getCategoryLabel,
  getPatterns,
  hasPatterns,
  type Category,
  type DictionaryWord,
} from "./seed-categories.js";

export interface DictionaryMember {
  key: string;
  label: string;
  /** "untrained" if the category was added after the training. */
  status: "supported" | "unsupported" | "untrained";
  topicId: number | undefined;
  /** Those that the model proposes, and those that the user decided on earlier. */
  words: ReviewedWord[];
}

export interface ReviewedWord
  extends DictionaryWord, Partial<Pick<ProposedWord, "score" | "stability">> {
  /** Undefined until the user decides. */
  isAccepted: boolean | undefined;
}

/** A category of the expanded dictionary: one of the user's, or several that were joined. */
export interface DictionaryCategory {
  name: string;
  members: DictionaryMember[];
  patterns: string[];
  /** Best first, and then those without a score. */
  words: ReviewedWord[];
}

export interface DictionarySource {
  categories: Category[];
  entry: Pick<HistoryEntry, "operations" | "expansion">;
  summary: Pick<ModelSummary, "seedCategories" | "languages">;
}

/** Stemming may show a word in another of its forms after each training. */
const isSameWord = (first: DictionaryWord, second: DictionaryWord) =>
  first.language === second.language &&
  (first.forms.includes(second.word) || second.forms.includes(first.word));

/** `language` is undefined unless the corpus is aligned. */
export function buildDictionary(
  { categories, entry, summary }: DictionarySource,
  language: string | undefined,
): DictionaryCategory[] {
  const [training] = entry.operations;
  const trainedKeys = summary.seedCategories.map(({ label }, index) => {
    const key = training?.type === "train" ? training.categoryKeys?.[index] : undefined;
    return categories.some((category) => category.key === key)
      ? key
      : findCategoryKey(categories, label);
  });
  const result = new Map<string, DictionaryCategory>();
  for (const [index, category] of categories.filter(hasPatterns).entries()) {
    const { key, joinedName, decisions = [] } = category;
    const trainedIndex = trainedKeys.indexOf(key);
    const trained = summary.seedCategories[trainedIndex];
    const proposed = (entry.expansion?.words[trainedIndex] ?? []).map((word) => ({
      ...word,
      isAccepted: decisions.find((decision) => isSameWord(decision, word))?.isAccepted,
    }));
    const member: DictionaryMember = {
      key,
      label: getCategoryLabel(category, index),
      status: trained ? (trained.supported ? "supported" : "unsupported") : "untrained",
      topicId: trained?.topic,
      // A decision from a corpus with other languages must not vanish.
      words: [...proposed, ...decisions.filter(({ isAccepted }) => isAccepted)].filter(
        (word) => language === undefined || (word.language ?? summary.languages[0]) === language,
      ),
    };
    const groupKey = joinedName === undefined ? key : `joined:${joinedName}`;
    const group = result.get(groupKey) ?? {
      name: joinedName ?? member.label,
      members: [],
      patterns: [],
      words: [],
    };
    result.set(groupKey, {
      ...group,
      members: [...group.members, member],
      patterns: [
        ...new Set([...group.patterns, ...getPatterns(category, language, summary.languages)]),
      ],
      words: mergeWords([...group.words, ...member.words]),
    });
  }
  return [...result.values()];
}

/** As `expandDictionary` ranks. A word that is no longer proposed comes last. */
const getRank = ({ score = -1, stability = 1 }: ReviewedWord) => score * stability;

/** A word that comes twice retains its best rank, and is accepted if it was once. */
function mergeWords(words: ReviewedWord[]): ReviewedWord[] {
  const merged: ReviewedWord[] = [];
  for (const word of words.toSorted((first, second) => getRank(second) - getRank(first))) {
    const earlier = merged.find((other) => isSameWord(other, word));
    if (!earlier) merged.push({ ...word });
    else if (!earlier.isAccepted) earlier.isAccepted = word.isAccepted ?? earlier.isAccepted;
  }
  return merged;
}

/** Records the decision in each member that lists the word. Undefined withdraws it. */
export function decideWords(
  categories: Category[],
  { members }: DictionaryCategory,
  words: DictionaryWord[],
  isAccepted: boolean | undefined,
): Category[] {
  return categories.map((category) => {
    const member = members.find(({ key }) => key === category.key);
    if (!member) return category;
    const others = (category.decisions ?? []).filter(
      (decision) => !words.some((word) => isSameWord(word, decision)),
    );
    if (isAccepted === undefined) return { ...category, decisions: others };
    const decided = words
      .filter((word) => member.words.some((other) => isSameWord(other, word)))
      .map(({ word, language, forms }) => ({ word, language, forms, isAccepted }));
    return { ...category, decisions: [...others, ...decided] };
  });
}

/** An undefined `joinedName` separates the members of `groups` again. */
export function joinCategories(
  categories: Category[],
  groups: DictionaryCategory[],
  joinedName: string | undefined,
): Category[] {
  const keys = groups.flatMap(({ members }) => members.map(({ key }) => key));
  return categories.map((category) =>
    keys.includes(category.key) ? { ...category, joinedName } : category,
  );
}

/** The original patterns, then every form of each accepted word. What `redact` alters is omitted. */
export function toSavedCategories(
  dictionary: DictionaryCategory[],
  redact: (text: string) => string,
): SeedCategory[] {
  return dictionary.map(({ name, patterns, words }) => {
    const isShareable = (entry: string) => redact(entry) === entry;
    const accepted = words.filter(
      ({ isAccepted, forms }) => isAccepted && forms.every(isShareable),
    );
    return {
      label: redact(name),
      words: [...patterns.filter(isShareable), ...accepted.flatMap(({ forms }) => forms)],
    };
  });
}
