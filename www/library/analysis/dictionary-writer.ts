import { checkOptionNames, PolytopicError } from "../errors.js";
import type { SeedCategory } from "../generated/polytopic.js";
import { createOptionError } from "./checks.js";

/**
 * Writes categories as a LIWC dictionary, which `readDictionary` reads back. Where a category has
 * a list for each language, `language` chooses one; by default all are written. The format has no
 * exclusions, so `exclude` is not written.
 */
export function writeDictionary(
  categories: readonly SeedCategory[],
  options: { language?: string | undefined } = {},
): Blob {
  checkOptionNames(options, ["language"]);
  if (options.language !== undefined && typeof options.language !== "string")
    throw createOptionError("language", 'expected a string such as "en"');
  if (!Array.isArray(categories)) throw createInputError("the categories", "as an array");
  const header: string[] = [];
  /** By the pattern in lower case, since LIWC ignores case and allows a pattern only once. */
  const entries = new Map<string, { pattern: string; categoryNumbers: Set<number> }>();
  for (const [index, category] of categories.entries()) {
    const { label, words } = Object(category) as SeedCategory;
    const [name, number] = [`categories[${index}]`, index + 1];
    header.push(`${number}\t${toField(label ?? "", `${name}.label`) || `Category ${number}`}`);
    for (const word of selectWords(words, options.language, `${name}.words`)) {
      // Readers take quotation marks around a pattern for a spreadsheet's.
      const pattern = toField(word, `each of ${name}.words`).replace(/^[" ]+|[" ]+$/g, "");
      const entry = entries.get(pattern.toLowerCase()) ?? { pattern, categoryNumbers: new Set() };
      if (pattern) entries.set(pattern.toLowerCase(), entry);
      entry.categoryNumbers.add(number);
    }
  }
  if (entries.size === 0) throw createInputError("the categories", "to have at least one word");
  const lines = Array.from(entries.values(), ({ pattern, categoryNumbers }) =>
    [pattern, ...categoryNumbers].join("\t"),
  );
  return new Blob([["%", ...header, "%", ...lines, ""].join("\n")], {
    type: "text/plain;charset=utf-8",
  });
}

function selectWords(
  words: SeedCategory["words"],
  language: string | undefined,
  name: string,
): unknown[] {
  if (Array.isArray(words)) return words;
  const lists = Object.entries(Object(words) as Record<string, unknown>);
  if (typeof words !== "object" || !words || !lists.every(([, list]) => Array.isArray(list)))
    throw createInputError(name, "as a list of words, or a list for each language");
  return lists.flatMap(([listLanguage, list]) =>
    (language ?? listLanguage) === listLanguage ? list : [],
  );
}

/** Tabs and line breaks are the format's separators, and it cannot escape them. */
function toField(text: unknown, name: string): string {
  if (typeof text !== "string") throw createInputError(name, "to be a string");
  return text.replace(/[\s\p{Cc}]+/gu, " ").trim();
}

function createInputError(name: string, expected: string): PolytopicError {
  return new PolytopicError("invalid-input", `expected ${name} ${expected}`);
}
