// What the result of each job adds to the history, apart from the analysis itself.
import type { Analysis, Corpus, TopicDescription } from "polytopic";
import { compactCorrections } from "./corrections.js";
import { getCurrentEntry, type HistoryEntry } from "./history.js";
import { createId } from "./id.js";
import { findCategoryKey, NO_EDITS, type InheritedEdits } from "./inherited-edits.js";
import { resolveLabel, type TopicIdentity } from "./labels.js";
import type { LoadedModel } from "./loaded-model.js";
import {
  EMPTY_REFINEMENT,
  getTrainingOutcome,
  type Refinement,
  type TrainOperation,
} from "./operations.js";
import type { ProjectData } from "./project-data.js";
import { RELEASE } from "./release.js";
import { hasPatterns } from "./seed-categories.js";
import type { TrainingSettings } from "./settings.js";
import type { TableVersion } from "./table-version.js";
import { traceById, traceBySimilarity, type TopicLineage } from "./topic-lineage.js";

/** The number of passes by which `Training.resume` continues a finished training. */
const CONTINUATION_PASSES = 50;

export type EntryDraft = Pick<HistoryEntry, "operations" | "tableVersion" | "edits"> &
  Partial<Pick<HistoryEntry, "reassignedDocuments" | "heldOutScore" | "expansion">> & {
    lineage?: TopicLineage;
    /** How many of the current entry's corrections the new analysis already has. */
    appliedCorrectionCount?: number;
  };

/** The analysis that a job starts from. */
export interface BaseAnalysis {
  entry: HistoryEntry;
  analysis: Analysis;
  tableVersion: TableVersion;
  /** How many of the entry's corrections `analysis` has. The entry's operations list them. */
  appliedCorrectionCount: number;
}

export function createBase(
  entry: HistoryEntry | undefined,
  loadedModel: LoadedModel | undefined,
): BaseAnalysis | undefined {
  if (!entry?.tableVersion || !loadedModel?.analysis) return undefined;
  const corrections = compactCorrections(loadedModel.corrections);
  const applied = corrections.length > 0 ? [{ type: "correct" as const, corrections }] : [];
  return {
    entry: { ...entry, operations: [...entry.operations, ...applied] },
    analysis: loadedModel.analysis,
    tableVersion: entry.tableVersion,
    appliedCorrectionCount: loadedModel.corrections.length,
  };
}

/** `data` is the project's data at the start of the training. */
export function draftTraining(
  data: ProjectData,
  corpus: Corpus,
  result: Analysis,
  topics: TopicDescription[],
): EntryDraft {
  const categoryKeys = data.categories.filter(hasPatterns).map(({ key }) => key);
  return {
    operations: [{ ...createTrainOperation(data.settings, corpus, result, topics), categoryKeys }],
    tableVersion: data.tableVersion,
    edits: getCurrentEntry(data.history)?.edits ?? NO_EDITS,
  };
}

export function createTrainOperation(
  settings: TrainingSettings,
  corpus: Corpus,
  result: Analysis,
  topics: TopicDescription[],
): TrainOperation {
  const seededTopics = topics.filter(({ seeds }) => seeds.length > 0);
  return {
    type: "train",
    release: RELEASE,
    settings,
    corpusSummary: corpus.summary,
    corpusSettings: corpus.settings,
    seededTopics: seededTopics.map(({ label, seeds }) => ({ label, wordCount: seeds.length })),
    unsupportedCategories: result.summary.seedCategories.flatMap(({ label, supported }, index) =>
      supported ? [] : (label ?? `Category ${index + 1}`),
    ),
    outcome: getTrainingOutcome(result.summary),
  };
}

/** After a stop, `Training.resume` continues the interrupted fit. After the end, it refines. */
export async function draftContinuation(
  data: ProjectData,
  base: BaseAnalysis,
  result: Analysis,
): Promise<EntryDraft> {
  const { topics, operations, edits, tableVersion } = base.entry;
  const { refinements } = result.summary.training;
  if (refinements === 0) {
    return {
      operations: [...operations, { type: "resume", outcome: getTrainingOutcome(result.summary) }],
      tableVersion,
      edits,
      lineage: await traceBySimilarity(topics, base.analysis, result),
    };
  }
  const refinement = { ...EMPTY_REFINEMENT, refit: true, passes: CONTINUATION_PASSES };
  const draft = draftRefinement(data, base, refinement, result);
  // A refinement that was stopped and continued is still one operation.
  const isRecorded = refinements === base.analysis.summary.training.refinements;
  return isRecorded ? { ...draft, operations } : draft;
}

export function draftRefinement(
  data: ProjectData,
  { entry, appliedCorrectionCount }: BaseAnalysis,
  refinement: Refinement,
  result: Analysis,
): EntryDraft {
  const lineage = traceById(entry.topics, refinement.merge);
  return {
    operations: [
      ...entry.operations,
      { type: "refine", ...refinement, topicCount: result.summary.topics },
    ],
    tableVersion: entry.tableVersion,
    edits: {
      removedWords: [...entry.edits.removedWords, ...refinement.removeWords],
      seeds: [...entry.edits.seeds, ...getInheritedSeeds(data, refinement, lineage)],
    },
    reassignedDocuments: result.reassignedDocuments,
    lineage,
    appliedCorrectionCount,
  };
}

export function draftStabilityCheck(base: BaseAnalysis, starts: number): EntryDraft {
  const { entry, appliedCorrectionCount } = base;
  const { operations, tableVersion, edits, heldOutScore, expansion, topics } = entry;
  return {
    operations: [...operations, { type: "check-stability", starts }],
    tableVersion,
    edits,
    heldOutScore,
    expansion,
    lineage: traceById(topics),
    appliedCorrectionCount,
  };
}

/** A theme changes no result, so the entry shares its bytes and corrections with `entry`. */
export function createThemeEntry(entry: HistoryEntry, ids: number[], name: string): HistoryEntry {
  const theme = name.trim() || undefined;
  return {
    ...entry,
    id: createId(),
    previousId: entry.id,
    createdAt: Date.now(),
    operations: [...entry.operations, { type: "group", topics: ids, isRemoval: !theme }],
    topics: entry.topics.map((topic) => (ids.includes(topic.id) ? { ...topic, theme } : topic)),
    reassignedDocuments: [],
  };
}

function getInheritedSeeds(
  { categories, labels }: ProjectData,
  { seeds, merge }: Refinement,
  lineage: TopicLineage,
): InheritedEdits["seeds"] {
  return seeds.flatMap(({ topic: id, word, language = "" }) => {
    const topic = (lineage.get(id) ?? lineage.get(merge[0] ?? id)) as TopicIdentity;
    const categoryKey = findCategoryKey(categories, topic.initialLabel) ?? topic.key;
    const patterns = categories.find(({ key }) => key === categoryKey)?.patterns[language];
    // Undo must not remove a word that the user had already typed into the category.
    if (patterns?.includes(word)) return [];
    return { categoryKey, label: resolveLabel(topic, labels) || word, language, word };
  });
}
