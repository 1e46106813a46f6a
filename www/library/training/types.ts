import type { JobOptions } from "../analysis/job-options.js";
import type * as wasm from "../generated/polytopic.js";

export interface TrainOptions extends wasm.TrainOptions, JobOptions {}

export interface CompareOptions extends wasm.TopicCounts, Omit<TrainOptions, "topics" | "starts"> {}
