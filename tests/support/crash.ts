/** Two themes that share no words. */
export const TEXTS = Array.from({ length: 20 }, (_, row) => ({
  tokens: row % 2 ? ["oar", "sail", "keel", "sail"] : ["rye", "oat", "barley", "oat"],
}));

/**
 * Turns the next call to the engine into its crash drill, which the public API can't reach.
 * It refers to nothing outside itself, so that its source can be sent to a page.
 */
export function crashAtNextCall(
  workers: { postMessage(message: unknown): void },
  outOfMemory: boolean,
): void {
  const { postMessage } = workers;
  workers.postMessage = function (message: { type: string }, ...rest) {
    if (message.type !== "call") return postMessage.call(this, message, ...rest);
    workers.postMessage = postMessage;
    postMessage.call(this, {
      ...message,
      area: "drills",
      command: "crash",
      args: [outOfMemory],
      handles: [],
    });
  };
}
