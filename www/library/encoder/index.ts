export { Encoder } from "./encoder.js";
export { getEncoderDownloadSize, loadEncoder } from "./load-encoder.js";
export type * from "./types.js";
