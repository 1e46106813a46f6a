// `--encoder` against the library. `npm test` builds the command first.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { loadEncoder, loadModel } from "polytopic";
import { afterAll, expect, test } from "vitest";
import { TEXTS } from "../library/themes.js";
import { lacksWeights } from "../support/embeddings.js";
import { writeModelDirectory } from "../support/tiny-model.js";

const COMMAND = path.resolve(process.env.CARGO_TARGET_DIR ?? "target", "debug/polytopic");
const directory = await writeModelDirectory();
afterAll(() => fs.rmSync(directory, { recursive: true }));
fs.writeFileSync(path.join(directory, "texts.csv"), `text\n${TEXTS.join("\n")}\n`);

const runCommand = (commandLine: string) =>
  execFileSync(COMMAND, commandLine.split(" "), {
    cwd: directory,
    encoding: "utf8",
    stdio: "pipe",
  });
const readFile = (name: string) => fs.readFileSync(path.join(directory, name));

test("trains with a model from a directory, infers as the library does, and replays", async () => {
  runCommand("train texts.csv -k 3 -o a.model --encoder . --encoder-sample-size 9 --recipe a.json");
  const model = await loadModel(readFile("a.model"), { encoder: await loadEncoder({ directory }) });
  expect(model.summary.embeddings.predictedRows).toBeGreaterThan(0);
  const expected = (await model.infer(TEXTS)).values;
  const lines = runCommand("infer a.model texts.csv --encoder . --json").trim().split("\n");
  const shares = lines.flatMap((line) => JSON.parse(line).shares);
  expect(shares).toEqual([...expected].map((share) => expect.closeTo(share, 3)));

  runCommand("replay a.json texts.csv -o b.model --encoder .");
  expect(readFile("b.model")).toEqual(readFile("a.model"));
  expect(() => runCommand("infer a.model texts.csv")).toThrow(/name its directory with --encoder/);
});

test.skipIf(lacksWeights)("finds the built-in encoder that a model names", () => {
  fs.writeFileSync(path.join(directory, "few.csv"), `text\n${TEXTS.slice(0, 6).join("\n")}\n`);
  const summary = JSON.parse(runCommand("train few.csv -k 3 -o c.model --encoder english --json"));
  expect(summary.embeddings).toMatchObject({ encoder: "english", columns: 384 });
  expect(JSON.parse(runCommand("evaluate c.model few.csv --json")).documents).toBe(6);
  expect(() => runCommand("infer c.model few.csv --encoder .")).toThrow(
    /used the encoder english, but/,
  );
});

test.each([
  ["--encoder french", /expected english, multilingual or a directory/],
  ["--encoder english --encoder-weights .", /fetch-encoders\.js/],
  ["--encoder . --stream", /can't be streamed/],
])("train %s names the fault", (flags, message) => {
  expect(() => runCommand(`train texts.csv -o d.model ${flags}`)).toThrow(message);
});
