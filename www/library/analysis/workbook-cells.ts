// Chooses the workbook type of each of the user's cells. A table holds dates as ISO 8601 strings,
// and everything from a CSV file as strings, so a string is converted where nothing is lost.
import { formatCell } from "./cell-text.js";
import type { CellValue } from "./types.js";

/** `format` is a spreadsheet's number format code. */
export interface FormattedNumber {
  value: number;
  format: string;
}

export type WorkbookCell = string | number | boolean | FormattedNumber | undefined;

const MAX_CELL_LENGTH = 32_767;
const MILLISECONDS_PER_DAY = 86_400_000;
/** The serial number of 1970-01-01. */
const UNIX_EPOCH_SERIAL = 25_569;
/** Excel has no dates before 1900, and counts a 29 February in that year. */
const FIRST_DATE = Date.UTC(1900, 2, 1);
/** A spreadsheet's default format shows integers from here up as powers of ten. */
const MIN_LONG_INTEGER = 1e11;

const DECIMAL = /^-?\d{1,11}(?:\.(\d{1,20}))?$/;
const DATE = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d{1,3})?)?))?$/;
const TIME = /^(\d\d|[1-9]\d{2,3}):([0-5]\d):([0-5]\d(?:\.\d{1,3})?)$/;

/** What the scan has found in one column. */
class ColumnProfile {
  partCount = 1;
  hasEarlyDate = false;
  #isDecimal = true;
  #hasTrailingZero = false;
  readonly #decimalCounts = new Set<number>();

  /** Whether every string is a number that is displayed as written. "1.1" and "1.10" are codes. */
  get isNumeric(): boolean {
    return this.#isDecimal && !(this.#hasTrailingZero && this.#decimalCounts.size > 1);
  }

  add(value: CellValue): void {
    this.hasEarlyDate ||= parseDate(value) < FIRST_DATE;
    if (typeof value === "number" || typeof value === "boolean") return;
    const text = formatCell(value);
    this.partCount = Math.max(this.partCount, splitText(text).length);
    if (!this.#isDecimal || text.trim() === "") return;
    const decimalCount = countDecimals(text);
    this.#isDecimal = DECIMAL.test(text) && Number(text).toFixed(decimalCount) === text;
    this.#hasTrailingZero ||= decimalCount > 1 && text.endsWith("0");
    this.#decimalCounts.add(decimalCount);
  }
}

/** The user's columns, followed by continuation columns for texts that exceed a cell. */
export class WorkbookColumns {
  readonly #profiles: ColumnProfile[];
  /** Where the source has a number type, a string of digits is text on purpose. */
  #hasTypedNumbers = false;

  constructor(private readonly names: readonly string[]) {
    this.#profiles = names.map(() => new ColumnProfile());
  }

  scan(columns: CellValue[][]): void {
    this.#profiles.forEach((profile, index) => {
      for (const value of columns[index] ?? []) {
        profile.add(value);
        this.#hasTypedNumbers ||= typeof value === "number";
      }
    });
  }

  createHeader(): string[] {
    const continuations = this.#profiles.flatMap(({ partCount }, index) =>
      Array.from(
        { length: partCount - 1 },
        (_, part) =>
          `${this.names[index]} (continued, part ${part + 2} of ${partCount}: a cell holds at most 32,767 characters)`,
      ),
    );
    return [...this.names, ...continuations];
  }

  createRow(columns: CellValue[][], row: number): WorkbookCell[] {
    const continuations: WorkbookCell[] = [];
    const cells = this.#profiles.map((profile, index) => {
      const cell = this.#convert(columns[index]?.[row], profile);
      const parts = typeof cell === "string" ? splitText(cell) : [cell];
      for (let part = 1; part < profile.partCount; part++) continuations.push(parts[part]);
      return parts[0];
    });
    return [...cells, ...continuations];
  }

  #convert(value: CellValue, profile: ColumnProfile): WorkbookCell {
    if (typeof value === "boolean") return value;
    if (typeof value === "number" && Number.isFinite(value)) {
      const isLong = Number.isSafeInteger(value) && Math.abs(value) >= MIN_LONG_INTEGER;
      return isLong ? { value, format: "0" } : value;
    }
    const text = formatCell(value);
    if (profile.isNumeric && !this.#hasTypedNumbers && DECIMAL.test(text)) {
      const format = `0.${"0".repeat(countDecimals(text))}`;
      return /\..*0$/.test(text) ? { value: Number(text), format } : Number(text);
    }
    return (profile.hasEarlyDate ? undefined : convertDate(value)) ?? convertTime(text) ?? text;
  }
}

function countDecimals(text: string): number {
  return DECIMAL.exec(text)?.[1]?.length ?? 0;
}

/** Returns milliseconds since 1970, or NaN. A workbook has no zones, so a string with one is text. */
function parseDate(value: CellValue): number {
  if (value instanceof Date) return value.getUTCFullYear() <= 9999 ? value.getTime() : NaN;
  const [, day, time = "00:00"] = (typeof value === "string" && DATE.exec(value)) || [];
  if (day === undefined) return NaN;
  const date = new Date(`${day}T${time}Z`);
  // The parser rolls 30 February over into March.
  return date.toJSON()?.startsWith(day) ? date.getTime() : NaN;
}

function convertDate(cell: CellValue): FormattedNumber | undefined {
  const milliseconds = parseDate(cell);
  if (Number.isNaN(milliseconds)) return undefined;
  const value = toSerial(milliseconds, UNIX_EPOCH_SERIAL);
  if (Number.isInteger(value)) return { value, format: "yyyy\\-mm\\-dd" };
  return { value, format: `yyyy\\-mm\\-dd\\ hh:mm:${formatSeconds(milliseconds)}` };
}

function convertTime(text: string): FormattedNumber | undefined {
  const [, hours, minutes, seconds] = TIME.exec(text) ?? [];
  if (hours === undefined) return undefined;
  const totalSeconds = (Number(hours) * 60 + Number(minutes)) * 60 + Number(seconds);
  const milliseconds = Math.round(totalSeconds * 1000);
  const format = `${Number(hours) < 24 ? "hh" : "[h]"}:mm:${formatSeconds(milliseconds)}`;
  return { value: toSerial(milliseconds, 0), format };
}

function formatSeconds(milliseconds: number): string {
  return milliseconds % 1000 === 0 ? "ss" : "ss.000";
}

/** Rounds up in the last bit, because readers that truncate would otherwise be 1 ms early. */
function toSerial(milliseconds: number, epochSerial: number): number {
  const serial = epochSerial + milliseconds / MILLISECONDS_PER_DAY;
  const isEarly = (serial - epochSerial) * MILLISECONDS_PER_DAY < milliseconds;
  return isEarly ? serial * (1 + Number.EPSILON) : serial;
}

/** Splits `text` into cells, never within a surrogate pair. */
function splitText(text: string): string[] {
  const parts = [];
  for (let start = 0, end; start < text.length; start = end) {
    end = start + MAX_CELL_LENGTH;
    if ((text.codePointAt(end - 1) ?? 0) > 0xffff) end--;
    parts.push(text.slice(start, end));
  }
  return parts;
}
