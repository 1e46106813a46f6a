import type { TopicDescription, Training, TrainProgress } from "polytopic";
import { DEFAULT_RELEVANCE } from "./engine.js";
import { Observable } from "./observable.js";

/** Passes can end every millisecond, and rendering competes with training for the cores. */
const UPDATE_INTERVAL_MILLISECONDS = 200;
const MAX_TOPIC_INTERVAL_MILLISECONDS = 3000;
const PREVIEW_WORD_COUNT = 8;

interface ProgressState {
  progress: TrainProgress | undefined;
  /** The log likelihood `y` of each pass `x` of the current restart. */
  curve: { x: number; y: number }[];
  topics: { id: number; words: string[] }[];
  secondsLeft: number | undefined;
  /** Whether the training waits for embeddings. Any topics are then provisional. */
  isEncoding: boolean;
}

/** Throttles the progress events of one training, and estimates its remaining time. */
export class TrainingProgress extends Observable<ProgressState> {
  #latest: TrainProgress | undefined;
  #curve: ProgressState["curve"] = [];
  #updateTime = -Infinity;
  #nextTopicsTime = 0;
  /** The first event since the training started or resumed, or since it chose its topic count. */
  #baseline: { time: number; progress: TrainProgress } | undefined;

  constructor() {
    super({
      progress: undefined,
      curve: [],
      topics: [],
      secondsLeft: undefined,
      isEncoding: false,
    });
  }

  setEncoding(isEncoding: boolean): void {
    this.setState({ isEncoding });
  }

  record(progress: TrainProgress, training: Training | undefined, time = performance.now()): void {
    if (progress.pass <= (this.#latest?.pass ?? 0)) this.#curve = [];
    this.#curve.push({ x: progress.pass, y: progress.logLikelihood });
    this.#latest = progress;
    // Passes that choose the topic count run on a sample, so they do not predict the others.
    if (!this.#baseline || this.#baseline.progress.phase === "choosing")
      this.#baseline = { time, progress };

    if (time - this.#updateTime < UPDATE_INTERVAL_MILLISECONDS) return;
    this.#updateTime = time;
    const passCount = progress.totalPasses - this.#baseline.progress.totalPasses;
    const secondsPerPass = (time - this.#baseline.time) / 1000 / passCount;
    const secondsLeft = passCount > 0 ? secondsPerPass * progress.passesLeft : undefined;
    this.setState({ progress, curve: [...this.#curve], secondsLeft });
    if (training && time >= this.#nextTopicsTime) void this.#fetchTopics(training, time);
  }

  /** Publishes the last event and the resulting topics. */
  finish(topics: TopicDescription[]): void {
    this.#baseline = undefined;
    this.setState({ progress: this.#latest, curve: [...this.#curve], secondsLeft: undefined });
    this.setTopics(topics);
  }

  /** Listing words blocks the passes, so it is limited to about a tenth of the time. */
  async #fetchTopics(training: Training, startTime: number): Promise<void> {
    this.#nextTopicsTime = Infinity;
    const options = { words: PREVIEW_WORD_COUNT, relevance: DEFAULT_RELEVANCE };
    // A failure also rejects the training's result, which reports it.
    const topics = await training.topics(options).catch(() => []);
    if (topics.length > 0 && this.#baseline) this.setTopics(topics);
    const interval = (performance.now() - startTime) * 10;
    this.#nextTopicsTime = startTime + Math.min(MAX_TOPIC_INTERVAL_MILLISECONDS, interval);
  }

  setTopics(topics: TopicDescription[]): void {
    this.setState({
      topics: topics.map(({ id, words }) => ({
        id,
        words: words.slice(0, PREVIEW_WORD_COUNT).map(({ word }) => word),
      })),
    });
  }
}
