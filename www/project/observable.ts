/** An immutable state record that is replaced on each change. */
export class Observable<State extends object> {
  #state: State;
  readonly #listeners = new Set<() => void>();

  constructor(initialState: State) {
    this.#state = initialState;
  }

  get state(): Readonly<State> {
    return this.#state;
  }

  /** Calls `listener` synchronously after each change. Returns the function that unsubscribes. */
  subscribe(listener: () => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  protected setState(change: Partial<State>): void {
    this.#state = { ...this.#state, ...change };
    for (const listener of this.#listeners) listener();
  }
}
