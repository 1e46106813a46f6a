// `polytopic code` against the library. `npm test` builds the command first.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { exportCodes } from "polytopic";
import { afterAll, expect, test } from "vitest";
import { trainAnswers } from "../library/planted-answers.js";

const COMMAND = path.resolve(process.env.CARGO_TARGET_DIR ?? "target", "debug/polytopic");
const directory = fs.mkdtempSync(path.join(os.tmpdir(), "polytopic-"));
afterAll(() => fs.rmSync(directory, { recursive: true }));

const run = (commandLine: string) =>
  execFileSync(COMMAND, commandLine.split(" "), {
    cwd: directory,
    encoding: "utf8",
    stdio: "pipe",
  });
const resolvePath = (name: string) => path.join(directory, name);

function writeTexts(name: string, documents: { text: string }[]): void {
  const lines = documents.map(({ text }, row) => `${row},${text}\n`);
  fs.writeFileSync(resolvePath(name), `id,text\n${lines.join("")}`);
}

test("the command line replays corrections, and codes a batch as the library does", async () => {
  const { analysis, answers, ids, writeAnswer } = await trainAnswers(false);
  const assign = [0, 4, 8, 12, 16, 20].map((document) => ({ document, topic: ids[1] }));
  const refined = await analysis.refine({ assign, split: [{ topic: ids[3] }] });
  await refined.setLabel(ids[1], "=Delivery");
  await refined.setTheme("Service", [ids[1], ids[2]]);
  writeTexts("answers.csv", answers);
  fs.writeFileSync(resolvePath("recipe.json"), JSON.stringify(await refined.getRecipe()));
  run("replay recipe.json answers.csv --output coded.model");
  expect(new Uint8Array(fs.readFileSync(resolvePath("coded.model")))).toEqual(await refined.save());

  const batch = [writeAnswer(0), writeAnswer(1, 2), writeAnswer(5), { text: "" }];
  writeTexts("batch.csv", batch);
  const codes = await refined.codeDocuments(batch);
  // The second run replaces a file of its own kind.
  for (let index = 0; index < 2; index++) {
    run("code coded.model batch.csv --output codes.csv");
    run("code coded.model batch.csv --json --output codes.jsonl");
  }
  const expected = Buffer.from(await (await exportCodes(codes, "csv")).arrayBuffer());
  expect(fs.readFileSync(resolvePath("codes.csv"), "utf8")).toBe(expected.toString());
  const lines = fs.readFileSync(resolvePath("codes.jsonl"), "utf8").trim().split("\n");
  expect(lines.map((line) => JSON.parse(line))).toEqual(
    codes.rows.map((row, index) => ({ id: `${index}`, ...row })),
  );
});
