// A survey with known topics, in which a treatment moves a known share from one topic to another.

export const TRUE_EFFECT = 0.2;

/** Mulberry32. */
export function createRandom(seed: number): () => number {
  return () => {
    seed = (seed + 0x6d2b79f5) | 0;
    let bits = Math.imul(seed ^ (seed >>> 15), seed | 1);
    bits ^= bits + Math.imul(bits ^ (bits >>> 7), bits | 61);
    return ((bits ^ (bits >>> 14)) >>> 0) / 2 ** 32;
  };
}

/**
 * Words start with their topic's letter: a, b or c. The treatment raises a and lowers b. In topic c,
 * only the north says "cnorth". With `speakerCount`, each speaker has a leaning and one treatment.
 */
export function generateSurvey(seed: number, { size = 600, speakerCount = 0 } = {}) {
  const random = createRandom(seed);
  const leanings = Array.from({ length: speakerCount }, () => (random() - 0.5) * 0.5);
  return Array.from({ length: size }, (_, row) => {
    const speaker = speakerCount ? row % speakerCount : row;
    const [treated, region] = [speaker % 2, ["east", "north", "south"][Math.floor(random() * 3)]];
    const firstShare = 0.25 + TRUE_EFFECT * treated + (leanings[speaker] ?? 0);
    const drawTopic = (draw = random()) => (draw < firstShare ? "a" : draw < 0.7 ? "b" : "c");
    // A Pólya urn, which gives Dirichlet shares of concentration 1.
    const topics: string[] = [];
    const tokens = Array.from({ length: 8 }, () => {
      const topic = topics[Math.floor(random() * (topics.length + 1))] ?? drawTopic();
      topics.push(topic);
      if (topic === "c" && region === "north" && random() < 0.2) return "cnorth";
      return topic + "abcdefghijklmnopqrst"[Math.floor(random() ** 2 * 20)];
    });
    return { tokens, meta: { treated, region, speaker: `s${speaker}`, year: 1990 + (row % 29) } };
  });
}
