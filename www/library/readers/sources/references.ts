// The columns of a bibliographic record, which are the same for every format.
import { findYear } from "./fields.js";
import type { Fields, SourceInput, SourceOutput } from "./types.js";

export type Reference = Record<
  "title" | "abstract" | "authors" | "year" | "source" | "keywords" | "type" | "doi",
  string | undefined
>;

/** A publisher's notice at the end of an abstract. */
const COPYRIGHT_NOTICE = /(?:Copyright )?(?:©|\([cC]\) ?(?=(?:19|20)\d\d))[^©]{0,250}$/;

export function toReferenceRecords(input: SourceInput, references: Reference[]): SourceOutput {
  const records = references.map((reference): Fields => {
    let { abstract } = reference;
    const notice = abstract?.slice(-300).match(COPYRIGHT_NOTICE)?.[0];
    if (notice && notice !== abstract && input.setAside("copyright notices", notice))
      abstract = abstract?.slice(0, -notice.length).trimEnd();
    if (abstract === "[No abstract available]") abstract = undefined;
    return { ...reference, abstract, year: findYear(reference.year) };
  });
  return { records, roles: { text: ["title", "abstract"], date: "year", group: "source" } };
}
