// Replays a recipe, and converts it to the project's own operations and settings.
import type {
  Analysis,
  CorpusOptions,
  Recipe,
  RecipeOperation,
  RefineOptions,
  Table,
  TrainOptions,
} from "polytopic";
import { isBuiltInEncoder } from "./encoder-plan.js";
import type { EncoderPool } from "./encoder-pool.js";
import type { EngineApi } from "./engine.js";
import { createTrainOperation } from "./entry-drafts.js";
import {
  EMPTY_REFINEMENT,
  hasChanges,
  type Operation,
  type RefineOperation,
} from "./operations.js";
import type { ProjectData } from "./project-data.js";
import { createCategory, toWordsByLanguage } from "./seed-categories.js";
import { toSettings } from "./settings.js";

/** Other documents are an error. Another release or result is recorded in the last operation. */
export async function replayOnTable(
  engine: EngineApi,
  encoders: EncoderPool,
  recipe: Recipe,
  table: Table,
  signal: AbortSignal,
): Promise<{ analysis: Analysis; operations: Operation[] }> {
  const differences: string[] = [];
  let operations: Operation[] = [];
  let previous = { documentCount: 0, nextTopicId: 0 };
  const encoderName = findEncoderName(recipe);
  const analysis = await engine.replayRecipe(recipe, table, {
    signal,
    encoder: isBuiltInEncoder(encoderName)
      ? await encoders.getEncoder(encoderName, signal)
      : undefined,
    onDifference(message, kind) {
      if (kind === "input") throw new Error(message);
      differences.push(message);
    },
    async onAnalysis(result, index) {
      const { type, options = {} } = recipe.operations[index] as RecipeOperation;
      if (type === "train") {
        const corpus = await result.corpus();
        corpus.dispose();
        operations = [
          createTrainOperation(
            toSettings(options, encoderName !== undefined),
            corpus,
            result,
            await result.topics(),
          ),
        ];
      } else if (type === "refine") {
        operations.push(...toRefineOperations(options, previous, result));
      } else {
        operations.push({ type: "check-stability", starts: Number(options.starts) });
      }
      previous = {
        documentCount: result.documents,
        nextTopicId: result.summary.training.nextTopicId,
      };
    },
  });
  return { analysis, operations: [...operations, { type: "replay", differences }] };
}

/** The project's operation has one merge, so each further merge becomes another. */
function toRefineOperations(
  options: RefineOptions,
  { documentCount, nextTopicId }: { documentCount: number; nextTopicId: number },
  result: Analysis,
): Operation[] {
  const { removeWords = [], seedWords = [], merge: merges = [], refit = false, passes } = options;
  const { assign = [], split = [], addTopics = [] } = options;
  const corrections = assign.map(({ document, topic }) => ({
    document,
    topic: topic === null ? null : [topic].flat(),
  }));
  const seeds = seedWords.flatMap(({ topic: givenTopic, words }) => {
    const topic = givenTopic ?? nextTopicId++;
    return Object.entries(toWordsByLanguage(words)).flatMap(([language, list]) =>
      list.map((word) => ({ topic, word, language: language || undefined })),
    );
  });
  const common = {
    ...EMPTY_REFINEMENT,
    type: "refine" as const,
    topicCount: result.summary.topics,
  };
  const refinements: RefineOperation[] = [
    ...merges.slice(0, -1).map((merge) => ({ ...common, merge })),
    {
      ...common,
      removeWords: Object.values(removeWords).flat(),
      seeds,
      merge: merges.at(-1) ?? [],
      addedDocumentCount: result.documents - documentCount,
      refit: refit || passes !== undefined || seeds.length > 0,
      passes: passes ?? undefined,
      ...(split.length > 0 && { split: split.map(({ topic, into = 2 }) => ({ topic, into })) }),
      ...(addTopics.length > 0 && {
        addTopics: addTopics.map(({ documents = [] }) => ({ examples: [...documents] })),
      }),
    },
  ];
  if (corrections.length === 0) return refinements;
  const others = refinements.filter((operation) => operation.refit || hasChanges(operation));
  return [{ type: "correct", corrections }, ...others];
}

/** The recipe may be malformed, which the library reports afterwards. */
function findEncoderName({ operations }: Partial<Recipe>): string | undefined {
  return operations?.[0]?.encoding?.encoder;
}

export function findTrainOptions({ operations }: Recipe): TrainOptions {
  return operations.findLast(({ type }) => type === "train")?.options ?? {};
}

/** The preparation, seeds and settings with which the project would train as `recipe` did. */
export function getRecipeSetup(
  recipe: Recipe,
): Pick<ProjectData, "corpusOptions" | "stopLists" | "categories" | "settings"> {
  const { stopWords, ...corpusOptions }: CorpusOptions = recipe.operations[0]?.options ?? {};
  const hasStopLists = typeof stopWords === "object" && !Array.isArray(stopWords);
  const options = findTrainOptions(recipe);
  return {
    corpusOptions: hasStopLists ? corpusOptions : { ...corpusOptions, stopWords },
    stopLists: hasStopLists ? stopWords : {},
    categories: (options.seedWords ?? []).map((category) => ({
      ...createCategory(category),
      excludedMatches: toWordsByLanguage(category.exclude ?? []),
    })),
    settings: toSettings(options, findEncoderName(recipe) !== undefined),
  };
}
