import { expect } from "@playwright/test";
import { crashAtNextCall, TEXTS } from "../support/crash.js";
import { test } from "../support/host.js";

for (const [code, outOfMemory] of [
  ["engine-crashed", false],
  ["out-of-memory", true],
] as const) {
  test(`a pool worker's end rejects with ${code}, and a new corpus trains @firefox`, async ({
    openLibrary,
    page,
  }) => {
    await openLibrary();
    await page.evaluate(() => polytopic.configure({ threads: 2, memoryMegabytes: 1024 }));
    await page.evaluate(`(${crashAtNextCall})(Worker.prototype, ${outOfMemory})`);

    const outcome = await page.evaluate(async (texts) => {
      const code = await polytopic.createCorpus(texts).catch((error) => error.code);
      const model = await polytopic.train(await polytopic.createCorpus(texts), { topics: 2 });
      return { code, best: (await model.topics()).map(({ words }) => words[0]?.word).sort() };
    }, TEXTS);

    expect(outcome).toEqual({ code, best: ["oat", "sail"] });
  });
}
