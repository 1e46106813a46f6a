/**
 * Orders `indices` so that correlated ones are neighbours: average-linkage clustering, in which two
 * clusters join at their most correlated ends.
 */
export function orderByCorrelation(
  indices: number[],
  getCorrelation: (first: number, second: number) => number,
): number[] {
  const getLinkage = (first: number[], second: number[]) =>
    first.reduce((sum, a) => second.reduce((inner, b) => inner + getCorrelation(a, b), sum), 0) /
    (first.length * second.length);
  const findBest = (pairs: [number[], number[]][], getScore: typeof getLinkage) =>
    pairs.reduce((best, pair) => (getScore(...pair) > getScore(...best) ? pair : best));

  let clusters = indices.map((index) => [index]);
  while (clusters.length > 1) {
    const pairs = clusters.flatMap((first, index) =>
      clusters.slice(index + 1).map((second): [number[], number[]] => [first, second]),
    );
    const [first, second] = findBest(pairs, getLinkage);
    const joined = findBest(
      [
        [first, second],
        [first, second.toReversed()],
        [first.toReversed(), second],
        [second, first],
      ],
      (left, right) => getLinkage(left.slice(-1), right.slice(0, 1)),
    ).flat();
    clusters = clusters.flatMap((other) =>
      other === second ? [] : [other === first ? joined : other],
    );
  }
  return clusters.flat();
}
