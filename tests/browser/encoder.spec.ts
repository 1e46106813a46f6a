import { expect } from "@playwright/test";
import { loadEncoder } from "../../dist/index.js";
import { test } from "../support/host.js";
import { toFileObjects } from "../support/tiny-model.js";

const TEXTS = ["The oar and the sail", "Rye, oat and barley", "viola"];

for (const [situation, options] of Object.entries({
  "with threads": {},
  "without isolation": { headers: {} },
})) {
  test(`File objects give the same embeddings as in Node, ${situation} @firefox`, async ({
    openLibrary,
    page,
  }) => {
    const host = await openLibrary(options);
    await page.evaluate((texts) => polytopic.createCorpus(texts).then(() => {}), TEXTS);
    expect(host.requests.filter((request) => request.includes("encoder"))).toEqual([]);

    const files = await Promise.all(
      toFileObjects().map(async (file) => ({
        name: file.name,
        bytes: [...new Uint8Array(await file.arrayBuffer())],
      })),
    );
    const values = await page.evaluate(
      async ({ files, texts }) => {
        const directory = files.map(({ name, bytes }) => new File([Uint8Array.from(bytes)], name));
        return [
          ...(await (await polytopic.loadEncoder({ directory })).encodeTexts(texts)).values,
        ].join();
      },
      { files, texts: TEXTS },
    );
    const encoder = await loadEncoder({ directory: toFileObjects() });
    expect(values).toBe([...(await encoder.encodeTexts(TEXTS)).values].join());
    encoder.dispose();
  });
}
