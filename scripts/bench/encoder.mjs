// The encoders against onnxruntime-web with the quantized ONNX models, in one browser.
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { fail, root, run } from "../build/shell.mjs";
import { stateOfTheUnion } from "../samples/state-of-the-union.mjs";

const DIRECTORY = ".cache/bench/encoder";
const PACKAGES = ["onnxruntime-web@1.31.1", "@huggingface/tokenizers@0.3.0"];
const MODELS = {
  english: { repository: "all-MiniLM-L6-v2", maxTokens: 256 },
  multilingual: { repository: "paraphrase-multilingual-MiniLM-L12-v2", maxTokens: 128 },
};
/** The ways to call onnxruntime-web. A batch is padded to its longest text. */
const BATCHINGS = {
  "batches of 32": { batchSize: 32, isSorted: false },
  "sorted by length": { batchSize: 16, isSorted: true },
  "one by one": { batchSize: 1, isSorted: false },
};

async function downloadFile(repository, file, outputPath) {
  if (fs.existsSync(path.join(root, outputPath))) return;
  const url = `${process.env.HF_ENDPOINT || "https://huggingface.co"}/${repository}/resolve/main/${file}`;
  const response = await fetch(url);
  if (!response.ok) fail(`Could not download ${url}: the server answered ${response.status}.`);
  fs.writeFileSync(path.join(root, outputPath), Buffer.from(await response.arrayBuffer()));
}

async function setUpPeer(names) {
  if (!fs.existsSync(path.join(root, DIRECTORY, "node_modules")))
    run("npm", ["install", "--prefix", DIRECTORY, "--ignore-scripts", "--no-audit", ...PACKAGES]);
  for (const name of names) {
    const { repository } = MODELS[name];
    await downloadFile(
      `Xenova/${repository}`,
      "onnx/model_quantized.onnx",
      `${DIRECTORY}/${name}.onnx`,
    );
    await downloadFile(
      `sentence-transformers/${repository}`,
      "tokenizer.json",
      `${DIRECTORY}/${name}.json`,
    );
  }
}

/** The first set warms the code up. No text repeats, since the encoder would skip it. */
function selectTexts() {
  const speeches = stateOfTheUnion()
    .slice(-30)
    .map(({ text }) => text);
  const allSentences = new Set(speeches.flatMap((text) => text.split(/(?<=[.?!])\s+/)));
  const sentences = [...allSentences].filter(({ length }) => length > 30 && length < 140);
  return {
    "warm-up": sentences.slice(-32),
    "256 sentences": sentences.slice(0, 256),
    "16 long texts": speeches.slice(0, 16).map((text) => text.slice(0, 2000)),
  };
}

async function timePolytopic({ name, threads, textSets }) {
  const { configure, loadEncoder } = await import("/dist/index.js");
  await configure({ threads, warmUp: false });
  const encoder = await loadEncoder(name);
  const results = {};
  for (const [label, texts] of Object.entries(textSets)) {
    let tokens;
    const start = performance.now();
    await encoder.encodeTexts(texts, { onProgress: ({ totalTokens }) => (tokens = totalTokens) });
    results[label] = { tokens, milliseconds: performance.now() - start };
  }
  return results;
}

/** Neither its tokenizing nor its pooling is timed. */
async function timeOnnxRuntime({ name, threads, textSets, directory, maxTokens, batchings }) {
  const packages = `/${directory}/node_modules`;
  const ort = await import(`${packages}/onnxruntime-web/dist/ort.wasm.min.mjs`);
  const { Tokenizer } = await import(`${packages}/@huggingface/tokenizers/dist/tokenizers.mjs`);
  ort.env.wasm.numThreads = threads;
  const session = await ort.InferenceSession.create(`/${directory}/${name}.onnx`);
  const tokenizer = new Tokenizer(await (await fetch(`/${directory}/${name}.json`)).json(), {});
  const createInputs = (rows) => {
    const shape = [rows.length, Math.max(...rows.map((ids) => ids.length))];
    const createTensor = (getValue) => {
      const values = rows.flatMap((ids) =>
        Array.from({ length: shape[1] }, (_, index) => getValue(ids[index])),
      );
      return new ort.Tensor("int64", BigInt64Array.from(values, BigInt), shape);
    };
    return {
      input_ids: createTensor((id) => id ?? 0),
      attention_mask: createTensor((id) => id !== undefined),
      token_type_ids: createTensor(() => 0),
    };
  };
  const results = {};
  for (const [label, texts] of Object.entries(textSets)) {
    const rows = texts.map((text) => tokenizer.encode(text).ids.slice(0, maxTokens));
    results[label] = {};
    for (const [batching, { batchSize, isSorted }] of Object.entries(batchings)) {
      const ordered = isSorted ? rows.toSorted((a, b) => a.length - b.length) : rows;
      const batches = [];
      for (let start = 0; start < ordered.length; start += batchSize)
        batches.push(createInputs(ordered.slice(start, start + batchSize)));
      const start = performance.now();
      for (const inputs of batches) await session.run(inputs);
      results[label][batching] = performance.now() - start;
    }
  }
  return results;
}

/** Returns the columns of a table of tokens a second, with Polytopic's speed-up over each. */
export async function timeEncoders(browser, names = Object.keys(MODELS)) {
  await setUpPeer(names);
  const textSets = selectTexts();
  const columns = { Polytopic: {} };
  for (const name of names) {
    for (const threads of new Set([1, os.availableParallelism()])) {
      const settings = {
        name,
        threads,
        textSets,
        directory: DIRECTORY,
        batchings: BATCHINGS,
        ...MODELS[name],
      };
      const runInTab = (timer) => browser.inTab("/", (page) => page.evaluate(timer, settings));
      const [ours, peer] = [await runInTab(timePolytopic), await runInTab(timeOnnxRuntime)];
      for (const label of Object.keys(textSets).slice(1)) {
        const { tokens, milliseconds } = ours[label];
        const row = `${name}, ${label}, ${threads} thread${threads > 1 ? "s" : ""}`;
        columns.Polytopic[row] = Math.round((1000 * tokens) / milliseconds);
        for (const [batching, peerMilliseconds] of Object.entries(peer[label])) {
          const speedUp = (peerMilliseconds / milliseconds).toFixed(2);
          (columns[`onnxruntime-web, ${batching}`] ??= {})[row] =
            `${Math.round((1000 * tokens) / peerMilliseconds)} (${speedUp})`;
        }
      }
    }
  }
  return columns;
}
