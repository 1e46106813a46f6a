// `effects` and `compare-words` against the library. `npm test` builds the command first.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { createCorpus, train } from "polytopic";
import { afterAll, expect, test } from "vitest";
import { generateSurvey } from "../support/survey.js";

const COMMAND = path.resolve(process.env.CARGO_TARGET_DIR ?? "target", "debug/polytopic");
const directory = fs.mkdtempSync(path.join(os.tmpdir(), "polytopic-"));
afterAll(() => fs.rmSync(directory, { recursive: true }));

const documents = generateSurvey(3).map(({ tokens, meta }) => ({
  text: tokens.map((token) => `zz${token}`).join(" "),
  meta,
}));
const lines = documents.map(({ text, meta }) =>
  [text, meta.treated, meta.region, meta.year].join(),
);
fs.writeFileSync(path.join(directory, "a.csv"), `text,treated,region,year\n${lines.join("\n")}\n`);
const analysis = await train(await createCorpus(documents, { phrases: false }), { topics: 3 });
fs.writeFileSync(path.join(directory, "a.model"), await analysis.save());

const runCommand = (commandLine: string) =>
  execFileSync(COMMAND, commandLine.split(" "), {
    cwd: directory,
    encoding: "utf8",
    stdio: "pipe",
  });
const EFFECTS =
  "effects a.model a.csv --formula treated+region --cluster year --reference region=south";
const OPTIONS = { formula: "treated + region", cluster: "year", references: { region: "south" } };

test("estimates the library's effects", async () => {
  const { effects, sample } = JSON.parse(runCommand(`${EFFECTS} --json`));
  const expected = await analysis.estimateEffects(OPTIONS);
  expect(sample).toEqual(expected.sample);
  expect(effects).toMatchObject(
    expected.map(({ topic, term, low, pValue }) => ({
      topic,
      term,
      low: expect.closeTo(low, 5),
      pValue: expect.closeTo(pValue, 4),
    })),
  );
});

test("predicts the library's shares", async () => {
  const [{ high }] = await analysis.predictTopicShares({
    ...OPTIONS,
    covariates: [{ treated: 1 }],
  });
  const line = JSON.parse(runCommand(`${EFFECTS} --at {"treated":1}`));
  expect(line.high).toEqual([...high].map((value) => expect.closeTo(value, 5)));
});

test("lists a group's own word", async () => {
  const { number } = (await analysis.topics()).find(({ words }) => words[0].word.startsWith("zzc"));
  const groups = runCommand(`compare-words a.model a.csv --topic ${number} --by region`).split(
    "\n",
  );
  expect(JSON.parse(groups[1]).words[0].word).toBe("zzcnorth");
});

test.each(["csv", "latex", "docx"])("replaces its own %s table, and never the input", (format) => {
  const command = `${EFFECTS} --export effects-${format} -o`;
  runCommand(`${command} table.${format}`);
  runCommand(`${command} table.${format}`);
  expect(() => runCommand(`${command} a.csv`)).toThrow(/a\.csv/);
});

test("names a misspelt column", () => {
  expect(() => runCommand("effects a.model a.csv --formula regoin")).toThrow(
    /did you mean `region`/,
  );
});
