import type { Table, TrainOptions } from "polytopic";

/** The training options of the Train screen. An empty number field is null. */
export interface TrainingSettings {
  topics: number;
  automatic: boolean;
  method: "collapsed" | "mean-field";
  starts: number | null;
  combineStarts: "consensus" | "best";
  randomSeed: number | null;
  maxPasses: number | null;
  alpha: number | null;
  learnAlpha: "asymmetric" | "symmetric" | "fixed";
  eta: number | null;
  learnEta: boolean;
  seedStrength: number | null;
  /** "auto" leaves it to `planEncoding`. Projects from before the encoders lack it, and use none. */
  encoderMode?: "auto" | "on" | "off" | undefined;
  /** A formula over the table's columns. */
  prevalence?: string | undefined;
  correlated?: boolean | undefined;
}

const DEFAULT_SETTINGS: TrainingSettings = {
  topics: 20,
  automatic: false,
  method: "collapsed",
  starts: 1,
  combineStarts: "consensus",
  randomSeed: 1,
  maxPasses: null,
  alpha: null,
  learnAlpha: "asymmetric",
  eta: null,
  learnEta: true,
  seedStrength: 1,
  encoderMode: "auto",
};

const CHARACTERS_PER_PASSAGE = 2000;
const MIN_PASSAGES_FOR_DEFAULT_TOPIC_COUNT = 1000;

/** Up to this size one start takes a fraction of a second, and its topics owe much to chance. */
const MAX_CHARACTERS_FOR_RESTARTS = 500_000;
const SMALL_CORPUS_RESTART_COUNT = 3;

/**
 * Gives a small corpus fewer topics and several starts. A long document counts as several passages.
 */
export function getDefaultSettings(table: Table | undefined): TrainingSettings {
  if (!table) return { ...DEFAULT_SETTINGS, topics: 5 };
  let [passageCount, characterCount] = [0, 0];
  const hasFewPassages = () => passageCount < MIN_PASSAGES_FOR_DEFAULT_TOPIC_COUNT;
  const hasFewCharacters = () => characterCount <= MAX_CHARACTERS_FOR_RESTARTS;
  for (let index = 0; index < table.length && (hasFewPassages() || hasFewCharacters()); index++) {
    const { text } = table.document(index);
    const texts = typeof text === "string" ? [text] : Object.values(text);
    passageCount += Math.max(1, (texts[0]?.length ?? 0) / CHARACTERS_PER_PASSAGE);
    for (const { length } of texts) characterCount += length;
  }
  return {
    ...DEFAULT_SETTINGS,
    ...(hasFewPassages() && { topics: passageCount < 100 ? 5 : 10 }),
    ...(hasFewCharacters() && { starts: SMALL_CORPUS_RESTART_COUNT }),
  };
}

/** Returns the library options that training and the comparison of topic counts have in common. */
export function getFitOptions(settings: TrainingSettings) {
  const { method, learnAlpha, learnEta, randomSeed, maxPasses, alpha, eta, seedStrength } =
    settings;
  const { prevalence, correlated } = settings;
  const optional = { randomSeed, maxPasses, alpha, eta, seedStrength, prevalence, correlated };
  const given = Object.entries(optional).filter(
    ([, value]) => value !== null && value !== undefined,
  );
  return { method, learnAlpha, learnEta, ...Object.fromEntries(given) };
}

/** Converts from the library's options. Those that the Train screen lacks are dropped. */
export function toSettings(
  { topics, ...options }: TrainOptions,
  usesEncoder: boolean,
): TrainingSettings {
  const known = Object.entries(options).filter(([name]) => name in DEFAULT_SETTINGS);
  const count = topics === "auto" ? { automatic: true } : topics !== undefined && { topics };
  const encoderMode = usesEncoder ? "on" : "off";
  const structure = { prevalence: options.prevalence ?? undefined, correlated: options.correlated };
  return { ...DEFAULT_SETTINGS, ...Object.fromEntries(known), ...count, ...structure, encoderMode };
}
