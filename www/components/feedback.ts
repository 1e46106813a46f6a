import { createContext } from "svelte";

/** How components report progress and errors to the application that hosts them. */
export interface Feedback {
  /** Shows `label` while `task` runs. If it fails, reports the error and resolves to undefined. */
  runTask<T>(label: string, task: () => Promise<T>): Promise<T | undefined>;
  reportError(error: unknown): void;
  /** With `undo`, the notice has a button that calls it. */
  showNotice(message: string, undo?: () => void): void;
}

export const [getFeedback, setFeedback] = createContext<Feedback>();

/** Whether the library refused its options or data, as opposed to having failed. */
export function isRefusal(error: unknown): boolean {
  return ["invalid-option", "invalid-input"].includes(Object(error).code);
}
