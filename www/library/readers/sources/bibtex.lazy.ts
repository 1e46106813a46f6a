// BibTeX and BibLaTeX. Databases put spaces in keys and field names, and leave `%` unescaped, so
// strict parsers lose their entries.
import { convertLatex } from "./latex.js";
import { toReferenceRecords, type Reference } from "./references.js";
import type { SourceInput, SourceOutput } from "./types.js";

/** Splitting at these first confines an unbalanced brace to its own entry. */
const ENTRY_START = /(?<=^[ \t]{0,20}|[})] {0,2})@([a-z]+)[ \t]*[{(]/gim;
const FIELD_NAME = /([a-z][\w:. -]{0,60}?)\s{0,60}=\s*/gi;
/** Bounds what `@string` macros that refer to each other can expand to. */
const MAX_MACRO_LENGTH = 1000;

export default async function readBibtex(input: SourceInput): Promise<SourceOutput> {
  const [, ...parts] = (await input.readText()).split(ENTRY_START);
  const macros = new Map<string, string>();
  const references: Reference[] = [];
  for (let index = 0; index < parts.length; index += 2) {
    const type = parts[index]?.toLowerCase();
    if (type === "comment" || type === "preamble") continue;
    const fields = parseFields(parts[index + 1] ?? "", macros);
    if (type === "string") {
      for (const [name, value] of fields) macros.set(name, value.slice(0, MAX_MACRO_LENGTH));
      continue;
    }
    const getField = (...names: string[]) =>
      convertLatex(names.map((name) => fields.get(name)).find(Boolean) ?? "");
    references.push({
      title: getField("title"),
      abstract: getField("abstract"),
      authors: getField("author", "editor").replaceAll(" and ", "; "),
      year: getField("year", "date"),
      source: getField("journal", "journaltitle", "booktitle"),
      keywords: getField("author_keywords", "keywords"),
      type,
      doi: getField("doi"),
    });
  }
  return toReferenceRecords(input, references);
}

/** Returns the values in `entry` by their names in lower case. */
function parseFields(entry: string, macros: Map<string, string>): Map<string, string> {
  const fields = new Map<string, string>();
  const names = new RegExp(FIELD_NAME);
  const [bareValue, concatenation] = [/[^\s,#})]*/y, /\s*#\s*/y];
  for (let match; (match = names.exec(entry));) {
    let [value, offset] = ["", names.lastIndex];
    for (;;) {
      if (entry[offset] === "{" || entry[offset] === '"') {
        const end = findValueEnd(entry, offset);
        value += entry.slice(offset + 1, end);
        offset = end + 1;
      } else {
        bareValue.lastIndex = offset;
        const word = bareValue.exec(entry)?.[0] ?? "";
        value += macros.get(word.toLowerCase()) ?? word;
        offset += word.length;
      }
      concatenation.lastIndex = offset;
      if (!concatenation.test(entry)) break;
      offset = concatenation.lastIndex;
    }
    fields.set(match[1]?.toLowerCase() ?? "", value);
    names.lastIndex = offset;
  }
  return fields;
}

/** The index of the brace or quotation mark that closes the one at `start`. */
function findValueEnd(entry: string, start: number): number {
  const delimiter = entry[start] === "{" ? "}" : '"';
  let depth = 0;
  for (let index = start + 1; index < entry.length; index++) {
    const character = entry[index];
    if (character === delimiter && depth <= 0) return index;
    if (character === "\\") index++;
    else if (character === "{") depth++;
    else if (character === "}") depth--;
  }
  return entry.length;
}
