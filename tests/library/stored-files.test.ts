// Files that release 0.1.0 wrote from the first State of the Union addresses, with what it reported
// of them. They have own stop lists, phrases, passages, a merge, a removed word and a stability check.
import fs from "node:fs";
import { loadAnalysis, loadModel } from "polytopic";
import { expect, test } from "vitest";

const readFixture = (extension) =>
  fs.readFileSync(new URL(`fixtures/version-1.${extension}`, import.meta.url));
const expected = JSON.parse(readFixture("json").toString());

async function expectStoredModel(model) {
  expect(model.summary).toMatchObject(expected.summary);
  expect(await model.topics({ words: 3 })).toMatchObject(expected.topics);
  expect((await model.tokenTopics(expected.text)).map(({ word }) => word)).toEqual(
    expected.modelledWords,
  );
}

test("a version 1 model opens whole, also after it is saved again", async () => {
  const model = await loadModel(readFixture("model"));
  await expectStoredModel(model);
  await expectStoredModel(await loadModel(await model.save({ keepRareWords: true })));
});

test("a version 1 analysis opens whole, also after it is saved again, and can be refined", async () => {
  const migrated = await loadAnalysis(readFixture("analysis"));
  for (const analysis of [migrated, await loadAnalysis(await migrated.saveAnalysis())]) {
    await expectStoredModel(analysis);
    const { settings, summary } = await analysis.corpus();
    expect({ settings, summary }).toMatchObject({
      settings: expected.settings,
      summary: expected.corpusSummary,
    });
    expect([...(await analysis.documentTopics()).values]).toEqual(expected.shares);
    expect([...(await analysis.topTopics()).certainty]).toEqual(expected.certainty);
    expect((await analysis.topicDocuments(0, { passages: true })).hits[0]).toMatchObject(
      expected.quotation,
    );

    const refined = await analysis.refine({ addDocuments: [expected.text] });
    expect([...(await refined.documentTopics({ end: analysis.documents })).values]).toEqual(
      expected.shares,
    );
    expect(await refined.vocabulary()).not.toContain("public");
  }
});
