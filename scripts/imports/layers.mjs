// The rules of the import check.

/**
 * For each source root, its directories from the lowest layer to the highest. A file may import
 * from its own layer and from earlier ones. `.` is the root's files that are not named elsewhere.
 */
export const LAYERS = {
  "crate/core/src": [
    "runtime",
    "math",
    "text",
    "table",
    "variables",
    "readers",
    "corpus",
    "priors",
    "model",
    "coding",
    "evaluation",
    "optimizers",
    "training",
    "query",
    "effects",
    "history",
    "storage",
    "export",
    ".",
  ],
  "crate/encoder/src": ["error.rs", "container.rs", "vectors.rs", "package", "network", "."],
  "crate/cli/src": ["terminal", "input", "output", "streaming", "commands", "."],
  "www/library": [
    "errors.ts",
    "engine",
    "table",
    "variables",
    "readers",
    "encoder",
    "corpus",
    "analysis",
    "training",
    "coding",
    "recipe",
    "worker",
    ".",
  ],
  www: ["library", "project", "components", "views", "page"],
};

/** Imports that the layer order alone would allow. */
export const FORBIDDEN_IMPORTS = [
  { from: /^www\/(views|components)\//, to: /^www\/project\//, reason: "views own no project" },
  {
    from: /^www\/(?!library\/)/,
    to: /^www\/library\/(?!index\.ts$)/,
    reason: 'only the public API, "polytopic", may be imported',
  },
];

/** Files that must run without a window. */
export const DOM_FREE_FILES = /^www\/project\//;
