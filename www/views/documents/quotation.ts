import type { Hit } from "polytopic";
import { formatCount } from "../../components/format.js";
import type { DocumentTable } from "../document-table.js";

/** Copies have equal word counts, so their texts may differ in order and in stop words. */
export function describeCopies(copies: number): string {
  return `one of ${formatCount(copies)} with the same words`;
}

/** The document's citation, followed by the passage's position if it is a part of it. */
export function citePassage(table: DocumentTable, hit: Hit, language: string | undefined): string {
  return [table.getCitation(hit.document), table.getPosition(hit, language)]
    .filter(Boolean)
    .join(", ");
}

export function formatQuotation(
  table: DocumentTable,
  hit: Hit,
  language: string | undefined,
): string {
  const { text } = table.getPassage(hit, language);
  const copies = hit.copies > 1 ? ` (${describeCopies(hit.copies)})` : "";
  return `“${text.trim()}”\n— ${citePassage(table, hit, language)}${copies}`;
}
