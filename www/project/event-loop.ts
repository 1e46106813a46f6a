/** Lets the host render and handle input. A timer would be throttled in a background tab. */
export function yieldToEventLoop(): Promise<unknown> {
  const { port1, port2 } = new MessageChannel();
  port2.postMessage(null);
  return new Promise((resolve) => (port1.onmessage = resolve)).finally(() => port1.close());
}
