import type * as polytopic from "polytopic";

/** The library functions that a project calls. Tests pass a fake, to control when jobs end. */
export type EngineApi = Pick<
  typeof polytopic,
  | "createCorpus"
  | "startTraining"
  | "compareTopicCounts"
  | "loadAnalysis"
  | "loadEncoder"
  | "loadModel"
  | "replayRecipe"
>;

/** The relevance (λ) at which people name topics best, according to Sievert and Shirley (2014). */
export const DEFAULT_RELEVANCE = 0.6;

export function getErrorCode(error: unknown): string {
  return String((error as { code?: unknown } | undefined)?.code);
}

/** Whether `error` may mean that the engine has restarted, which invalidates every handle. */
export function isEngineFailure(error: unknown): boolean {
  return ["engine-crashed", "engine-restarted", "out-of-memory"].includes(getErrorCode(error));
}

/** Resolves to whether `call` rejects. A cheap call on a handle tests whether the handle is valid. */
export function isRejected(call: Promise<unknown>): Promise<boolean> {
  return call.then(
    () => false,
    () => true,
  );
}
