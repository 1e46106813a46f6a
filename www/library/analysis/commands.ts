import type { Task } from "../engine/task.js";
import { PolytopicError } from "../errors.js";
import * as wasm from "../generated/polytopic.js";
import type { EncodedVariables } from "../variables/encode.js";
import { prepareText } from "../corpus/segmenter-dictionaries.js";
import { registerCorpus } from "../corpus/registration.js";
import { toRowIndices } from "./checks.js";
import type { EffectQuery, SampleQuery } from "./effect-queries.js";
import { registerModel } from "./registration.js";
import { openWriter, type RowBatch, type RowWriter, type RowWriterOptions } from "./row-writers.js";
import { computeTrends } from "./trends.js";
import type {
  DocumentTopics,
  FileBytes,
  FilterOptions,
  Inference,
  Matrix,
  SearchResult,
  SimilarOptions,
  TokenTopicOptions,
  TopicDocumentOptions,
  TopTopics,
  TrendOptions,
  WordOptions,
} from "./types.js";

export * from "./coding-commands.js";
export { writeTable } from "./table-writer.js";
export { exportFile } from "./exports.js";
export { checkStability, expandDictionary, refine } from "./jobs.js";

export async function openRowWriter(task: Task, model: wasm.Model, options: RowWriterOptions) {
  return task.registerHandle(await openWriter(model, options));
}

export function passageSpans(task: Task, model: wasm.Model) {
  return task.transfer(model.passageSpans());
}

export function scanRows(_task: Task, writer: RowWriter, model: wasm.Model, batch: RowBatch) {
  writer.scan(model, batch);
}

export function writeRows(_task: Task, writer: RowWriter, model: wasm.Model, batch: RowBatch) {
  writer.write(model, batch);
}

export function finishRows(_task: Task, writer: RowWriter) {
  return writer.finish();
}

export function topics(_task: Task, model: wasm.Model, options: wasm.TopicOptions) {
  return model.topics(options);
}

export function matchTopics(_task: Task, model: wasm.Model, other: wasm.Model) {
  return model.matchTopics(other);
}

export function setLabel(_task: Task, model: wasm.Model, id: number, label: string | null) {
  model.setLabel(id, label);
}

export function vocabulary(_task: Task, model: wasm.Model, language: string | undefined) {
  return model.vocabulary(language);
}

export function topicWords(task: Task, model: wasm.Model, language: string | undefined): Matrix {
  const [values, rows] = [model.topicWords(language), model.summary().topics];
  return { values: task.transfer(values), rows, columns: values.length / rows };
}

export function topicMap(_task: Task, model: wasm.Model, language: string | undefined) {
  return model.topicMap(language);
}

export function save(task: Task, model: wasm.Model, options: wasm.RedactionOptions) {
  return task.transfer(model.save(options) as Uint8Array<ArrayBuffer>);
}

export function saveAnalysis(task: Task, model: wasm.Model) {
  return task.transfer(model.saveAnalysis() as Uint8Array<ArrayBuffer>);
}

export function getRecipe(_task: Task, model: wasm.Model) {
  return JSON.parse(model.writeRecipe()) as wasm.Recipe;
}

async function readBytes(file: FileBytes): Promise<Uint8Array> {
  if (file instanceof Uint8Array) return file;
  if (file instanceof ArrayBuffer) return new Uint8Array(file);
  if (file instanceof Blob) return new Uint8Array(await file.arrayBuffer());
  throw new PolytopicError("invalid-input", "expected a file as a Uint8Array, ArrayBuffer or Blob");
}

export async function loadModel(task: Task, file: FileBytes) {
  return registerModel(task, wasm.Model.load(await readBytes(file)));
}

export async function loadAnalysis(task: Task, file: FileBytes) {
  return registerModel(task, wasm.Model.loadAnalysis(await readBytes(file)));
}

export function corpus(task: Task, model: wasm.Model) {
  return registerCorpus(task, model.corpus());
}

