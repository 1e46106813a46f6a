import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { expect, test } from "vitest";

const IMPORT = /^import \{([^}]*)\} from ("[^"]+");$/gm;

const pages = [...fs.readdirSync("."), ...fs.readdirSync("docs").map((name) => `docs/${name}`)]
  .filter((name) => name.endsWith(".md"))
  .map((name) => {
    const blocks = fs.readFileSync(name, "utf8").matchAll(/^```js\r?\n(.*?)^```/gms);
    return { name, blocks: Array.from(blocks, ([, code = ""]) => code) };
  })
  .filter(({ blocks }) => blocks.length > 0);

/** One module, in which each block sees the names of those before it and may declare them again. */
function asModule(blocks: string[]): string {
  const imports = [...blocks.join("\n").matchAll(IMPORT)].flatMap(([, names = "", from]) =>
    (names.match(/\w+/g) ?? []).map((name) => `import { ${name} } from ${from};`),
  );
  const nested = blocks.map((code) => `{\n${code.replace(IMPORT, "")}`);
  const context = `import "./tests/support/snippet-context.js";`;
  return [context, ...new Set(imports), ...nested, "}".repeat(blocks.length)].join("\n");
}

test.each(pages)("the code in $name runs", ({ blocks }) => {
  const options = { input: asModule(blocks), encoding: "utf8", timeout: 100_000 } as const;
  const { status, stderr } = spawnSync(process.execPath, ["--input-type=module"], options);
  expect({ status, stderr }).toEqual({ status: 0, stderr: "" });
});
