import { beforeEach, describe, expect, test } from "vitest";
import { resolveLabel } from "../../www/project/labels.js";
import { NO_CHANGES, type PendingChanges } from "../../www/project/pending-changes.js";
import { getComparisonScores, resolveCorpusOptions } from "../../www/project/project-data.js";
import { Project } from "../../www/project/project.js";
import { createCategory, replaceWordList, toSeedWords } from "../../www/project/seed-categories.js";
import { TrainingProgress } from "../../www/project/training-progress.js";
import { createTable, createTestData } from "./fake-browser.js";
import { FakeEngine } from "./fake-engine.js";
import { Scheduler } from "./scheduler.js";

let scheduler: Scheduler;
let engine: FakeEngine;
let project: Project;

const getKey = (index: number) => project.currentEntry!.topics[index]!.key;
const getLabels = (entry = project.currentEntry!) =>
  entry.topics.map((topic) => resolveLabel(topic, project.data.labels));
const getOperationTypes = () => project.currentEntry!.operations.map(({ type }) => type);

function applyChanges(changes: Partial<PendingChanges>) {
  project.edit({ pendingChanges: { ...NO_CHANGES, ...changes } });
  return project.applyPendingChanges();
}

beforeEach(async () => {
  scheduler = new Scheduler();
  engine = new FakeEngine(scheduler);
  project = await Project.open(engine.api, createTestData("survey"));
  project.edit({ settings: { ...project.data.settings, topics: 3 } });
  await scheduler.settle(project.train());
});

describe("jobs", () => {
  test("closing the project cancels its jobs and freezes its data", async () => {
    const jobs = Promise.all([project.checkStability(5), project.compareTopicCounts([2, 3])]);
    const { data } = project;
    project.close();
    expect(await scheduler.settle(jobs)).toEqual([undefined, undefined]);
    expect(project.data).toBe(data);
    expect(engine.liveHandles.size).toBe(0);
  });

  test("a new training cancels a stability check whose result is being committed", async () => {
    const check = project.checkStability(5);
    await scheduler.completeCall();
    const training = project.train();
    await scheduler.completeAll((name) => name !== "topics");
    await scheduler.completeCall(1);
    await scheduler.settle(training);
    expect(await check).toBeUndefined();
    expect(project.data.history.entries.map(({ operations }) => operations.length)).toEqual([1, 1]);
  });

  test("an export keeps its model while a training replaces it", async () => {
    project.setLabel(getKey(0), "Price");
    const gate = new Scheduler();
    const exported = project.runWithModel("export", ({ model }) =>
      gate.schedule("export", () => {}).then(() => model.topics()),
    );
    await scheduler.settle(project.train());
    await gate.completeAll();
    expect((await scheduler.settle(exported))?.[0]?.label).toBe("Price");
  });

  test("a crash during serialization leaves the previous entry usable", async () => {
    project.setLabel(getKey(1), "Staff");
    const refinement = project.refit();
    refinement.catch(() => {});
    await scheduler.completeAll((name) => name !== "saveAnalysis");
    engine.crash();
    await expect(scheduler.settle(refinement)).rejects.toMatchObject({ code: "engine-crashed" });
    await scheduler.settle(project.checkStability(5));
    expect(getOperationTypes()).toEqual(["train", "check-stability"]);
    expect(getLabels()).toEqual(["", "Staff", ""]);
  });

  test("repeated topic counts are compared once, and a change of the corpus voids the scores", async () => {
    await scheduler.settle(project.compareTopicCounts([10, 5, 5]));
    expect(getComparisonScores(project.data).map(({ topics }) => topics)).toEqual([5, 10]);
    project.addDocuments(createTable(["survey third"]));
    expect(getComparisonScores(project.data)).toEqual([]);
  });
});

describe("labels", () => {
  test("labels typed during a merge are joined", async () => {
    const merge = applyChanges({ mergeKeys: [getKey(0), getKey(2)] });
    project.setLabel(getKey(0), "Price");
    project.setLabel(getKey(2), "Refunds");
    await scheduler.settle(merge);
    expect(getLabels()).toEqual(["Price / Refunds", ""]);
  });

  test("undoing a merge restores both labels, and the history retains the merged topic's", async () => {
    ["Price", "Refunds"].forEach((label, index) => project.setLabel(getKey(index), label));
    const merged = await scheduler.settle(applyChanges({ mergeKeys: [getKey(0), getKey(1)] }));
    project.setLabel(getKey(0), "Money");
    project.setLabel(getKey(1), "Staff");
    await scheduler.settle(project.undo());
    expect(getLabels()).toEqual(["Price", "Refunds", "Staff"]);
    await scheduler.settle(project.restoreEntry(merged!.id));
    expect(getLabels()).toEqual(["Money", "Staff"]);
  });

  test("a label follows its topic to another id when a stopped training continues", async () => {
    const training = project.train();
    project.stopTraining();
    expect(await scheduler.settle(training)).toBe("stopped");
    ["Unmatched", "Price", "Staff"].forEach((label, index) =>
      project.setLabel(getKey(index), label),
    );
    expect(await scheduler.settle(project.continueTraining())).toBe("finished");
    expect(getLabels()).toEqual(["Price", "Staff", ""]);
    expect(getOperationTypes()).toEqual(["train", "resume"]);
  });

  test("the history drops old unlabelled entries, but no labelled one", async () => {
    project.setLabel(getKey(0), "Price");
    for (let count = 0; count < 12; count++) await scheduler.settle(project.train());
    expect(project.data.history.entries).toHaveLength(10);
    for (let count = 0; count < 9; count++) await scheduler.settle(project.undo());
    expect(getLabels()).toEqual(["Price", "", ""]);
  });

  test("an operation on the oldest entry of a full history can be undone", async () => {
    const oldestId = project.currentEntry!.id;
    for (let count = 0; count < 8; count++) await scheduler.settle(project.train());
    await scheduler.settle(project.restoreEntry(oldestId));
    await scheduler.settle(project.refit());
    expect((await scheduler.settle(project.undo()))?.id).toBe(oldestId);
  });
});

