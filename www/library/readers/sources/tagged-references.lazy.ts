// RIS and Web of Science's plain text: a two-character tag starts each field, and ER ends a record.
import { toReferenceRecords, type Reference } from "./references.js";
import type { SourceInput, SourceOutput } from "./types.js";

interface Dialect {
  line: RegExp;
  firstTag: string;
  /** Tags whose continuation lines are further values, not wrapped text. */
  listTags: string[];
  /** For each column, the tags that may hold it, best first. */
  tags: Record<keyof Reference, string>;
}

const RIS: Dialect = {
  line: /^\ufeff?([A-Z][A-Z\d]) {1,2}-(?: |$)(.*)/,
  firstTag: "TY",
  listTags: ["KW"],
  tags: {
    title: "TI T1 CT BT",
    abstract: "AB N2",
    authors: "AU A1",
    year: "PY Y1 DA",
    source: "JF T2 JO JA J2",
    keywords: "KW",
    type: "TY",
    doi: "DO",
  },
};

const WEB_OF_SCIENCE: Dialect = {
  line: /^\ufeff?([A-Z][A-Z\d])(?: |$)(.*)/,
  firstTag: "PT",
  listTags: ["AU", "AF"],
  tags: {
    title: "TI",
    abstract: "AB",
    authors: "AF AU",
    year: "PY EA",
    source: "SO",
    keywords: "DE ID",
    type: "DT PT",
    doi: "DI",
  },
};

export default async function readTaggedReferences(input: SourceInput): Promise<SourceOutput> {
  const text = await input.readText();
  const dialect = /^TY {1,2}- /m.test(text) ? RIS : WEB_OF_SCIENCE;
  const references = Array.from(parseRecords(text, dialect), (record) => {
    const cells = Object.entries(dialect.tags).map(([column, tags]) => {
      const values = tags.split(" ").map((tag) => record.get(tag)?.filter(Boolean) ?? []);
      const separator = column === "title" || column === "abstract" ? " " : "; ";
      return [column, values.find(({ length }) => length > 0)?.join(separator)];
    });
    return Object.fromEntries(cells) as Reference;
  });
  return toReferenceRecords(input, references);
}

/** Yields each record's values by tag. */
function* parseRecords(text: string, dialect: Dialect): Generator<Map<string, string[]>> {
  let record: Map<string, string[]> | undefined;
  let lastTag = "";
  for (const line of text.split("\n")) {
    const [, tag, value = line] = dialect.line.exec(line) ?? [];
    if (tag === "ER" || tag === dialect.firstTag) {
      if (record) yield record;
      record = tag === "ER" ? undefined : new Map();
    }
    if (!record || line.trim() === "") continue;
    lastTag = tag ?? lastTag;
    const values = record.get(lastTag) ?? [];
    record.set(lastTag, values);
    if (tag || dialect.listTags.includes(lastTag)) values.push(value.trim());
    else values.push(`${values.pop()} ${value.trim()}`.trimStart());
  }
  if (record) yield record;
}
