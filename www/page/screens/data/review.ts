// Finds what looks wrong in the texts that a table will give the model.
import type { ColumnOptions, Table } from "polytopic";
import { formatCount, formatPercent, pluralize, truncateText } from "../../../components/format.js";

export interface Warning {
  text: string;
  remedy?: { label: string; roles: ColumnOptions } | undefined;
}

const SAMPLE_SIZE = 1000;
/** Boilerplate is looked for in this many characters at each end of a text. */
const EDGE_LENGTH = 1500;
/** Shorter texts repeat by chance. */
const MIN_REPEAT_LENGTH = 30;
const MIN_DUPLICATE_FRACTION = 0.03;
const MIN_BOILERPLATE_FRACTION = 0.15;
const MIN_REPEATS = 3;

export function getTextColumns({ roles }: Table): readonly string[] {
  return roles.translations ? Object.values(roles.translations) : roles.text;
}

export function reviewTable(table: Table): Warning[] {
  const excludedRows = table.roles.excludedRows ?? [];
  const names = getTextColumns(table);
  const columns = names.map((name) => table.column(name));
  const texts = Array.from({ length: table.rowCount }, (_, row) =>
    columns.length === 1
      ? String(columns[0]?.[row] ?? "")
      : columns.map((cells) => cells[row]).join("\n"),
  );
  for (const row of excludedRows) texts[row] = "";
  const setAside = (label: string, rows: number[]) => ({
    label,
    roles: { excludedRows: [...excludedRows, ...rows] },
  });

  const warnings = table.roles.tokens ? [] : names.flatMap((name) => findCodes(table, name) ?? []);
  const dominant = findDominantRow(texts);
  if (dominant) {
    const text = `Row ${formatCount(dominant.row + 1)} holds ${formatPercent(dominant.fraction, 0)} of all the text, so it will shape most topics.`;
    warnings.push({ text, remedy: setAside("Set it aside", [dominant.row]) });
  }
  const copies = findCopies(texts);
  if (copies.length >= Math.max(2, MIN_DUPLICATE_FRACTION * texts.length)) {
    const text = `${pluralize(copies.length, "row")} repeat an earlier text, such as ${quote(texts[copies[0] ?? 0])}.`;
    warnings.push({ text, remedy: setAside("Set the copies aside", copies) });
  }
  const boilerplate = findBoilerplate(texts);
  if (boilerplate) {
    warnings.push({
      text: `${formatPercent(boilerplate.fraction, 0)} of the texts contain ${quote(boilerplate.sentence)}. If that is boilerplate, remove its words under Vocabulary.`,
    });
  }
  return warnings;
}

const quote = (text = "") => `“${truncateText(text.trim(), 80)}”`;

function sampleFilled(texts: readonly string[]): string[] {
  const filled = texts.filter((text) => /\S/.test(text));
  const stride = Math.ceil(filled.length / SAMPLE_SIZE);
  return filled.filter((_, index) => index % stride === 0);
}

/** A modelled column of ids and numbers, or of a few labels. */
function findCodes(table: Table, name: string): Warning | undefined {
  const values = sampleFilled(table.column(name).map((cell) => String(cell ?? "")));
  const isCode = (value: string) =>
    !/\p{L}/u.test(value) || /^[!-~]*\d[!-~]*$/.test(value.trim().slice(0, 100));
  const distinctCount = new Set(values).size;
  const areCodes = values.filter(isCode).length > 0.8 * values.length;
  const areLabels = distinctCount <= 20 && distinctCount * 5 <= values.length;
  if (!areCodes && !(areLabels && values.every(({ length }) => length < 60))) return undefined;
  const others = table.roles.text.filter((other) => other !== name);
  const content = areCodes ? "codes" : `only ${pluralize(distinctCount, "distinct value")}`;
  return {
    text: `“${name}” is modelled as text, but holds ${content}, such as ${quote(values[0])}.`,
    remedy: others.length > 0 ? { label: "Leave it out", roles: { text: others } } : undefined,
  };
}

/** The row that has more text than all others together, where that is not expected of so few. */
function findDominantRow(texts: readonly string[]): { row: number; fraction: number } | undefined {
  let [row, total, filledCount] = [0, 0, 0];
  texts.forEach(({ length }, index) => {
    total += length;
    filledCount += Number(length > 0);
    if (length > (texts[row]?.length ?? 0)) row = index;
  });
  const fraction = (texts[row]?.length ?? 0) / total;
  return fraction > Math.max(0.5, 3 / filledCount) ? { row, fraction } : undefined;
}

function findCopies(texts: readonly string[]): number[] {
  const seen = new Set<string>();
  return [...texts.keys()].filter((row) => {
    const text = texts[row]?.trim() ?? "";
    return text.length >= MIN_REPEAT_LENGTH && seen.size === seen.add(text).size;
  });
}

/** The sentence or line that the most distinct texts share, if many do. */
function findBoilerplate(
  texts: readonly string[],
): { sentence: string; fraction: number } | undefined {
  const sample = new Set(sampleFilled(texts));
  const counts = new Map<string, number>();
  for (const text of sample) {
    const edges = `${text.slice(0, EDGE_LENGTH)}\n${text.slice(-EDGE_LENGTH)}`;
    const sentences = edges.split(/\n|[.!?]\s|。/).map((part) => part.trim().replace(/[.!?]$/, ""));
    for (const sentence of new Set(sentences)) {
      if (sentence.length >= 20 && /\p{L}/u.test(sentence))
        counts.set(sentence, (counts.get(sentence) ?? 0) + 1);
    }
  }
  const [sentence = "", count = 0] = [...counts].sort((a, b) => b[1] - a[1])[0] ?? [];
  const fraction = count / sample.size;
  return count >= MIN_REPEATS && fraction >= MIN_BOILERPLATE_FRACTION
    ? { sentence, fraction }
    : undefined;
}