export function openDraft(task: Task, model: wasm.Model) {
  return task.registerHandle(model.createTokenizedCorpus());
}

export function infer(
  task: Task,
  model: wasm.Model,
  tokenized: wasm.TokenizedCorpus,
  passages: boolean,
  variables: EncodedVariables | undefined,
): Inference {
  const result = model.infer(tokenized, passages, variables) as {
    shares: DocumentTopics;
    unknown: Uint32Array;
    meanPriorCount: number | undefined;
  };
  task.transfer(result.shares.values);
  return {
    ...result.shares,
    unknownWords: result.unknown.reduce((sum, count) => sum + count, 0),
    unknownWordsByDocument: task.transfer(result.unknown),
    ...(variables && { documentsWithMeanPrior: result.meanPriorCount }),
  };
}

export function heldOut(
  _task: Task,
  model: wasm.Model,
  tokenized: wasm.TokenizedCorpus,
  variables: EncodedVariables | undefined,
) {
  return model.heldOut(tokenized, variables);
}

export function topicCorrelations(task: Task, model: wasm.Model): Matrix {
  const values = task.transfer(model.topicCorrelations());
  const topicCount = Math.sqrt(values.length);
  return { values, rows: topicCount, columns: topicCount };
}

export async function tokenTopics(
  _task: Task,
  model: wasm.Model,
  text: string,
  { language, shares }: TokenTopicOptions,
) {
  return model.tokenTopics(await prepareText(text), language, shares);
}

export function documentTopics(task: Task, model: wasm.Model, options: wasm.RowOptions) {
  const shares = model.documentTopics(options) as DocumentTopics;
  task.transfer(shares.values);
  return shares;
}

export function topTopics(_task: Task, model: wasm.Model, options: wasm.RowOptions) {
  return model.topTopics(options) as TopTopics;
}

export function diagnostics(_task: Task, model: wasm.Model, options: wasm.DiagnosticOptions) {
  return model.diagnostics(options);
}

export function rarestWords(_task: Task, model: wasm.Model, count: number) {
  return model.rarestWords(count);
}

export function trends(_task: Task, model: wasm.Model, options: TrendOptions, sample: SampleQuery) {
  return computeTrends(model, options, sample);
}

export function estimateEffects(_task: Task, model: wasm.Model, query: EffectQuery) {
  return model.estimateEffects(query);
}

export function predictTopicShares(
  _task: Task,
  model: wasm.Model,
  query: EffectQuery,
  records: EncodedVariables,
) {
  return model.predictTopicShares(query, records);
}

export function compareTopicWords(
  _task: Task,
  model: wasm.Model,
  id: number,
  query: SampleQuery,
  words: number,
) {
  return model.compareTopicWords(id, query, query.by ?? "", words);
}

function splitFilterOptions(model: wasm.Model, { among, ...options }: FilterOptions) {
  return [options, toRowIndices("among", among, model.documents())] as const;
}

export function topicDocuments(
  _task: Task,
  model: wasm.Model,
  id: number,
  { order = "top", randomSeed = 1, ...options }: TopicDocumentOptions,
) {
  return model.topicDocuments(id, order, randomSeed, ...splitFilterOptions(model, options));
}

export function examples(_task: Task, model: wasm.Model, options: FilterOptions) {
  return model.examples(...splitFilterOptions(model, options));
}

export function similarDocuments(
  _task: Task,
  model: wasm.Model,
  document: number,
  { passage, ...options }: SimilarOptions,
) {
  return model.similarDocuments(document, passage, ...splitFilterOptions(model, options));
}

export function search(
  _task: Task,
  model: wasm.Model,
  query: wasm.TokenizedCorpus,
  options: FilterOptions,
) {
  return model.search(query, ...splitFilterOptions(model, options)) as SearchResult;
}

export function documentsWithWord(
  _task: Task,
  model: wasm.Model,
  word: string,
  { topic, ...options }: WordOptions,
) {
  return model.documentsWithWord(word, topic, ...splitFilterOptions(model, options));
}
