import { Analysis } from "../analysis/analysis.js";
import { splitOptions } from "../analysis/job-options.js";
import type * as wasm from "../generated/polytopic.js";
import type { Corpus } from "../corpus/corpus.js";
import { collectPrevalence, type EncodedVariables } from "../variables/index.js";
import { call, getCorpusHandle } from "./call.js";

import { Training } from "./training.js";
import type { CompareOptions, TrainOptions } from "./types.js";

type JobInput = [Corpus["handle"], wasm.TrainOptions, EncodedVariables | undefined];

/** Without `prevalence` the job starts at once, so the caller may dispose of `corpus` next. */
async function startJob<Result>(
  corpus: Corpus,
  settings: wasm.TrainOptions,
  start: (input: JobInput) => Promise<Result>,
): Promise<Result> {
  const handle = getCorpusHandle(corpus);
  if (settings.prevalence === undefined) return start([handle, settings, undefined]);
  const rows = { end: corpus.summary.documents };
  return start([handle, settings, await collectPrevalence(settings.prevalence, corpus.meta, rows)]);
}

/** Finds a corpus's topics. It stops by itself when they have converged. */
export async function train(corpus: Corpus, options: TrainOptions = {}): Promise<Analysis> {
  const [jobOptions, settings] = splitOptions(options);
  const result = await startJob(corpus, settings, (input) => call("train", input, jobOptions));
  return new Analysis(result, corpus);
}

/** Starts training, and gives a handle that shows live topics, stops and resumes. */
export async function startTraining(corpus: Corpus, options: TrainOptions = {}): Promise<Training> {
  const [jobOptions, settings] = splitOptions(options);
  return new Training(
    await startJob(corpus, settings, (input) => call("open", input, jobOptions)),
    corpus,
    jobOptions,
  );
}

/** Trains each number of topics on nine tenths of the corpus, and scores it on the rest. */
export async function compareTopicCounts(
  corpus: Corpus,
  options: CompareOptions = {},
): Promise<wasm.CountScore[]> {
  const [jobOptions, { counts, ...settings }] = splitOptions(options);
  return startJob(corpus, settings, (input) =>
    call("compare", [...input, counts === undefined ? {} : { counts }], jobOptions),
  );
}

/** Lists what each seed pattern matches in a corpus, with counts, before any training. */
export async function auditSeeds(
  corpus: Corpus,
  seedWords: wasm.SeedCategory[],
): Promise<wasm.SeedAudit[]> {
  return call("auditSeeds", [getCorpusHandle(corpus), seedWords]);
}

/** The engine's bytes: in use now, the most in use since the last call, and the most it can have. */
export function memoryUse(): Promise<{ used: number; peak: number; limit: number }> {
  return call("memory", []);
}
