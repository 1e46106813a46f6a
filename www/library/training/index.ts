export type {
  AddedSeeds,
  CountScore,
  PatternAudit,
  SeedAudit,
  SeedCategory,
  SeedFlag,
  SeedMatch,
  SeedOverlap,
  TrainProgress,
} from "../generated/polytopic.js";
export { auditSeeds, compareTopicCounts, memoryUse, startTraining, train } from "./train.js";
export { Training } from "./training.js";
export type { CompareOptions, TrainOptions } from "./types.js";
