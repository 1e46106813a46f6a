import type * as wasm from "../generated/polytopic.js";
import { Corpus } from "../corpus/corpus.js";
import { importLazy } from "../engine/assets.js";
import { asOptions } from "../engine/options.js";
import type { EncoderOption, RowLabels } from "../corpus/types.js";
import { checkOptionNames } from "../errors.js";
import type { DocumentInput } from "../table/documents.js";
import { collectPrevalence } from "../variables/index.js";

import { call } from "./call.js";
import {
  checkColumn,
  createOptionError,
  EFFECT_EXPORTS,
  omitUndefined,
  ROW_EXPORTS,
  SHARED_EXPORT_OPTIONS,
} from "./checks.js";
import type { Codes, LabelOptions, ReviewQueueOptions, SuggestedLabels } from "./code-types.js";
import { createEffectQuery, createSampleQuery, encodeAllVariables } from "./effect-queries.js";
import type {
  EffectOptions,
  Effects,
  PredictedShares,
  PredictionOptions,
  WordComparisonOptions,
} from "./effect-types.js";
import {
  type ExpansionOptions,
  type RefineOptions,
  splitOptions,
  type StabilityOptions,
} from "./job-options.js";
import { convertAddedTopics, convertAssignments } from "./refinement.js";
import type { RegisteredModel } from "./registration.js";
import { Model, openWithEncoder } from "./model.js";
import { exportRows } from "./row-exports.js";
import { TREND_OPTIONS } from "./trends.js";
import type {
  AnalysisExport,
  DocumentTopics,
  ExportOptions,
  FileBytes,
  FilterOptions,
  Matrix,
  ModelExport,
  SearchResult,
  SimilarOptions,
  TopicDocumentOptions,
  TopTopics,
  TrendOptions,
  Trends,
  WordOptions,
} from "./types.js";

/** A model with the corpus that it was trained on. A document is named by its row, from 0. */
export class Analysis extends Model {
  /** How many rows there are, empty ones included. */
  readonly documents: number;
  /** The id of each row, where one was given. */
  readonly ids: RowLabels["ids"];
  /** The metadata of each row, where any was given. */
  readonly meta: RowLabels["meta"];
  /** In the result of `refine`, the old rows whose top topic changed. It is not saved. */
  readonly reassignedDocuments: readonly wasm.Reassignment[];

  /** @internal */
  constructor(registered: RegisteredModel, rows: RowLabels & EncoderOption) {
    super(registered, rows.encoder);
    this.documents = registered.documents;
    this.ids = rows.ids;
    this.meta = rows.meta;
    this.reassignedDocuments = registered.reassignedDocuments ?? [];
  }

  /** A row of topic shares for each document given, in order, or for a range of them. */
  documentTopics(options: wasm.RowOptions = {}): Promise<DocumentTopics> {
    return call("documentTopics", [this.handle, options]);
  }

  /** The largest topic and the runner-up of each row, and how certain they are. */
  topTopics(options: wasm.RowOptions = {}): Promise<TopTopics> {
    return call("topTopics", [this.handle, options]);
  }

  /** Each row's topics and status, and the number of rows in each topic and theme. */
  getCodes(): Promise<Codes> {
    return call("getCodes", [this.handle]);
  }

  /** The uncorrected rows whose correction would teach most, best first. */
  async getReviewQueue(options: ReviewQueueOptions = {}): Promise<number[]> {
    checkOptionNames(options, ["count", "exclude"]);
    return call("getReviewQueue", [this.handle, options]);
  }

  /** Names for each topic, from the documents' own words. None is set until `setLabel` is called. */
  async suggestLabels(options: LabelOptions = {}): Promise<SuggestedLabels[]> {
    checkOptionNames(options, ["count", "texts"]);
    const { count = 3, texts } = options;
    if (!Number.isInteger(count) || count < 1) {
      throw createOptionError("count", `expected a whole number above 0, but got ${count}`);
    }
    const documents = texts && Array.from(texts);
    if (documents) checkColumn("texts", documents, this.documents);
    const [module, topics, topTopics] = await Promise.all([
      importLazy<typeof import("./labels.lazy.js")>("labels"),
      this.topics({ words: 30, relevance: 0.6 }),
      this.topTopics(),
    ]);
    return module.suggestLabels(
      topics,
      count,
      documents && { documents, topTopics: topTopics.top },
    );
  }

