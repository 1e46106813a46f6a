// The imports of TypeScript and Svelte files, including type imports and dynamic imports.
import globals from "globals";
import path from "node:path";
import { parse as parseSvelte } from "svelte/compiler";
import ts from "typescript";
import typescriptEslint from "typescript-eslint";

/** Maps each file of `sources` to the set of those that it imports. */
export function readTypeScriptImports(sources) {
  const resolve = (file, specifier) => {
    if (specifier === "polytopic") return "www/library/index.ts";
    if (!specifier.startsWith(".")) return undefined;
    const target = path.posix.join(path.posix.dirname(file), specifier.replace(/\?.*/, ""));
    const candidates = [target, target.replace(/\.js$/, ".ts"), `${target}.ts`];
    return [...candidates, `${target}/index.ts`].find((candidate) => sources.has(candidate));
  };
  const readImports = ([file, source]) => {
    const { importedFiles } = ts.preProcessFile(
      file.endsWith(".svelte") ? extractScripts(source) : source,
    );
    return [file, new Set(importedFiles.flatMap(({ fileName }) => resolve(file, fileName) ?? []))];
  };
  return new Map([...sources].map(readImports));
}

function extractScripts(component) {
  const { module, instance } = parseSvelte(component, { modern: true });
  const scripts = [module, instance].filter(Boolean);
  return scripts.map(({ content }) => component.slice(content.start, content.end)).join("\n");
}

/** Returns the global names in `source` that a window has and a worker does not. */
export function findDomGlobals(source) {
  const { scopeManager } = typescriptEslint.parser.parseForESLint(source, {
    sourceType: "module",
    range: true,
  });
  const names = new Set(scopeManager.globalScope.through.map(({ identifier }) => identifier.name));
  return [...names].filter((name) => name in globals.browser && !(name in globals.worker));
}
