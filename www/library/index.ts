export { configure, type Configuration, type EngineInfo } from "./configure.js";
export { PolytopicError } from "./errors.js";
export * from "./analysis/index.js";
export * from "./corpus/index.js";
export * from "./encoder/index.js";
export * from "./readers/index.js";
export * from "./recipe/index.js";
export * from "./table/index.js";
export * from "./training/index.js";
