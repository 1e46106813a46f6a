export type {
  CodedRow,
  CodeStatus,
  ColumnPart,
  ComparedWord,
  DesignColumn,
  DiagnosticOptions,
  Effect,
  EffectSample,
  ExpandedCategory,
  FindOptions,
  Found,
  GroupWords,
  HeldOut,
  Hit,
  JunkReason,
  LanguageShare,
  LearnedWord,
  MapPoint,
  ModelSummary,
  Period,
  RareWord,
  Reassignment,
  RowOptions,
  SeedCategorySummary,
  TokenTopic,
  TopicDescription,
  TopicDiagnostics,
  TopicMatch,
  TopicOptions,
  TopicSplit,
  TopicWord,
  TrainingRecord,
  Verdict,
} from "../generated/polytopic.js";
export { Analysis, loadAnalysis } from "./analysis.js";
export { countCodes } from "./code-counts.js";
export type * from "./code-types.js";
export { writeDictionary } from "./dictionary-writer.js";
export type { ExpansionOptions, RefineOptions, StabilityOptions } from "./job-options.js";
export { loadModel, Model } from "./model.js";
export type * from "./effect-types.js";
export type * from "./types.js";
