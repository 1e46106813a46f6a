import { PolytopicError } from "../errors.js";
import { findLiveEngine } from "./instance.js";
import type { Ref } from "./protocol.js";

function release({ engine, id }: Ref<unknown>): void {
  findLiveEngine(engine)?.dispose(id);
}

const finalizer = new FinalizationRegistry(release);

/** The caller's reference to an object in the coordinator. A command receives the object itself. */
export class Handle<T> {
  #disposed = false;

  /** `typeName` names the object in errors: "corpus", "model". */
  constructor(
    readonly ref: Ref<T>,
    private readonly typeName: string,
  ) {
    finalizer.register(this, ref, this);
  }

  /** The object's id. Throws if the object is gone. */
  id(): number {
    if (this.#disposed) {
      throw new PolytopicError("disposed", `this ${this.typeName} was disposed; make a new one`);
    }
    if (!findLiveEngine(this.ref.engine)) {
      throw new PolytopicError(
        "engine-restarted",
        `this ${this.typeName} was lost when the engine restarted; make it again`,
      );
    }
    return this.ref.id;
  }

  /** Frees the object, once the calls that are using it have ended. */
  dispose(): void {
    if (this.#disposed) return;
    this.#disposed = true;
    finalizer.unregister(this);
    release(this.ref);
  }
}
