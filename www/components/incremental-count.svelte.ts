/** A count that rises by `step` per frame, so that rendering a long list never blocks input. */
export function createIncrementalCount(
  getTotal: () => number,
  step: number,
): { readonly value: number } {
  let value = $state(step);
  $effect(() => {
    if (value >= getTotal()) return;
    let timer: ReturnType<typeof setTimeout>;
    const frame = requestAnimationFrame(() => (timer = setTimeout(() => (value += step))));
    return () => {
      cancelAnimationFrame(frame);
      clearTimeout(timer);
    };
  });
  return {
    get value() {
      return value;
    },
  };
}