  /** Each topic's coherence, exclusivity and entropy, and a verdict in plain words. */
  diagnostics(options: wasm.DiagnosticOptions = {}): Promise<wasm.TopicDiagnostics[]> {
    return call("diagnostics", [this.handle, options]);
  }

  /**
   * The correlation of each pair of topics' shares across documents, in the order of `topics()`.
   * Shares sum to 1, so unrelated topics correlate slightly negatively.
   */
  getTopicCorrelations(): Promise<Matrix> {
    return call("topicCorrelations", [this.handle]);
  }

  /** A topic's top, typical or random documents. `score` is the topic's share. */
  topicDocuments(id: number, options: TopicDocumentOptions = {}): Promise<wasm.Found> {
    return call("topicDocuments", [this.handle, id, options]);
  }

  /** The top documents of every topic at once, in the order of `topics()`. */
  examples(options: FilterOptions = {}): Promise<wasm.Hit[][]> {
    return call("examples", [this.handle, options]);
  }

  /** The other documents whose topics are most like this one's. `score` is from 0 to 1. */
  similarDocuments(document: number, options: SimilarOptions = {}): Promise<wasm.Found> {
    return call("similarDocuments", [this.handle, document, options]);
  }

  /**
   * The documents that best fit a query's topics and words. With an aligned model, a query such as
   * `{ text, language: "en" }` also finds documents in the other languages.
   */
  search(query: DocumentInput, options: FilterOptions = {}): Promise<SearchResult> {
    return this.withEncodedDocuments(
      [query],
      {},
      (tokenized) => call("search", [this.handle, tokenized, options]),
      { needsEmbeddings: false },
    );
  }

  /** The documents that hold a word, alone or in a phrase. `score` is how often they do. */
  documentsWithWord(word: string, options: WordOptions = {}): Promise<wasm.Found> {
    return call("documentsWithWord", [this.handle, word, options]);
  }

  /** Every topic's mean share by group, by time or by both, with counts and intervals. */
  async trends(options: TrendOptions): Promise<Trends> {
    checkOptionNames(options, TREND_OPTIONS);
    return call("trends", [this.handle, options, await createSampleQuery(this, options)]);
  }

  /** How each term of a formula changes each topic's expected share, with intervals and p-values. */
  async estimateEffects(options: EffectOptions): Promise<Effects> {
    const query = await createEffectQuery(this, options);
    const { effects, sample, terms } = await call("estimateEffects", [this.handle, query]);
    return Object.assign(effects, { sample, terms });
  }

  /** Every topic's expected share at each of `covariates`, from the regression of `estimateEffects`. */
  async predictTopicShares(options: PredictionOptions): Promise<PredictedShares[]> {
    const query = await createEffectQuery(this, options, ["covariates"]);
    const records = encodeAllVariables("covariates", options.covariates);
    const { mean, low, high } = await call("predictTopicShares", [this.handle, query, records]);
    const topicCount = mean.length / records.rowCount;
    return Array.from({ length: records.rowCount }, (_, row) => {
      const getRow = (matrix: Float32Array) =>
        matrix.slice(row * topicCount, (row + 1) * topicCount);
      return { mean: getRow(mean), low: getRow(low), high: getRow(high) };
    });
  }

  /** For each group, the words of a topic that it uses more than the other groups do. */
  async compareTopicWords(id: number, options: WordComparisonOptions): Promise<wasm.GroupWords[]> {
    checkOptionNames(options, ["by", "words", "among"]);
    if (options.by === undefined) throw createOptionError("by", "expected a variable's name");
    const query = await createSampleQuery(this, options);
    return call("compareTopicWords", [this.handle, id, query, options.words ?? 10]);
  }

