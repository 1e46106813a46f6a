// An engine whose topics have a known identity: each is about a set of unique subjects.
import { PolytopicError, type Table } from "polytopic";
import type { EngineApi } from "../../www/project/engine.js";
import type { Scheduler } from "./scheduler.js";

export interface FakeAnalysisData {
  texts: string[];
  topics: { id: number; subjects: string[]; label?: string }[];
  nextTopicId: number;
  refinements: number;
  /** The subjects of the topics that each corrected row has. */
  assigned?: Record<number, string[]>;
}

interface FakeRefinement {
  merge?: number[][];
  assign?: { document: number; topic: number[] | null }[];
  addDocuments?: Iterable<{ text: string }>;
  signal?: AbortSignal;
}

interface FakeCorpusOptions {
  signal: AbortSignal;
  encoder?: { cachedTexts: string[] };
}

let subjectCount = 0;
const createTopic = (id: number) => ({ id, subjects: [`subject-${subjectCount++}`] });

export const getTexts = (table: Table) => table.column("text") as string[];

export class FakeEngine {
  /** The handles that have been neither disposed nor invalidated by a crash. */
  readonly liveHandles = new Set<object>();
  /** The options of each call of `createCorpus`, `startTraining` and `compareTopicCounts`. */
  readonly calls: Record<string, unknown>[] = [];
  /** Every text that an encoder had to encode. */
  readonly encodedTexts: string[] = [];
  readonly #disposedHandles = new WeakSet<object>();

  constructor(private readonly scheduler: Scheduler) {}

  readonly api = {
    createCorpus: (table: Table, { signal, encoder, ...options }: FakeCorpusOptions) => {
      this.calls.push(options);
      const create = () => this.#createCorpus(table, encoder);
      return this.scheduler.schedule("createCorpus", create, signal);
    },
    loadEncoder: (name: string, { signal }: { signal: AbortSignal }) =>
      this.scheduler.schedule("loadEncoder", () => this.#createEncoder(name), signal),
    startTraining: (corpus: { texts: string[] }, options: { topics: number }) => {
      this.calls.push(options);
      return this.#call(corpus, "startTraining", () =>
        this.#createTraining(corpus.texts, options.topics),
      );
    },
    compareTopicCounts: (
      corpus: object,
      { counts, signal }: { counts: number[]; signal: AbortSignal },
    ) => this.#call(corpus, "compare", () => counts.map((topics) => ({ topics })), signal),
    loadAnalysis: async (bytes: Blob) => {
      const data = JSON.parse(await bytes.text());
      return this.scheduler.schedule("loadAnalysis", () => this.#createAnalysis(data));
    },
  } as unknown as EngineApi;

  crash(): void {
    this.liveHandles.clear();
    const engineCalls = this.scheduler.pending.filter(({ name }) => !name.startsWith("store"));
    this.scheduler.pending = this.scheduler.pending.filter((call) => !engineCalls.includes(call));
    for (const { reject } of engineCalls) reject(new PolytopicError("engine-crashed", "crashed"));
  }

  async #call<T>(handle: object, name: string, compute: () => T, signal?: AbortSignal) {
    if (this.#disposedHandles.has(handle)) throw new PolytopicError("disposed", name);
    if (!this.liveHandles.has(handle)) throw new PolytopicError("engine-restarted", name);
    return this.scheduler.schedule(name, compute, signal);
  }

  #register<T extends object>(methods: T, onDispose?: () => void) {
    const handle = Object.assign(methods, {
      dispose: () => {
        this.liveHandles.delete(handle);
        this.#disposedHandles.add(handle);
        onDispose?.();
      },
    });
    this.liveHandles.add(handle);
    return handle;
  }

