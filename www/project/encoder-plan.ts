// Decides whether a training uses a sentence encoder, and which.
import type { CorpusSummary, EncoderName, Table } from "polytopic";
import type { TrainingSettings } from "./settings.js";

export interface EncoderPlan {
  name: EncoderName;
  isUsed: boolean;
  /** Whether the texts are in several languages without being aligned. */
  isMixed: boolean;
  /** A rough estimate of the time that encoding takes on one thread. */
  threadSeconds: number;
}

/** About 100 English words. UTF-8 bytes vary less between scripts than characters do. */
const MAX_SHORT_TEXT_BYTES = 600;
const BYTES_PER_TOKEN = 4;
const MAX_MEASURED_DOCUMENTS = 1000;
/** The size of the library's automatic sample. */
const MAX_ENCODED_TOKENS = 524_288;
/** Smaller fractions are usually wrong detections. */
const MAX_NON_ENGLISH_FRACTION = 0.02;
const MIN_MIXED_FRACTION = 0.05;
const ENGLISH_NAME = /^en(g|glish)?(?![a-z])/i;

/** The speeds are per thread, as docs/encoders.md has them. */
const ENCODERS: Record<EncoderName, { maxTokens: number; tokensPerSecond: number }> = {
  english: { maxTokens: 256, tokensPerSecond: 2500 },
  multilingual: { maxTokens: 128, tokensPerSecond: 1300 },
};

export function isBuiltInEncoder(name: string | undefined): name is EncoderName {
  return name !== undefined && Object.hasOwn(ENCODERS, name);
}

/** `summary` is that of the table's corpus without embeddings. */
export function planEncoding(
  table: Table,
  { aligned, byLanguage }: CorpusSummary,
  encoderMode: TrainingSettings["encoderMode"],
): EncoderPlan {
  const countTexts = (languages: typeof byLanguage) =>
    sum(languages.map(({ documents }) => documents));
  const textCount = countTexts(byLanguage);
  const nonEnglishCount = countTexts(byLanguage.filter((it) => !ENGLISH_NAME.test(it.language)));
  const isEnglish = textCount > 0 && nonEnglishCount <= textCount * MAX_NON_ENGLISH_FRACTION;
  const isMixed = !aligned && countTexts(byLanguage.slice(1)) > textCount * MIN_MIXED_FRACTION;
  const name = isEnglish ? "english" : "multilingual";

  const rows = selectEvenRows(table, MAX_MEASURED_DOCUMENTS);
  const lengths = measureTexts(table, rows).sort((first, second) => first - second);
  const isShort = (lengths[lengths.length >> 1] ?? Infinity) <= MAX_SHORT_TEXT_BYTES;
  // Lists of tokens may have lost their order, and are no longer sentences.
  const isRecommended = !aligned && !table.roles.tokens && (isShort || isMixed);

  const { maxTokens, tokensPerSecond } = ENCODERS[name];
  const measuredTokens = sum(
    lengths.map((length) => Math.min(maxTokens, 2 + length / BYTES_PER_TOKEN)),
  );
  const tokenCount = (measuredTokens * table.length) / Math.max(1, rows.length);
  return {
    name,
    isUsed: encoderMode === "on" || (encoderMode === "auto" && isRecommended),
    isMixed,
    threadSeconds: Math.min(MAX_ENCODED_TOKENS, tokenCount) / tokensPerSecond,
  };
}

/** Returns the indices of at most `maxCount` documents, at equal intervals. */
export function selectEvenRows({ length }: Table, maxCount: number): number[] {
  const count = Math.min(length, maxCount);
  return Array.from({ length: count }, (_, index) => Math.floor((index * length) / count));
}

/** Returns the texts of `rows`, by default of all. An aligned document has one for each language. */
export function listTexts(table: Table, rows = selectEvenRows(table, Infinity)): string[] {
  return rows
    .map((row) => table.document(row).text)
    .flatMap((text) => (typeof text === "string" ? text : Object.values(text)));
}

/** Returns the UTF-8 lengths of the texts that are not blank, up to more than an encoder reads. */
function measureTexts(table: Table, rows: number[]): number[] {
  const buffer = new Uint8Array(2048);
  const utf8 = new TextEncoder();
  return listTexts(table, rows)
    .map((text) => utf8.encodeInto(text.trim(), buffer).written)
    .filter((length) => length > 0);
}

function sum(values: number[]): number {
  return values.reduce((total, value) => total + value, 0);
}
