import type { Cell, Hit, Meta, Table, TrendOptions } from "polytopic";
import { formatCount } from "../components/format.js";
import { createOutline, describePosition, joinFacts, type TextOutline } from "./citation.js";
import {
  createRecords,
  listOtherColumns,
  listVariables,
  type Variable,
} from "./variables/variables.js";

/** The text of one document in one language. An aligned document has one per language. */
export interface DocumentText {
  language: string | undefined;
  text: string;
}

/** Columns that belong in a citation, whatever their role. */
const CITATION_COLUMN_PATTERN = /^(title|headline|subject|author|speaker|president|name|source)$/i;
const MAX_GROUP_NAME_LENGTH = 80;
const SAMPLE_ROW_COUNT = 500;
/** In characters: about one passage. */
const MAX_SHORT_DOCUMENT_LENGTH = 2000;

const formatCell = (cell: Cell | undefined) => String(cell ?? "").trim();

/** A table, indexed by document: by the rows of the results. */
export class DocumentTable {
  readonly documentCount: number;
  /** The categorical columns, starting with the one that has the group role. */
  readonly groupColumns: string[];
  readonly hasDates: boolean;
  /** Every column but the texts. */
  readonly citableColumns: string[];

  readonly #table: Table;
  #times: Pick<TrendOptions, "dates" | "years"> | undefined;
  #variables: Variable[] | undefined;
  #records: Meta[] | undefined;
  #hasLongDocuments: boolean | undefined;
  readonly #groupsByColumn = new Map<string, (string | undefined)[]>();
  readonly #outlines = new Map<number, TextOutline>();
  readonly #getChosenColumns: () => string[] | undefined;

  /** `getChosenColumns` gives the user's choice of citation columns. */
  constructor(table: Table, getChosenColumns: () => string[] | undefined = () => undefined) {
    const { id, date, group, alignment } = table.roles;
    const columnsWithRoles = [id, date, group, alignment];
    this.citableColumns = listOtherColumns(table);
    const others = this.citableColumns.filter(
      (name) => !columnsWithRoles.includes(name) && isCategorical(table.column(name)),
    );
    this.#table = table;
    this.#getChosenColumns = getChosenColumns;
    this.documentCount = table.length;
    this.groupColumns = group === undefined ? others : [group, ...others];
    this.hasDates = date !== undefined && !table.dateFault;
  }

