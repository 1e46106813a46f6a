import type { Corpus } from "polytopic";
import { isRejected, type EngineApi } from "./engine.js";
import { Observable } from "./observable.js";
import { getCorpusKey, resolveCorpusOptions, type ProjectData } from "./project-data.js";

interface CorpusState {
  /** The last corpus that was built. It remains until its replacement is ready. */
  corpus: Corpus | undefined;
  /** Why the last build failed. */
  error: unknown;
  isBuilding: boolean;
}

/** Holds the corpus for the most recently requested table and options. */
export class CorpusCache extends Observable<CorpusState> {
  readonly #engine: EngineApi;
  #build: { key: string; controller: AbortController; done: Promise<void> } | undefined;

  constructor(engine: EngineApi) {
    super({ corpus: undefined, error: undefined, isBuilding: false });
    this.#engine = engine;
  }

  /** Starts a build unless the corpus key is unchanged. Resolves when it ends or is superseded. */
  async request(data: ProjectData): Promise<void> {
    const { tableVersion } = data;
    if (!tableVersion) return;
    const [key, options] = [getCorpusKey(data), resolveCorpusOptions(data)];
    if (this.#build?.key === key) return this.#build.done;
    this.#build?.controller.abort();
    const controller = new AbortController();
    const { signal } = controller;
    const done = this.#engine.createCorpus(tableVersion.table, { ...options, signal }).then(
      (corpus) => (signal.aborted ? corpus.dispose() : this.#replace(corpus, undefined)),
      (error: unknown) => (signal.aborted ? undefined : this.#replace(undefined, error)),
    );
    this.#build = { key, controller, done };
    this.setState({ isBuilding: true });
    return done;
  }

  /** Clears a corpus that an engine restart has invalidated. */
  async clearIfInvalid(): Promise<void> {
    const { corpus } = this.state;
    if (!corpus || !(await isRejected(corpus.tokenize("")))) return;
    if (this.state.corpus === corpus && !this.state.isBuilding) this.clear();
  }

  clear(): void {
    this.#build?.controller.abort();
    this.#build = undefined;
    this.#replace(undefined, undefined);
  }

  #replace(corpus: Corpus | undefined, error: unknown): void {
    this.state.corpus?.dispose();
    this.setState({ corpus, error, isBuilding: false });
  }
}
