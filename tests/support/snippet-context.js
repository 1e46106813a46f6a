// What the code in the docs may take for granted: the library's exports, and these few values.
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import * as polytopic from "polytopic";

const themes = [
  "The sailor trims the sail, and the keel holds.",
  "The farmer sows barley and rye.",
];
const texts = Array.from({ length: 60 }, (_, row) => themes[row % 2]);
const rows = texts.map((text, row) => `${row},Note,"${text}"`);
const file = new File([["respondent,title,answer", ...rows].join("\n")], "answers.csv");
const corpus = await polytopic.createCorpus(texts, { phrases: false });
const analysis = await polytopic.train(corpus, { topics: 4 });
const saved = await analysis.save();

Object.assign(globalThis, polytopic, {
  texts,
  file,
  files: [file],
  table: await polytopic.readTable(file),
  corpus,
  analysis,
  model: analysis,
  signal: new AbortController().signal,
  onProgress() {},
  fetch: async (url) => new Response(String(url).endsWith(".model") ? saved : file),
});

const scratch = fs.mkdtempSync(path.join(os.tmpdir(), "polytopic-"));
process.chdir(scratch);
process.on("exit", () => fs.rmSync(scratch, { recursive: true }));