  /**
   * A new analysis after some changes, with the same topic ids and labels. This one stays. Rows that
   * a change does not concern keep their values, unless the topics are re-fitted.
   */
  async refine(options: RefineOptions = {}): Promise<Analysis> {
    const [jobOptions, { addDocuments, assign = [], addTopics = [], ...rest }] =
      splitOptions(options);
    const changes = {
      ...rest,
      assign: convertAssignments(assign),
      addTopics: await convertAddedTopics(addTopics, this.search.bind(this), !!this.encoder),
    };
    const ownCorpus = await this.corpus();
    let corpus = ownCorpus;
    try {
      if (addDocuments !== undefined) {
        corpus = await ownCorpus.withDocuments(addDocuments, { signal: jobOptions.signal });
      }
      const addedRows = { start: this.documents, end: corpus.summary.documents };
      const variables = await collectPrevalence(
        this.summary.prevalence?.formula,
        corpus.meta,
        addedRows,
      );
      const result = await call(
        "refine",
        [this.handle, corpus.handle, changes, variables],
        jobOptions,
      );
      return new Analysis(result, corpus);
    } finally {
      ownCorpus.dispose();
      corpus.dispose();
    }
  }

  /** The same topics, with their stability and each document's certainty against fresh runs. */
  async checkStability(options: StabilityOptions = {}): Promise<Analysis> {
    const [jobOptions, settings] = splitOptions(options);
    return new Analysis(await call("checkStability", [this.handle, settings], jobOptions), this);
  }

  /** The words that each seed category has learned, and how many fresh starts agree on each. */
  async expandDictionary(options: ExpansionOptions = {}): Promise<wasm.ExpandedCategory[]> {
    const [jobOptions, settings] = splitOptions(options);
    return call("expandDictionary", [this.handle, settings], jobOptions);
  }

  /** The corpus that the analysis was trained on, or was refined to. Dispose of it separately. */
  async corpus(): Promise<Corpus> {
    return new Corpus(await call("corpus", [this.handle]), this);
  }

  override async export(format: AnalysisExport, options: ExportOptions = {}): Promise<Blob> {
    const rowFormat = ROW_EXPORTS.find((name) => name === format);
    if (rowFormat) return exportRows(this, rowFormat, asOptions(options));
    if (format !== "trends-csv" && !EFFECT_EXPORTS.includes(format)) {
      return super.export(format as ModelExport, options);
    }
    const { signal, ...rest } = { ...asOptions(options), meta: undefined };
    const query =
      format === "trends-csv"
        ? await createSampleQuery(this, options)
        : await createEffectQuery(this, omitUndefined(options), [
            "topics",
            ...SHARED_EXPORT_OPTIONS,
          ]);
    return call("exportFile", [this.handle, format, rest, query], { signal });
  }

  /**
   * How this analysis was made, as JSON for `replayRecipe`. It holds the options, word lists and
   * labels, and checksums in place of the documents.
   */
  getRecipe(): Promise<wasm.Recipe> {
    return call("getRecipe", [this.handle]);
  }

  /**
   * A file for `loadAnalysis`. Unlike a model file, it holds every document's word counts. It holds
   * no ids, and no metadata but the variables of `prevalence`.
   */
  saveAnalysis(): Promise<Uint8Array<ArrayBuffer>> {
    return call("saveAnalysis", [this.handle]);
  }
}

/** Opens a file that `saveAnalysis` wrote. `ids` and `meta` give the documents theirs back. */
export function loadAnalysis(
  file: FileBytes,
  { ids = [], meta = [], encoder }: Partial<RowLabels> & EncoderOption = {},
): Promise<Analysis> {
  return openWithEncoder(
    { encoder },
    async () => new Analysis(await call("loadAnalysis", [file]), { ids, meta, encoder }),
  );
}
