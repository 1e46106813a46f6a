// Turns options that name variables into queries that hold their values, for the worker.
import { asOptions } from "../engine/options.js";
import { checkOptionNames } from "../errors.js";
import { collectVariables, type EncodedVariables } from "../variables/index.js";
import { encodeVariables, listKeys, type Records } from "../variables/encode.js";
import { checkColumn, createOptionError, EFFECT_OPTIONS, toRowIndices } from "./checks.js";
import type { EffectOptions, SampleOptions, VariableOption } from "./effect-types.js";

interface Rows {
  documents: number;
  meta: Records;
}

export interface SampleQuery {
  variables: EncodedVariables;
  /** The names of their variables. */
  cluster: string | undefined;
  weights: string | undefined;
  by: string | undefined;
  confidence: number;
  among: Uint32Array | undefined;
}

export interface EffectQuery extends SampleQuery {
  formula: string;
  /** Each variable, followed by its reference level. */
  references: string[];
}

export async function createSampleQuery(
  { documents, meta }: Rows,
  options: SampleOptions & { by?: VariableOption },
  formula?: string,
): Promise<SampleQuery> {
  const roles = ["cluster", "weights", "by"] as const;
  const columns = roles.map((role) => options[role]).filter((value) => typeof value === "string");
  const variables = await collectVariables(meta, documents, { formula, columns });
  const [cluster, weights, by] = roles.map((role) => {
    const values = options[role];
    if (values === undefined || typeof values === "string") return values;
    checkColumn(role, values, documents);
    let name: string = role;
    while ([...columns, formula].some((other) => other?.includes(name))) name += "_";
    const records = Array.from(values, (value) => ({ [name]: value }));
    variables.columns.push(...encodeVariables(records, documents, [name]).columns);
    return name;
  });
  const among = toRowIndices("among", options.among, documents);
  return { variables, cluster, weights, by, among, confidence: options.confidence ?? 0.95 };
}

/** `otherOptions` are the further names that the caller accepts. */
export async function createEffectQuery(
  { documents, meta }: Rows,
  options: Partial<EffectOptions>,
  otherOptions: readonly string[] = [],
): Promise<EffectQuery> {
  checkOptionNames(options, [...EFFECT_OPTIONS, ...otherOptions]);
  const { formula, references = {} } = options;
  if (formula === undefined) {
    throw createOptionError("formula", 'expected a formula, such as "party + s(year)"');
  }
  if (options.meta !== undefined) checkColumn("meta", options.meta, documents);
  return {
    ...(await createSampleQuery({ documents, meta: options.meta ?? meta }, options, formula)),
    formula,
    references: Object.entries(asOptions(references)).flat().map(String),
  };
}

/** Encodes every key of `records`, so that the core can name one that is misspelt. */
export function encodeAllVariables(option: string, records: Records): EncodedVariables {
  if (!Array.isArray(records) || records.some((record) => Object(record) !== record)) {
    throw createOptionError(option, "expected an array of objects, such as [{ treated: 0 }]");
  }
  return encodeVariables(records, records.length, listKeys(records));
}
