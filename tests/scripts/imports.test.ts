import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { expect, onTestFinished, test } from "vitest";
// @ts-expect-error The script has no type declarations.
import { findViolations } from "../../scripts/imports/check.mjs";

const CORE = "crate/core/src";

const VALID_PROJECT = {
  [`${CORE}/lib.rs`]: "pub mod math; pub mod model;",
  [`${CORE}/math/mod.rs`]: "mod a; mod b; pub use a::A; pub use b::{B as Renamed, make_b};",
  [`${CORE}/math/a.rs`]: "pub struct A; #[cfg(test)] mod tests { use super::*; }",
  [`${CORE}/math/b.rs`]: "use super::A; pub struct B(A); pub fn make_b() {}",
  [`${CORE}/model/mod.rs`]: "use crate::math::{self, A}; pub struct Model(A, math::Renamed);",
  "www/library/index.ts": 'export * from "./analysis/a.js";',
  "www/library/engine/e.ts": "export type E = 1;",
  "www/library/analysis/a.ts": 'import type { E } from "../engine/e.js";',
  "www/project/p.ts": 'import "polytopic"; export const f = (document) => [document, indexedDB];',
  "www/views/V.svelte": '<script lang="ts">import "polytopic";</script><p>import "./V.svelte"</p>',
  "www/page/App.svelte": '<script>import "../project/p.js"; import "../views/V.svelte";</script>',
};

function checkProject(changes: Record<string, string>): Promise<string[]> {
  const root = fs.mkdtempSync(path.join(os.tmpdir(), "imports-"));
  onTestFinished(() => fs.rmSync(root, { recursive: true }));
  for (const [file, source] of Object.entries({ ...VALID_PROJECT, ...changes })) {
    fs.mkdirSync(path.dirname(path.join(root, file)), { recursive: true });
    fs.writeFileSync(path.join(root, file), source);
  }
  return findViolations(root);
}

test("accepts imports that go down, re-exports, and paths in comments and strings", async () => {
  const source = 'pub struct A; // crate::model::Model\nconst S: &str = "super::Renamed";';
  expect(await checkProject({ [`${CORE}/math/a.rs`]: source })).toEqual([]);
});

test.each([
  "use super::Renamed;",
  "use crate::{math::{make_b as other}};",
  "fn f(_: crate::math::Renamed) {}",
  "fn f() { assert!(super::make_b() == ()); }",
  "use crate::math; fn f() { math::make_b(); }",
  "use super::*; fn f(_: Renamed) {}",
  "mod inner { use super::super::b::B; }",
])("reports the Rust cycle that `%s` closes", async (source) => {
  expect(await checkProject({ [`${CORE}/math/a.rs`]: `pub struct A; ${source}` })).toEqual([
    `cycle: ${CORE}/math/a.rs -> ${CORE}/math/b.rs -> ${CORE}/math/a.rs`,
  ]);
});

test("reports a mod.rs that uses a child which uses it", async () => {
  const violations = await checkProject({
    [`${CORE}/model/mod.rs`]: "mod part; pub use part::Part; pub struct Model(Part);",
    [`${CORE}/model/part.rs`]: "pub struct Part; impl super::Model {}",
  });
  expect(violations).toEqual([expect.stringMatching(/^cycle: .*mod.rs -> .*part.rs -> /)]);
});

test.each([
  ["www/library/analysis/a.ts", 'import type { T } from "../index.js";', /cycle: .*a\.ts -> /],
  ["www/library/engine/e.ts", 'type T = typeof import("../analysis/a.js");', /cycle: /],
  ["www/views/V.svelte", '<script module>import "../page/App.svelte";</script>', /cycle: /],
  ["www/library/engine/up.ts", 'import type { T } from "../analysis/a.js";', /higher layer/],
  [`${CORE}/math/b.rs`, "pub struct B(crate::model::Model);", /b\.rs imports .*higher layer/],
  ["www/views/v.ts", 'import type { P } from "../project/p.js";', /views own no project/],
  ["www/page/main.ts", 'import "../library/engine/e.js";', /only the public API/],
  ["www/project/p.ts", "export const title = document.title;", /p\.ts uses DOM document/],
  ["www/library/unlisted/u.ts", "", /u\.ts is in no layer/],
])("reports %s with `%s`", async (file, source, expected) => {
  expect(await checkProject({ [file]: source })).toContainEqual(expect.stringMatching(expected));
});
