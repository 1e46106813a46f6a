import js from "@eslint/js";
import svelte from "eslint-plugin-svelte";
import { defineConfig, includeIgnoreFile } from "eslint/config";
import globals from "globals";
import path from "node:path";
import typescript from "typescript-eslint";

export default defineConfig(
  includeIgnoreFile(path.join(import.meta.dirname, ".gitignore")),
  js.configs.recommended,
  typescript.configs.recommended,
  svelte.configs.recommended,
  {
    languageOptions: { globals: { ...globals.browser, ...globals.node } },
    rules: { "@typescript-eslint/no-unused-vars": ["error", { argsIgnorePattern: "^_" }] },
  },
  {
    files: ["**/*.svelte", "**/*.svelte.ts"],
    languageOptions: { parserOptions: { parser: typescript.parser } },
  },
  {
    files: ["www/library/**/*.ts"],
    languageOptions: { parserOptions: { projectService: true } },
    rules: { "no-console": "error", "@typescript-eslint/no-floating-promises": "error" },
  },
  { files: ["www/library/fetch-encoders.ts"], rules: { "no-console": "off" } },
  {
    files: ["www/{project,components,views,page}/**"],
    rules: {
      "no-restricted-imports": [
        "error",
        { patterns: [{ group: ["**/library/**"], message: "The page uses the public API only." }] },
      ],
    },
  },
);
