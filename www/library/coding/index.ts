export * from "./accuracy.js";
export * from "./code-exports.js";
export * from "./crosstab.js";
export * from "./suggested-topics.js";
