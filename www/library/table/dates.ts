// Dates as people write them. `Date.parse` guesses silently, and differently in each browser.
import { isBlank, toTrimmedText } from "./cells.js";
import type { Cell, DateOrder } from "./types.js";

const DAY = 86_400_000;
const EXCEL_EPOCH = Date.UTC(1899, 11, 30);
const MONTH_LANGUAGES = "en de fr es pt it nl sv da nb pl tr ru".split(" ");
const YEAR_LAST = /^(\d{1,2})([./-]) ?(\d{1,2})\2 ?(\d{4}|\d{2})(?!\d)/;
const YEAR_FIRST = /^(\d{4}) ?[./年년-] ?(\d{1,2})(?: ?[./月월-] ?(\d{1,2}))?(?!\d)/;
const TIME =
  /T?(\d{1,2}):(\d\d)(?::(\d\d(?:\.\d+)?))? ?([ap]\.?m\b)?(?: ?(?:GMT|UTC)?[+-]\d\d?:?(?:\d\d)?)?/i;
const COMPACT_TIMESTAMP = /^((?:1[89]|20)\d\d)(\d\d)(\d\d)[T_ ]?([0-2]\d)([0-5]\d)([0-5]\d)?(?!\d)/;
const YEAR_SPAN = /^(?:FY ?)?(\d{4})(?: ?[/–-] ?(\d{4}|\d\d))?$/i;
/** A quarter, half or ISO week, before or after its year. */
const PART_OF_YEAR =
  /^(?:FY ?)?(\d{4})?[ ./-]*([QTHW]) ?(\d\d?)(?:[ ./,-]+(?:FY ?)?'?(\d{4}|\d\d))?$/i;

/** A year, where the cell holds nothing else. */
export function parseYear(cell: Cell | undefined): number | null {
  return /^\d{3,4}(\.0)?$/.test(toTrimmedText(cell)) ? Number(cell) : null;
}

/** The first year of a fiscal or academic year such as `2008/09`, which can also be a month. */
export function parseYearSpan(cell: Cell | undefined): number | null {
  const [, first, second] = YEAR_SPAN.exec(toTrimmedText(cell)) ?? [];
  return first && String(Number(first) + 1).endsWith(second ?? "") ? Number(first) : null;
}

/** The order that a date such as 13/01/2024 shows, if its year is last and the order matters. */
export function findDateOrder(cell: Cell | undefined): DateOrder | "ambiguous" | undefined {
  const match = typeof cell === "string" ? YEAR_LAST.exec(cell.trim()) : null;
  if (!match) return undefined;
  const [first, second] = [Number(match[1]), Number(match[3])];
  if (first > 12 !== second > 12) return first > 12 ? "day-first" : "month-first";
  // No country that writes dots puts the month first.
  return match[2] === "." || first === second || first > 12 ? undefined : "ambiguous";
}

/**
 * Returns the wall-clock time as UTC milliseconds, or `null`. A time zone is ignored, so that a
 * date falls on the day that the cell states.
 */
export function parseDate(cell: Cell | undefined, order: DateOrder): number | null {
  if (isBlank(cell)) return null;
  // JavaScript appends the time zone's name in parentheses.
  const source = toTrimmedText(cell).replace(/ \(\D*\)$/, "");
  const [, year, month, dayOfMonth, ...clock] = COMPACT_TIMESTAMP.exec(source) ?? [];
  const compactDay = year ? toTimestamp(Number(year), Number(month), Number(dayOfMonth)) : null;
  if (compactDay !== null) return compactDay + parseTimeOfDay(["", ...clock]);
  if (/^\d+(\.\d+)?$/.test(source)) return parseNumericDate(Number(source));
  const time = TIME.exec(source);
  const day = parseDay(time ? source.replace(time[0], " ").trim() : source, order);
  return day === null || !time ? day : day + parseTimeOfDay(time);
}

function parseNumericDate(number: number): number | null {
  if (number < 1e4) return number >= 100 ? toTimestamp(Math.floor(number), 1, 1) : null;
  if (number < 1e5) return EXCEL_EPOCH + Math.round(number * DAY);
  if (number < 1e6) return toTimestamp(Math.floor(number / 100), number % 100, 1);
  if (number < 1e8)
    return toTimestamp(Math.floor(number / 1e4), Math.floor(number / 100) % 100, number % 100);
  // Unix time, in seconds, milliseconds, microseconds or nanoseconds.
  if (number < 1e11) return number * 1000;
  if (number < 1e13) return number;
  return number < 1e14 || number >= 1e19 ? null : Math.round(number / (number < 1e16 ? 1e3 : 1e6));
}

function parsePartOfYear([, before, unit = "", index, after]: string[]): number | null {
  const [year, offset] = [expandYear(before ?? after ?? ""), Number(index) - 1];
  if (!before === !after || offset < 0) return null;
  if (!/w/i.test(unit)) return toTimestamp(year, 1 + offset * (/h/i.test(unit) ? 6 : 3), 1);
  // The first week is the one with 4 January, and starts on a Monday.
  const fourth = new Date(Date.UTC(year, 0, 4));
  return offset < 53
    ? fourth.getTime() + (7 * offset - ((fourth.getUTCDay() + 6) % 7)) * DAY
    : null;
}

function parseDay(source: string, order: DateOrder): number | null {
  const partOfYear = PART_OF_YEAR.exec(source);
  if (partOfYear) return parsePartOfYear(partOfYear);
  const first = YEAR_FIRST.exec(source);
  if (first) return toTimestamp(Number(first[1]), Number(first[2]), Number(first[3] ?? 1));
  const last = YEAR_LAST.exec(source);
  if (last) {
    const [day, month] = order === "day-first" ? [last[1], last[3]] : [last[3], last[1]];
    return toTimestamp(expandYear(last[4] as string), Number(month), Number(day));
  }
  const monthAndYear = /^(\d{1,2})[./-](\d{4})$/.exec(source);
  if (monthAndYear) return toTimestamp(Number(monthAndYear[2]), Number(monthAndYear[1]), 1);

  // The last name wins, since the Spanish weekday "mar" comes before the month.
  const month = source
    .toLowerCase()
    .match(/\p{L}{3,}/gu)
    ?.map(parseMonthName)
    .findLast(Boolean);
  const numbers: string[] = source.match(/['’]?\d+/g) ?? [];
  let yearIndex = numbers.findIndex((digits) => /^(\d{4}|['’]\d\d)$/.test(digits));
  // A lone number up to 31, as in "15-Mar" and "Mar-15", can be a day.
  if (yearIndex < 0 && (numbers.length > 1 || Number(numbers[0]) > 31))
    yearIndex = numbers.length - 1;
  if (!month || yearIndex < 0) return null;
  const [year = ""] = numbers.splice(yearIndex, 1);
  return toTimestamp(expandYear(year.replace(/\D/, "")), month, Number(numbers[0] ?? 1));
}

/** Two digits are read as spreadsheets read them. */
function expandYear(digits: string): number {
  const year = Number(digits);
  return digits.length > 2 ? year : year + (year < 30 ? 2000 : 1900);
}

function toTimestamp(year: number, month: number, day: number): number | null {
  const date = new Date(0);
  date.setUTCFullYear(year, month - 1, day);
  return date.getUTCMonth() === month - 1 && date.getUTCDate() === day ? date.getTime() : null;
}

function parseTimeOfDay([, hours, minutes, seconds, half]: string[]): number {
  const hour = half ? (Number(hours) % 12) + (/^p/i.test(half) ? 12 : 0) : Number(hours);
  return Math.round(((hour * 60 + Number(minutes)) * 60 + Number(seconds ?? 0)) * 1000);
}

let months: Map<string, number> | undefined;

function parseMonthName(name: string): number | undefined {
  if (!months) {
    months = new Map([["sept", 9]]);
    for (const language of MONTH_LANGUAGES) {
      for (const month of ["long", "short"] as const) {
        const format = new Intl.DateTimeFormat(language, {
          month,
          day: "numeric",
          timeZone: "UTC",
        });
        for (let number = 1; number <= 12; number++) {
          const parts = format.formatToParts(Date.UTC(2001, number - 1));
          const word = parts
            .find(({ type }) => type === "month")
            ?.value.toLowerCase()
            .replace(".", "");
          if (word && !months.has(word)) months.set(word, number);
        }
      }
    }
  }
  return months.get(name);
}