describe("edits", () => {
  const getRemovedWords = () => resolveCorpusOptions(project.data).extraStopWords;
  const getSeedWords = () => toSeedWords(project.data.categories, []);

  test("a removed word stays out of later trainings until its removal is undone", async () => {
    await scheduler.settle(applyChanges({ removeWords: ["stuff"] }));
    await scheduler.settle(project.train());
    expect(engine.calls.at(-2)).toMatchObject({ extraStopWords: ["stuff"] });
    await scheduler.settle(project.undo());
    expect(getRemovedWords()).toEqual(["stuff"]);
    await scheduler.settle(project.undo());
    expect(getRemovedWords()).toEqual([]);
  });

  test("a seed from a topic reaches the next training, until it is undone", async () => {
    project.setLabel(getKey(1), "Price");
    const seeded = await scheduler.settle(
      applyChanges({ seeds: [{ topicKey: getKey(1), word: "refund" }] }),
    );
    await scheduler.settle(project.train());
    expect(engine.calls.at(-1)).toMatchObject({
      seedWords: [{ label: "Price", words: ["refund"] }],
    });
    await scheduler.settle(project.restoreEntry(seeded!.previousId!));
    expect(getSeedWords()).toEqual([]);
  });

  test("a change made while Apply runs stays pending", async () => {
    const refinement = applyChanges({ removeWords: ["stuff"] });
    project.edit({ pendingChanges: { ...NO_CHANGES, removeWords: ["stuff", "thing"] } });
    await scheduler.settle(refinement);
    expect(project.data.pendingChanges.removeWords).toEqual(["thing"]);
  });

  test("an edited stop list survives turning stop words off and on", () => {
    project.edit({ stopLists: { en: ["the"] }, corpusOptions: { stopWords: false } });
    expect(resolveCorpusOptions(project.data).stopWords).toBe(false);
    project.edit({ corpusOptions: { stopWords: true } });
    expect(resolveCorpusOptions(project.data).stopWords).toEqual({ en: ["the"] });
  });

  test("a match that is excluded in one language stays in the others", () => {
    const category = createCategory({ label: "Music", words: { en: ["pi*"], fr: ["pi*"] } });
    const excludedMatches = replaceWordList(category.excludedMatches, "fr", ["piano"]);
    expect(toSeedWords([{ ...category, excludedMatches }], ["en", "fr"])[0]?.exclude).toEqual({
      en: [],
      fr: ["piano"],
    });
  });
});

describe("added documents", () => {
  const getRowCounts = () =>
    [project.data, project.currentEntry!].map(({ tableVersion }) => tableVersion?.table.length);

  test("undo reverts the table together with the analysis", async () => {
    project.addDocuments(createTable(["survey third"]));
    await scheduler.settle(project.includeAddedDocuments());
    expect(getRowCounts()).toEqual([3, 3]);
    await scheduler.settle(project.undo());
    expect(getRowCounts()).toEqual([2, 2]);
  });

  test("reverting the table also reverts the operations on its added rows", async () => {
    const before = project.data.tableVersion!;
    project.addDocuments(createTable(["survey third"]));
    await scheduler.settle(project.includeAddedDocuments());
    await scheduler.settle(project.refit());
    await scheduler.settle(project.revertTable(before));
    expect(getRowCounts()).toEqual([2, 2]);
  });

  test("rows that are added during a training stay, and can be included afterwards", async () => {
    const training = project.train();
    await scheduler.completeAll((name) => name !== "run");
    project.addDocuments(createTable(["survey third"]));
    await scheduler.settle(training);
    expect(getRowCounts()).toEqual([3, 2]);
    await scheduler.settle(project.includeAddedDocuments());
    expect(getRowCounts()).toEqual([3, 3]);
  });
});

test("the remaining time covers all restarts, and ignores the passes that chose the topic count", () => {
  const tracker = new TrainingProgress();
  const record = (time: number, event: object) =>
    tracker.record({ logLikelihood: -7, starts: 3, topics: 8, ...event } as never, undefined, time);
  record(0, { phase: "choosing", start: 1, pass: 1, totalPasses: 1, passesLeft: 400 });
  record(1000, { phase: "training", start: 1, pass: 1, totalPasses: 301, passesLeft: 119 });
  record(6000, { phase: "training", start: 2, pass: 11, totalPasses: 351, passesLeft: 70 });
  expect(tracker.state.secondsLeft).toBeCloseTo(7);
});
