import type { Analysis, Model, TopicDescription } from "polytopic";
import { compactCorrections } from "./corrections.js";
import { DEFAULT_RELEVANCE, type EngineApi } from "./engine.js";
import { yieldToEventLoop } from "./event-loop.js";
import type { HistoryEntry } from "./history.js";
import { resolveLabel, type Labels, type TopicIdentity } from "./labels.js";
import type { Correction } from "./operations.js";

const BLOB_CHUNK_BYTES = 4 << 20;

/** A reference-counted engine handle, so that an export survives the end of a training. */
export class LoadedModel {
  #referenceCount = 1;
  #uncorrected: LoadedModel | undefined;
  #corrections: readonly Correction[] = [];
  #writtenThemes: (string | undefined)[] | undefined;

  private constructor(
    readonly model: Model,
    /** The same object as `model`, unless that came from a model file. */
    readonly analysis: Analysis | undefined,
    readonly topics: TopicDescription[],
  ) {}

  /** Takes ownership of `model`, even on failure. */
  static async create(model: Model, analysis: Analysis | undefined): Promise<LoadedModel> {
    try {
      return new LoadedModel(model, analysis, await model.topics({ relevance: DEFAULT_RELEVANCE }));
    } catch (error) {
      model.dispose();
      throw error;
    }
  }

  static async load(
    engine: EngineApi,
    { bytes, tableVersion }: Pick<HistoryEntry, "bytes" | "tableVersion">,
  ): Promise<LoadedModel> {
    const analysis = tableVersion && (await engine.loadAnalysis(bytes));
    return LoadedModel.create(analysis ?? (await engine.loadModel(bytes)), analysis);
  }

  /** The model of the entry's bytes. It stays valid for as long as this one does. */
  get uncorrected(): LoadedModel {
    return this.#uncorrected ?? this;
  }

  /** The prefix of the entry's corrections that this model has learned. */
  get corrections(): readonly Correction[] {
    return this.#corrections;
  }

  /** Starts from the uncorrected model, so that a recipe has one operation for all `corrections`. */
  async withCorrections(corrections: readonly Correction[]): Promise<LoadedModel> {
    const uncorrected = this.uncorrected.retain();
    try {
      const assign = compactCorrections(corrections);
      const analysis = await (uncorrected.analysis as Analysis).refine({ assign });
      const result = await LoadedModel.create(analysis, analysis);
      result.#uncorrected = uncorrected.retain();
      result.#corrections = corrections;
      return result;
    } finally {
      uncorrected.release();
    }
  }

  async writeLabels(topics: TopicIdentity[], labels: Labels): Promise<void> {
    await Promise.all(
      topics.map((topic) => this.model.setLabel(topic.id, resolveLabel(topic, labels))),
    );
  }

  /** Also removes the model's themes that `topics` no longer have. */
  async writeThemes(topics: TopicIdentity[]): Promise<void> {
    const previous = this.#writtenThemes ?? this.topics.map(({ theme }) => theme);
    this.#writtenThemes = topics.map(({ theme }) => theme);
    const names = [...new Set([...previous, ...this.#writtenThemes])];
    const getIds = (name: string) =>
      topics.filter(({ theme }) => theme === name).map(({ id }) => id);
    await Promise.all(names.map((name) => name && this.model.setTheme(name, getIds(name))));
  }

  retain(): this {
    this.#referenceCount++;
    return this;
  }

  release(): void {
    if (--this.#referenceCount > 0) return;
    this.model.dispose();
    this.#uncorrected?.release();
  }
}

/** Copies in chunks, since one large `Blob` constructor call blocks the main thread. */
export async function copyToBlob(bytes: Uint8Array<ArrayBuffer>): Promise<Blob> {
  const chunks: Blob[] = [];
  for (let start = 0; start < bytes.length; start += BLOB_CHUNK_BYTES) {
    if (start > 0) await yieldToEventLoop();
    chunks.push(new Blob([bytes.subarray(start, start + BLOB_CHUNK_BYTES)]));
  }
  return new Blob(chunks);
}