  /** Parsed on first access. */
  get times(): Pick<TrendOptions, "dates" | "years"> {
    return (this.#times ??= this.hasDates ? this.#table.times() : {});
  }

  /** Read on first access. */
  get variables(): Variable[] {
    return (this.#variables ??= listVariables(this.#table));
  }

  /** The values of `variables`, as the library's `meta`. */
  get records(): Meta[] {
    return (this.#records ??= createRecords(this.variables, this.documentCount));
  }

  getGroups(column: string): (string | undefined)[] {
    const groups =
      this.#groupsByColumn.get(column) ??
      this.#table.documentColumn(column).map((cell) => formatCell(cell) || undefined);
    this.#groupsByColumn.set(column, groups);
    return groups;
  }

  /** Whether most documents are long enough to touch on many topics. */
  get hasLongDocuments(): boolean {
    if (this.#hasLongDocuments !== undefined) return this.#hasLongDocuments;
    const step = Math.ceil(this.documentCount / SAMPLE_ROW_COUNT);
    const lengths = Array.from(
      { length: this.documentCount / step },
      (_, index) => this.getText(index * step, undefined).text.length,
    );
    const longCount = lengths.filter((length) => length > MAX_SHORT_DOCUMENT_LENGTH).length;
    return (this.#hasLongDocuments = longCount > lengths.length / 2);
  }

  /** The documents as they were modelled, or undefined if they exceed `maxCharacters` in all. */
  getInputs(maxCharacters: number): Table | undefined {
    let characterCount = 0;
    for (let document = 0; document < this.documentCount; document++) {
      for (const { text } of this.getTexts(document)) characterCount += text.length;
      if (characterCount > maxCharacters) return undefined;
    }
    return this.#table;
  }

  /** The texts to show, which are those of the quotation column if there is one. */
  getTexts(document: number): DocumentText[] {
    const { text, language } = this.#table.document(document);
    return (typeof text === "string" ? [language] : Object.keys(text)).map((language) => ({
      language,
      text: this.#table.quote(document, { language }).text,
    }));
  }

  /** Returns the text in `language`, or else the first one. */
  getText(document: number, language: string | undefined): DocumentText {
    const texts = this.getTexts(document);
    return texts.find((text) => text.language === language) ?? texts[0] ?? { language, text: "" };
  }

  getPassage(
    { document, start, end }: Hit,
    language: string | undefined,
  ): DocumentText & { start: number; isWholeDocument: boolean } {
    const textLanguage = this.getText(document, language).language;
    const quotation = this.#table.quote(document, { start, end, language: textLanguage });
    return { ...quotation, language: textLanguage, isWholeDocument: end === undefined };
  }

  /** Where a reader finds the passage in its document. Undefined if it is the whole document. */
  getPosition(hit: Hit, language: string | undefined): string | undefined {
    const { text, start: passageStart, isWholeDocument } = this.getPassage(hit, language);
    if (isWholeDocument) return undefined;
    const outline =
      this.#outlines.get(hit.document) ?? createOutline(this.getText(hit.document, language).text);
    this.#outlines.set(hit.document, outline);
    const start = passageStart + text.length - text.trimStart().length;
    return describePosition(outline, start, start + text.trim().length);
  }

  /** The columns that the user chose, or else those whose names and roles suit a citation. */
  get citationColumns(): string[] {
    const chosen = this.#getChosenColumns()?.filter((name) => this.citableColumns.includes(name));
    if (chosen?.length) return chosen;
    const { id, alignment, group, date } = this.#table.roles;
    const names = this.citableColumns.filter((name) => CITATION_COLUMN_PATTERN.test(name));
    const columns = [...(names.length > 0 ? names : [alignment ?? id]), group, date];
    return [...new Set(columns)].filter((name) => name !== undefined);
  }

  getCitation(document: number): string {
    const { id, meta, rows } = this.#table.document(document);
    const { roles } = this.#table;
    const formatField = (name: string, value: string) => {
      if (name === (roles.alignment ?? roles.id))
        return /^\d+$/.test(value) ? `No. ${value}` : value;
      // A bare "3" says nothing, and is not the same fact as another column's "3".
      return /^\d{1,3}$/.test(value) ? `${name} ${value}` : value;
    };
    const fields = this.citationColumns.map((name) => ({
      name,
      value: formatField(name, formatCell(meta[name] as Cell)),
    }));
    const values = fields.map(({ value }) => value);
    const isChosen = Boolean(this.#getChosenColumns()?.length);
    const isIdentified = fields.some(
      ({ name, value }) => value && (isChosen || (name !== roles.group && name !== roles.date)),
    );
    if (isIdentified) return joinFacts(values);
    const row = `Row ${formatCount((rows[0] ?? document) + 1)}`;
    return joinFacts([
      id === undefined ? row : formatField(roles.alignment ?? roles.id ?? "", String(id)),
      ...values,
    ]);
  }
}

function isCategorical(cells: readonly Cell[]): boolean {
  const step = Math.ceil(cells.length / SAMPLE_ROW_COUNT);
  const sample = Array.from({ length: cells.length / step }, (_, index) =>
    formatCell(cells[index * step]),
  ).filter(Boolean);
  const distinct = new Set(sample);
  const areShort = [...distinct].every((value) => value.length <= MAX_GROUP_NAME_LENGTH);
  return areShort && distinct.size > 1 && distinct.size <= sample.length / 2;
}