  #createEncoder(name: string) {
    const cachedTexts: string[] = [];
    const encoder: object = this.#register({
      summary: { name },
      cachedTexts,
      encodeTexts: () => this.#call(encoder, "encodeTexts", () => undefined),
      saveCache: async () => new TextEncoder().encode(JSON.stringify(cachedTexts)),
      loadCache: async (bytes: Uint8Array) =>
        cachedTexts.push(...JSON.parse(new TextDecoder().decode(bytes))),
    });
    return encoder;
  }

  #createCorpus(table: Table, encoder: FakeCorpusOptions["encoder"]) {
    const newTexts = getTexts(table).filter(
      (text) => encoder?.cachedTexts.includes(text) === false,
    );
    encoder?.cachedTexts.push(...newTexts);
    this.encodedTexts.push(...newTexts);
    const corpus: object = this.#register({
      encoder,
      texts: getTexts(table),
      summary: { aligned: false, languages: [], byLanguage: [] },
      settings: {},
      tokenize: () => this.#call(corpus, "tokenize", () => []),
    });
    return corpus;
  }

  #createTraining(texts: string[], topicCount: number) {
    const controller = new AbortController();
    const topics = Array.from({ length: topicCount }, (_, id) => createTopic(id));
    let data: FakeAnalysisData = { texts, topics, nextTopicId: topicCount, refinements: 0 };
    let isStopRequested = false;
    const runPasses = () =>
      this.#call(training, "run", () => this.#createAnalysis(data), controller.signal);
    const training = this.#register(
      {
        result: undefined as unknown as Promise<unknown>,
        stop: async () => (isStopRequested = true),
        resume() {
          // Like another restart, a resumed fit finds all but one subject again, under other ids.
          const reordered = [...data.topics.slice(1), createTopic(0)].map((topic, id) => ({
            ...topic,
            id,
          }));
          data =
            isStopRequested && data.refinements === 0
              ? { ...data, topics: reordered }
              : { ...data, refinements: data.refinements + 1 };
          isStopRequested = false;
          return runPasses();
        },
      },
      () => controller.abort(new PolytopicError("disposed", "training")),
    );
    training.result = runPasses();
    training.result.catch(() => {});
    return training;
  }

  #createAnalysis(source: FakeAnalysisData): object {
    const data = structuredClone(source);
    const call = <T>(name: string, compute: () => T, signal?: AbortSignal) =>
      this.#call(analysis, name, compute, signal);
    const analysis: object = this.#register({
      data,
      summary: {
        topics: data.topics.length,
        seedCategories: [],
        training: { refinements: data.refinements },
      },
      reassignedDocuments: [],
      topics: () =>
        call("topics", () =>
          data.topics.map(({ id, subjects, label }) => ({
            id,
            label,
            labelled: Boolean(label),
            seeds: [],
            words: subjects.map((word) => ({ word })),
          })),
        ),
      setLabel: (id: number, label: string) =>
        call("setLabel", () => void (data.topics.find((topic) => topic.id === id)!.label = label)),
      saveAnalysis: () =>
        call("saveAnalysis", () => new TextEncoder().encode(JSON.stringify(data))),
      checkStability: ({ signal }: FakeRefinement) =>
        call("checkStability", () => this.#createAnalysis(data), signal),
      refine: (options: FakeRefinement) =>
        call("refine", () => this.#createAnalysis(refineData(data, options)), options.signal),
      matchTopics: (other: { data: FakeAnalysisData }) =>
        call("matchTopics", () => matchTopics(data, other.data)),
    });
    return analysis;
  }
}

function refineData(
  data: FakeAnalysisData,
  { merge = [], assign = [], addDocuments }: FakeRefinement,
): FakeAnalysisData {
  const mergedIds = merge[0] ?? [];
  const subjects = data.topics
    .filter(({ id }) => mergedIds.includes(id))
    .flatMap((topic) => topic.subjects);
  const topics = data.topics
    .filter(({ id }) => !mergedIds.slice(1).includes(id))
    .map((topic) => (topic.id === mergedIds[0] ? { ...topic, subjects } : topic));
  const added = Array.from(addDocuments ?? [], ({ text }) => text);
  if (added.length > 0) topics.push(createTopic(data.nextTopicId));
  const assigned = { ...data.assigned };
  for (const { document, topic } of assign) {
    const getSubjects = (id: number) => data.topics.find((other) => other.id === id)!.subjects;
    if (topic) assigned[document] = topic.flatMap(getSubjects);
    else delete assigned[document];
  }
  return {
    assigned,
    texts: [...data.texts, ...added],
    topics,
    nextTopicId: data.nextTopicId + Math.min(1, added.length),
    refinements: data.refinements + 1,
  };
}

/** Like the library, it also pairs the leftover topics, with a low similarity. */
function matchTopics(first: FakeAnalysisData, second: FakeAnalysisData) {
  const findMatch = ({ topics }: FakeAnalysisData, subjects: string[]) =>
    topics.find((topic) => topic.subjects.join() === subjects.join());
  const leftover = second.topics.filter(({ subjects }) => !findMatch(first, subjects));
  return first.topics.map(({ id, subjects }) => {
    const match = findMatch(second, subjects);
    return { topic: id, match: (match ?? leftover.pop())?.id, similarity: match ? 0.9 : 0.1 };
  });
}
