// The corpus option `wordGroups`, as the Vocabulary tab edits it.
import type { WordForm, WordGroup } from "polytopic";

const MAX_LISTED_FORMS = 6;

/** Lists the forms after the first, which is the word itself. */
export function formatOtherForms(forms: WordForm[]): string {
  const listed = forms.slice(1, 1 + MAX_LISTED_FORMS).map(({ form }) => form);
  return listed.join(", ") + (forms.length > 1 + MAX_LISTED_FORMS ? ", …" : "");
}

/** Returns `groups` followed by `added`, whose forms leave the groups that they were in. */
export function addWordGroup(groups: WordGroup[], added: WordGroup): WordGroup[] {
  const sharesLanguage = ({ language }: WordGroup) =>
    !language || !added.language || language === added.language;
  const remaining = groups.map((group) =>
    sharesLanguage(group)
      ? { ...group, words: group.words.filter((word) => !added.words.includes(word)) }
      : group,
  );
  return [...remaining.filter(({ words }) => words.length > 0), added];
}
