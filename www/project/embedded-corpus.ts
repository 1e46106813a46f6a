// Builds a training's corpus with an encoder, and provisional topics while that takes its time.
import type {
  Corpus,
  CorpusOptions,
  Documents,
  Encoder,
  SeedCategory,
  Table,
  TopicDescription,
} from "polytopic";
import { selectEvenRows, type EncoderPlan } from "./encoder-plan.js";
import type { EncoderPool } from "./encoder-pool.js";
import { DEFAULT_RELEVANCE, type EngineApi } from "./engine.js";

export interface EmbeddingRequest {
  table: Table;
  options: CorpusOptions;
  plan: EncoderPlan;
  signal: AbortSignal;
  preview: TopicPreview | undefined;
}

export interface TopicPreview {
  /** The table's corpus without embeddings. */
  wordCorpus: Corpus;
  trainOptions: { topics: number; seedWords: SeedCategory[] };
  show(topics: TopicDescription[]): void;
}

const PREVIEW_PASSES = 20;
const PREVIEW_DOCUMENTS = 200;

/** The corpus does not depend on the preview, since a text's embedding depends on nothing else. */
export async function createEmbeddedCorpus(
  engine: EngineApi,
  encoders: EncoderPool,
  { table, options, plan, signal, preview }: EmbeddingRequest,
): Promise<Corpus> {
  const ended = new AbortController();
  const previewSignal = AbortSignal.any([signal, ended.signal]);
  // The training itself reports any failure that matters.
  const showPreview = (corpus: Corpus) =>
    trainPreview(engine, corpus, preview as TopicPreview, previewSignal).catch(() => undefined);

  const encodeDocuments = (documents: Documents, encoder: Encoder) =>
    encoders.trackEncoding(
      (report) =>
        engine.createCorpus(documents, {
          ...options,
          encoder,
          signal,
          onProgress: ({ encoding }) => encoding && report(encoding),
        }),
      documents !== table,
    );

  /** By words alone, the topics of mixed languages would be the languages. */
  async function encodePreviewSample(encoder: Encoder): Promise<void> {
    const documents = table.documents(selectEvenRows(table, PREVIEW_DOCUMENTS));
    const sample = await encodeDocuments(documents, encoder);
    void showPreview(sample).finally(() => sample.dispose());
  }

  try {
    if (preview && !plan.isMixed) void showPreview(preview.wordCorpus);
    const encoder = await encoders.getEncoder(plan.name, signal);
    if (preview && plan.isMixed && table.length >= 2 * PREVIEW_DOCUMENTS)
      await encodePreviewSample(encoder).catch(() => undefined);
    return await encodeDocuments(table, encoder);
  } finally {
    ended.abort();
  }
}

async function trainPreview(
  engine: EngineApi,
  corpus: Corpus,
  { trainOptions, show }: TopicPreview,
  signal: AbortSignal,
): Promise<void> {
  const options = { ...trainOptions, maxPasses: PREVIEW_PASSES, signal };
  const training = await engine.startTraining(corpus, options);
  const analysis = await training.result.finally(() => training.dispose());
  const topics = await analysis
    .topics({ relevance: DEFAULT_RELEVANCE })
    .finally(() => analysis.dispose());
  if (!signal.aborted) show(topics);
}
