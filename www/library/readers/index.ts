export type { DictionaryCategory, SeedFormat } from "../generated/polytopic.js";
export { previewEncodings, readDictionary, readTable, type Files } from "./read-table.js";
export type { Sample } from "./sample-list.js";
export { listSamples, loadSample, sampleFile } from "./samples.js";
export type { FileInput, ReadProgress, ReadTableOptions } from "./types.js";
