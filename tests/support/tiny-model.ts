// A small random BERT in the sentence-transformers layout, so that tests need no download.
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { THEMES } from "../library/themes.js";

export const HIDDEN_SIZE = 32;
export const MAX_TOKENS = 24;
const INTERMEDIATE_SIZE = 48;

const themes = THEMES.en.map((words) => words.split(" "));
/** Each theme also has a word that `themedText` never uses. */
export const SYNONYMS = ["yacht", "maize", "banjo"];
const VOCABULARY = ["[UNK]", "[CLS]", "[SEP]", ...themes.flat(), ...SYNONYMS];

type Tensor = { shape: number[]; values: number[] };

function createTensors(seed: number): Record<string, Tensor> {
  const random = () => (seed = (seed * 48271) % 2147483647) / 2147483647 - 0.5;
  const create = (scale: number, ...shape: number[]) => ({
    shape,
    values: Array.from({ length: shape.reduce((a, b) => a * b) }, () => scale * random()),
  });
  const words = create(1, VOCABULARY.length, HIDDEN_SIZE);
  // The words of a theme share a direction.
  themes.forEach((theme, index) => {
    for (const word of [...theme, SYNONYMS[index]])
      words.values[VOCABULARY.indexOf(word) * HIDDEN_SIZE + index] += 3;
  });
  const tensors: Record<string, Tensor> = {
    "embeddings.word_embeddings.weight": words,
    "embeddings.position_embeddings.weight": create(0.3, 32, HIDDEN_SIZE),
    "embeddings.token_type_embeddings.weight": create(0.3, 2, HIDDEN_SIZE),
  };
  const layer = "encoder.layer.0";
  for (const name of ["embeddings", `${layer}.attention.output`, `${layer}.output`]) {
    tensors[`${name}.LayerNorm.weight`] = {
      shape: [HIDDEN_SIZE],
      values: Array(HIDDEN_SIZE).fill(1),
    };
    tensors[`${name}.LayerNorm.bias`] = create(0.1, HIDDEN_SIZE);
  }
  const square = [HIDDEN_SIZE, HIDDEN_SIZE];
  for (const [name, shape] of Object.entries({
    "attention.self.query": square,
    "attention.self.key": square,
    "attention.self.value": square,
    "attention.output.dense": square,
    "intermediate.dense": [INTERMEDIATE_SIZE, HIDDEN_SIZE],
    "output.dense": [HIDDEN_SIZE, INTERMEDIATE_SIZE],
  })) {
    tensors[`${layer}.${name}.weight`] = create(0.3, ...shape);
    tensors[`${layer}.${name}.bias`] = create(0.1, shape[0]);
  }
  return tensors;
}

function serializeTensors(tensors: Record<string, Tensor>, dtype: "F32" | "BF16"): Buffer {
  const header: Record<string, object> = {};
  let offset = 0;
  const buffers = Object.entries(tensors).map(([name, { shape, values }]) => {
    const bytes = new Uint8Array(Float32Array.from(values).buffer);
    const data = dtype === "F32" ? bytes : bytes.filter((_, index) => index % 4 >= 2);
    header[name] = { dtype, shape, data_offsets: [offset, (offset += data.length)] };
    return data;
  });
  const json = Buffer.from(JSON.stringify(header));
  const length = new Uint8Array(BigUint64Array.of(BigInt(json.length)).buffer);
  return Buffer.concat([length, json, ...buffers]);
}

export const CONFIG = {
  model_type: "bert",
  hidden_act: "gelu",
  hidden_size: HIDDEN_SIZE,
  intermediate_size: INTERMEDIATE_SIZE,
  num_attention_heads: 2,
  num_hidden_layers: 1,
  max_position_embeddings: 32,
};

const TOKENIZER = {
  version: "1.0",
  added_tokens: [],
  normalizer: {
    type: "BertNormalizer",
    clean_text: true,
    handle_chinese_chars: true,
    strip_accents: null,
    lowercase: true,
  },
  pre_tokenizer: { type: "BertPreTokenizer" },
  post_processor: { type: "BertProcessing", cls: ["[CLS]", 1], sep: ["[SEP]", 2] },
  model: {
    type: "WordPiece",
    unk_token: "[UNK]",
    continuing_subword_prefix: "##",
    max_input_chars_per_word: 100,
    vocab: Object.fromEntries(VOCABULARY.map((token, id) => [token, id])),
  },
};

/** The model's files by their paths. An object stands for its JSON. */
export function createModelFiles({ seed = 1, dtype = "F32" as "F32" | "BF16" } = {}) {
  return {
    "config.json": CONFIG,
    "tokenizer.json": TOKENIZER,
    "sentence_bert_config.json": { max_seq_length: MAX_TOKENS },
    "1_Pooling/config.json": { pooling_mode_mean_tokens: true, pooling_mode_cls_token: false },
    "model.safetensors": serializeTensors(createTensors(seed), dtype),
  };
}

/** Leaves out the files whose content is undefined. */
export function toFileObjects(files: Record<string, unknown> = createModelFiles()): File[] {
  const serialize = (content: unknown) =>
    Buffer.isBuffer(content) || typeof content === "string" ? content : JSON.stringify(content);
  return Object.entries(files)
    .filter(([, content]) => content !== undefined)
    .map(([name, content]) => new File([serialize(content)], name));
}

/** Returns a new temporary directory with the model, which the caller removes. */
export async function writeModelDirectory(): Promise<string> {
  const directory = fs.mkdtempSync(path.join(os.tmpdir(), "polytopic model #"));
  fs.mkdirSync(path.join(directory, "1_Pooling"));
  for (const file of toFileObjects())
    fs.writeFileSync(path.join(directory, file.name), Buffer.from(await file.arrayBuffer()));
  return directory;
}
