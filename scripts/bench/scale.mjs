// Training at 10 and 100 million tokens in a tab, and on one thread against all.

/** Each made-up document mixes three of 100 themes, over 100,000 words with Zipf's frequencies. */
async function inPage([documents, threads]) {
  const { configure, createCorpus, memoryUse, startTraining } = await import("/dist/index.js");
  const words = Array.from({ length: 100_000 }, (_, word) => `w${word}`);
  let state = 1;
  const random = () => (state = (state * 48271) % 2147483647) / 2147483647;
  function* made() {
    for (let row = 0; row < documents; row++) {
      const [themes, tokens] = [[0, 0, 0].map(() => Math.floor(random() * 100)), []];
      while (tokens.length < 100) {
        const rank = Math.floor(words.length ** random()) - 1;
        const shift = rank < 30 ? 0 : themes[tokens.length % 3] * 997;
        tokens.push(words[(rank + shift) % words.length]);
      }
      yield { tokens };
    }
  }
  await configure({ threads });
  const corpus = await createCorpus(made());
  const ends = [];
  const onProgress = ({ pass }) => (ends[pass] = performance.now());
  const training = await startTraining(corpus, { topics: 100, onProgress });
  const wait = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

  // Stops fall all through the layout and the first two passes. The next five are timed.
  let slowestStop = 0;
  while (ends.length <= 2) {
    const asked = performance.now();
    (await training.stop()).dispose();
    slowestStop = Math.max(slowestStop, performance.now() - asked);
    void training.resume();
    await wait((random() * documents) / 2000);
  }
  while (ends.length <= 8) await wait(200);
  return {
    "a pass, ns a token": (((ends[8] - ends[3]) / 5 / corpus.summary.tokens) * 1e6).toFixed(1),
    "peak MB": ((await memoryUse()).peak / 1e6).toFixed(0),
    "slowest stop, ms": slowestStop.toFixed(0),
  };
}

export async function timeScale(browser) {
  const jobs = {
    "10 million tokens, one thread": [100_000, 1],
    "10 million tokens": [100_000],
    "100 million tokens": [1_000_000],
  };
  const columns = {};
  for (const [name, job] of Object.entries(jobs)) {
    columns[name] = await browser.inTab("/", (page) => page.evaluate(inPage, job));
  }
  return columns;
}
