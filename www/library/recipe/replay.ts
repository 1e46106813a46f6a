import { Analysis } from "../analysis/analysis.js";
import { createOptionError } from "../analysis/checks.js";
import type { JobOptions } from "../analysis/job-options.js";
import { call as callCorpus } from "../corpus/call.js";
import { type Corpus, createCorpus } from "../corpus/corpus.js";
import { resolveReplayEncoder } from "../corpus/embedding-policy.js";
import { withTokenizedCorpus } from "../corpus/send.js";
import type { EncoderOption } from "../corpus/types.js";
import { Handle } from "../engine/handle.js";
import { checkCallOptions } from "../engine/options.js";
import { remote } from "../engine/remote.js";
import { checkOptionNames, PolytopicError } from "../errors.js";
import type * as wasm from "../generated/polytopic.js";
import type { Documents } from "../table/documents.js";
import { collectPrevalence } from "../variables/index.js";
import type * as commands from "./commands.js";
import { type OperationInput, splitInputs } from "./inputs.js";

const call = remote<typeof commands>("recipe");

export type RecipeDifference = "release" | "input" | "result";

export interface ReplayOptions extends JobOptions, EncoderOption {
  /**
   * Receives each message that says how the release, the input or the result differs from the
   * recipe's, and the replay goes on. Without it, a difference is the error `recipe-mismatch`.
   */
  onDifference?: ((message: string, kind: RecipeDifference) => void) | undefined;
  /** Awaited after each training, refinement or stability check, with its short-lived result. */
  onAnalysis?: ((analysis: Analysis, operationIndex: number) => void | Promise<void>) | undefined;
}

/**
 * Repeats the analysis that `getRecipe` described, to the same saved bytes. `documents` are all of
 * its documents in order: the first ones, followed by any that were added.
 */
export async function replayRecipe(
  recipe: wasm.Recipe,
  documents: Documents,
  options: ReplayOptions = {},
): Promise<Analysis> {
  checkOptionNames(options, ["signal", "onProgress", "onDifference", "onAnalysis", "encoder"]);
  checkCallOptions(options);
  for (const name of ["onDifference", "onAnalysis"] as const) {
    if (options[name] !== undefined && typeof options[name] !== "function")
      throw createOptionError(name, "expected a function");
  }
  const { signal } = options;
  const { ref, releaseDifference } = await call("openChecker", [recipe], { signal });
  const checker = new Handle(ref, "recipe");
  let result: Analysis | undefined;
  try {
    const inputs = await splitInputs(recipe.operations, documents, signal);
    const inputDifferences = await compareInputs(checker, inputs, signal);
    reportDifferences({ release: [releaseDifference], input: inputDifferences }, options);
    result = await runOperations(recipe.operations, inputs, options);
    const resultDifference = await call("finishReplay", [checker, result.handle], { signal });
    reportDifferences({ result: [resultDifference] }, options);
    return result;
  } catch (error) {
    result?.dispose();
    throw error;
  } finally {
    checker.dispose();
  }
}

function reportDifferences(
  found: Partial<Record<RecipeDifference, (string | undefined)[]>>,
  { onDifference }: ReplayOptions,
): void {
  const messages: string[] = [];
  const report = onDifference ?? ((message: string) => messages.push(message));
  for (const [kind, results] of Object.entries(found)) {
    for (const message of results) if (message) report(message, kind as RecipeDifference);
  }
  if (messages.length === 0) return;
  throw new PolytopicError(
    "recipe-mismatch",
    `${messages.join("; ")}; to accept that, pass onDifference`,
  );
}

/** Checks the added documents too before the first training, which may be long. */
async function compareInputs(
  checker: Handle<wasm.RecipeChecker>,
  inputs: Map<number, OperationInput>,
  signal: AbortSignal | undefined,
): Promise<(string | undefined)[]> {
  const totalRowCount = [...inputs.values()].reduce((sum, { rowCount }) => sum + rowCount, 0);
  await call("checkDocumentCount", [checker, totalRowCount], { signal });
  const open = () => callCorpus("createTokenizedCorpus", [{}], { signal });
  const differences = [];
  for (const [index, { documents, aligned, hasEmbeddings }] of inputs) {
    const embeddingPolicy = hasEmbeddings
      ? ({ encoder: undefined, sampleSize: "all" } as const)
      : undefined;
    differences.push(
      await withTokenizedCorpus(
        open,
        documents,
        { signal, aligned, embeddingPolicy },
        (tokenized) => call("compareInput", [checker, index, tokenized], { signal }),
      ),
    );
  }
  return differences;
}

async function runOperations(
  operations: wasm.Operation[],
  inputs: Map<number, OperationInput>,
  { signal, onProgress, onAnalysis, encoder }: ReplayOptions,
): Promise<Analysis> {
  const getDocuments = (index: number) => inputs.get(index)?.documents ?? [];
  const { options, encoding } = operations[0] ?? {};
  let corpus = await createCorpus(getDocuments(0), {
    ...options,
    encoder: await resolveReplayEncoder(encoding, { encoder, signal }),
    encoderSampleSize: encoding?.sampleSize ?? undefined,
    signal,
  });
  let analysis: Analysis | undefined;
  const replaceCorpus = (next: Corpus) => {
    corpus.dispose();
    corpus = next;
  };
  try {
    for (const [index, operation] of operations.entries()) {
      if (operation.type === "add-documents") {
        replaceCorpus(await corpus.withDocuments(getDocuments(index), { signal }));
      } else if (operation.type === "remove-words") {
        const { words, language } = (operation.options ?? {}) as {
          words: string[];
          language?: string;
        };
        replaceCorpus(await corpus.withoutWords(words, language));
      } else if (operation.type !== "create-corpus") {
        const jobOptions = { signal, onProgress };
        const previous = operation.type === "train" ? undefined : analysis;
        const variables = await collectPrevalence(
          previous ? previous.summary.prevalence?.formula : operation.options?.prevalence,
          corpus.meta,
          { start: previous?.documents ?? 0, end: corpus.summary.documents },
        );
        const result = await call(
          "runJob",
          [operation, corpus.handle, analysis?.handle, variables],
          jobOptions,
        );
        analysis?.dispose();
        analysis = new Analysis(result, corpus);
        await onAnalysis?.(analysis, index);
        if (index < operations.length - 1) replaceCorpus(await analysis.corpus());
      }
    }
    return analysis as Analysis;
  } catch (error) {
    analysis?.dispose();
    throw error;
  } finally {
    corpus.dispose();
  }
}
