import { untrack } from "svelte";
import { getFeedback, isRefusal } from "./feedback.js";
import { formatError } from "./format.js";

/**
 * Holds the latest result of `request`, which runs again whenever the state that it reads before
 * its first `await` changes. One request is in flight at a time, so a dragged slider queues nothing.
 */
export function createQuery<T>(request: () => Promise<T> | undefined): {
  readonly value: T | undefined;
} {
  const feedback = getFeedback();
  let value = $state.raw<T>();
  let retryCount = $state(0);
  let isInFlight = false;
  let isStale = false;

  // The teardown runs when a dependency changes, and when the component is destroyed.
  $effect(() => {
    void retryCount;
    if (isInFlight) return;
    const response = request();
    isStale = false;
    isInFlight = response !== undefined;
    if (!response) value = undefined;
    response
      ?.then((result) => {
        if (!isStale) value = result;
      })
      .catch((error: unknown) => {
        if (isStale) return;
        value = undefined;
        feedback.reportError(error);
      })
      .finally(() => {
        isInFlight = false;
        if (isStale) retryCount++;
      });
    return () => (isStale = true);
  });

  return {
    get value() {
      return value;
    },
  };
}

/**
 * Like `createQuery`, but its result is only ever that of the current input, which is compared by
 * identity. A refusal of the input is returned as `error`, to be shown beside the controls.
 */
export function createInputQuery<Input, T>(
  getInput: () => Input | undefined,
  request: (input: Input) => Promise<T>,
): { readonly value: T | undefined; readonly error: string | undefined } {
  const input = $derived(getInput());
  const query = createQuery(() => {
    const requested = input;
    if (requested === undefined) return undefined;
    return untrack(() => request(requested)).then(
      (value) => ({ requested, value, error: undefined }),
      (error: unknown) => {
        if (!isRefusal(error)) throw error;
        return { requested, value: undefined, error: formatError(error) };
      },
    );
  });
  const current = $derived(query.value?.requested === input ? query.value : undefined);
  return {
    get value() {
      return current?.value;
    },
    get error() {
      return current?.error;
    },
  };
}
