import type * as wasm from "../generated/polytopic.js";
import type { Meta } from "../table/documents.js";

/** The name of a variable in the documents' `meta`, or a value for each document. */
export type VariableOption = string | ArrayLike<string | number | boolean | null | undefined>;

export interface SampleOptions {
  /** Documents with the same value, such as a speaker, are not taken as independent. */
  cluster?: VariableOption | undefined;
  /** Sampling weights, of 0 or more. */
  weights?: VariableOption | undefined;
  /** The level of the intervals. The default is 0.95. */
  confidence?: number | undefined;
  /** Looks only at these documents, given as rows from 0. */
  among?: ArrayLike<number> | undefined;
}

export interface EffectOptions extends SampleOptions {
  /** As in R, such as `treated * party + s(year)`. */
  formula: string;
  /** For a variable, the level that its others are compared with. By default, the first in order. */
  references?: Record<string, string | number | boolean> | undefined;
  /** A record for each document, in place of the analysis's `meta`. */
  meta?: readonly (Meta | null | undefined)[] | undefined;
}

/** In order of topic, then of term. */
export type Effects = wasm.Effect[] & {
  /** How many documents were used, and why the others were dropped. */
  sample: wasm.EffectSample;
  /** What each term stands for. */
  terms: wasm.DesignColumn[];
};

export interface PredictionOptions extends EffectOptions {
  /** The values to predict at. A variable that they lack is averaged over the documents. */
  covariates: readonly Meta[];
}

/** Expected shares and their confidence intervals, from 0 to 1, with topics as in `topics()`. */
export type PredictedShares = Record<"mean" | "low" | "high", Float32Array>;

export interface WordComparisonOptions extends Pick<SampleOptions, "among"> {
  /** Its values are the groups. */
  by: VariableOption;
  /** How many words to list for each group. The default is 10. */
  words?: number | undefined;
}
