import path from "node:path";
import { defineConfig } from "vitest/config";

export default defineConfig({
  resolve: { alias: { polytopic: path.join(import.meta.dirname, "dist/index.js") } },
  test: {
    include: ["tests/**/*.test.ts"],
    testTimeout: 120_000,
    hookTimeout: 120_000,
    fileParallelism: false,
    // Node loads the built library as it is.
    server: { deps: { external: [/\/dist\//] } },
  },
});
