// Polytopic in a tab against native tools, on the same tokens and cores. peers.py scores them all.
import fs from "node:fs";
import path from "node:path";
import { root, run } from "../build/shell.mjs";
import { CACHE } from "./inputs.mjs";

const RUNS = [
  ...[3, 6, 12, 25, 1000].map((maxPasses) => ({ method: "collapsed", maxPasses })),
  ...[1, 5, 1000].map((maxPasses) => ({ method: "mean-field", maxPasses })),
];

async function inPage([folder, runs]) {
  const { configure, createCorpus, train } = await import("/dist/index.js");
  const read = async (name) => (await fetch(`/${folder}/${name}`)).json();
  const { topics, training, texts, unseen, halves } = await read("split.json");
  const asDocuments = (lists) => lists.map((tokens) => ({ tokens }));
  const encoded = ({ values }) => new Uint8Array(values.buffer).toBase64();
  const timed = async (work) => {
    const start = performance.now();
    return [await work(), (performance.now() - start) / 1000];
  };
  await configure();
  const [, tokenising] = await timed(() => createCorpus(texts));
  const results = [];
  for (const options of runs) {
    const trainOnTokens = async () =>
      train(await createCorpus(asDocuments(training)), { topics, ...options });
    const [model, seconds] = await timed(trainOnTokens);
    const [, inference] = await timed(() => model.infer(asDocuments(unseen)));
    results.push({
      method: options.method,
      seconds,
      inference,
      words: await model.vocabulary(),
      topics: encoded(await model.topicWords()),
      mixes: encoded(await model.infer(asDocuments(halves))),
    });
  }
  return JSON.stringify({ tokenising, runs: results });
}

export async function racePeers({ large }, browser) {
  const programs = path.join(CACHE, "python", process.platform === "win32" ? "Scripts" : "bin");
  const python = process.env.PYTHON ?? path.join(programs, "python");
  if (!process.env.PYTHON) {
    run("python3", ["-m", "venv", path.join(CACHE, "python")]);
    run(python, ["-m", "pip", "install", "--quiet", "-r", "scripts/bench/requirements.txt"]);
  }
  run(python, ["scripts/bench/peers.py", "split", large]);
  const ours = await browser.inTab("/", (page) => page.evaluate(inPage, [large, RUNS]));
  fs.writeFileSync(path.join(root, large, "polytopic.json"), ours);
  run(python, ["scripts/bench/peers.py", "race", large, "docs/images/perplexity.svg"]);
}
