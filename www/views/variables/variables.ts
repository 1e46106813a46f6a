// What each column of a table can be in a regression.
import type { Cell, Meta, Table } from "polytopic";

export interface Variable {
  name: string;
  /** An "identifier" has too many different texts to be compared, but may still name clusters. */
  kind: "categorical" | "numeric" | "date" | "identifier";
  /** For each document. Equal numbers have the same text, and a date is a year or ISO 8601. */
  values: (string | undefined)[];
  /** Sorted by number, or else alphabetically. */
  levels: string[];
  /** Sorted, without the missing ones. A date is in years. Empty unless numeric or a date. */
  numbers: Float64Array;
  hasGroupRole: boolean;
  /** A text in a numeric column, such as "refused". All such texts count as missing. */
  strayText?: string | undefined;
  /** Whether the library would misread the cells, and needs `values` in their place. */
  needsConversion?: boolean;
}

/** The texts that the library takes as missing. */
const MISSING_TEXTS = ["", "NA", "NaN", "#N/A"];
const NUMBER_PATTERN = /^[-+]?(\d{1,15}(\.\d*)?|\.\d+)(e[-+]?\d{1,2})?$/i;
const ISO_DATE_PATTERN = /^\d{4}-\d\d-\d\d($|[T ]\d\d:\d\d)/;
const IDENTIFIER_NAME_PATTERN = /(^|[ _.-])[iI][dD]$|[a-z]I[dD]$/;
/** With more different numbers, a column that also has texts is numeric. */
const MAX_NUMERIC_LEVEL_COUNT = 4;
const MAX_LEVEL_LENGTH = 80;
const MILLISECONDS_PER_YEAR = 365.2425 * 86_400_000;

const collator = new Intl.Collator("en", { numeric: true });

const convertTimeToYear = (time: number) => 1970 + time / MILLISECONDS_PER_YEAR;
export const convertYearToTime = (year: number) => (year - 1970) * MILLISECONDS_PER_YEAR;

/** Converts a value of a date variable, to within a day of what the library makes of it. */
export function convertDateToYear(value: string): number {
  return NUMBER_PATTERN.test(value) ? Number(value) : convertTimeToYear(Date.parse(value));
}

/** Every column but the texts. */
export function listOtherColumns(table: Table): string[] {
  const { text, translations = {}, quotation } = table.roles;
  const textColumns = [...text, ...Object.values(translations), quotation];
  return table.columns.filter((name) => !textColumns.includes(name));
}

/** A column with fewer than two different values is no variable. */
export function listVariables(table: Table): Variable[] {
  const { date } = table.roles;
  return listOtherColumns(table)
    .map((name) =>
      name === date && !table.dateFault ? readDates(table, name) : readColumn(table, name),
    )
    .filter(({ levels }) => levels.length > 1);
}

/** The library's `meta`: a record for each document. */
export function createRecords(variables: Variable[], documentCount: number): Meta[] {
  return Array.from({ length: documentCount }, (_, row) =>
    Object.fromEntries(variables.map(({ name, values }) => [name, values[row]])),
  );
}

export function findVariable(variables: Variable[], name: string | undefined) {
  return variables.find((variable) => variable.name === name);
}

export function getQuantile({ numbers }: Variable, fraction: number): number {
  return numbers[Math.round((numbers.length - 1) * fraction)] ?? NaN;
}

function readDates(table: Table, name: string): Variable {
  const { years, dates = [] } = table.times();
  const times = years ?? dates;
  const formatTime = (time: number) => (years ? String(time) : new Date(time).toISOString());
  const { values, levels, numbers } = indexNumbers(
    times.map((time) => time ?? NaN),
    (row) => formatTime(times[row] as number),
  );
  const isReadable = (cell: Cell) => {
    const text = formatValue(cell);
    return text === undefined || (years ? NUMBER_PATTERN : ISO_DATE_PATTERN).test(text);
  };
  return {
    name,
    kind: "date",
    values,
    levels,
    numbers: years ? numbers : numbers.map(convertTimeToYear),
    hasGroupRole: false,
    needsConversion: !table.documentColumn(name).every(isReadable),
  };
}

function readColumn(table: Table, name: string): Variable {
  const { id, alignment, group } = table.roles;
  const texts = table.documentColumn(name).map(formatValue);
  const distinct = listDistinct(texts);
  const presentCount = texts.filter((text) => text !== undefined).length;
  const common = { name, hasGroupRole: name === group };
  const isIdentifier = name === id || name === alignment;

  const numeric = !isIdentifier && readNumbers(texts, distinct, presentCount);
  if (numeric && (numeric.levels.length === 2 || !IDENTIFIER_NAME_PATTERN.test(name)))
    return { ...common, kind: "numeric", ...numeric };

  const isCategorical =
    !isIdentifier &&
    distinct.length <= presentCount / 2 &&
    (name === group || distinct.every((text) => text.length <= MAX_LEVEL_LENGTH));
  return {
    ...common,
    kind: isCategorical ? "categorical" : "identifier",
    values: texts,
    levels: isCategorical ? distinct.sort(collator.compare) : distinct,
    numbers: new Float64Array(),
  };
}

/** Returns undefined unless the column is numeric. */
function readNumbers(texts: Variable["values"], distinct: string[], presentCount: number) {
  const strayText = distinct.find((text) => !NUMBER_PATTERN.test(text));
  const indexed = indexNumbers(
    texts.map((text = "") => (NUMBER_PATTERN.test(text) ? Number(text) : NaN)),
    (row) => texts[row] as string,
  );
  const isMostlyNumeric =
    indexed.levels.length > MAX_NUMERIC_LEVEL_COUNT && indexed.numbers.length >= presentCount / 2;
  if (strayText !== undefined && !isMostlyNumeric) return undefined;
  return { ...indexed, strayText, needsConversion: strayText !== undefined };
}

/** NaN is missing. A number's level is the text of the first row that has it. */
function indexNumbers(rowNumbers: number[], formatRow: (row: number) => string) {
  const levelByNumber = new Map<number, string>();
  const values = rowNumbers.map((number, row) => {
    if (Number.isNaN(number)) return undefined;
    const level = levelByNumber.get(number) ?? formatRow(row);
    levelByNumber.set(number, level);
    return level;
  });
  const numbers = new Float64Array(rowNumbers.filter((number) => !Number.isNaN(number))).sort();
  const distinct = numbers.filter((number, index) => number !== numbers[index - 1]);
  const levels = Array.from(distinct, (number) => levelByNumber.get(number) as string);
  return { values, levels, numbers };
}

function formatValue(cell: Cell): string | undefined {
  const text = String(cell ?? "").trim();
  return MISSING_TEXTS.includes(text) ? undefined : text;
}

function listDistinct(values: Variable["values"]): string[] {
  return [...new Set(values)].filter((value) => value !== undefined);
}
