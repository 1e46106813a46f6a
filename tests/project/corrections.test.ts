import fc from "fast-check";
import { beforeEach, expect, test } from "vitest";
import { createBatch } from "../../www/project/batches.js";
import { countCorrectedDocuments } from "../../www/project/corrections.js";
import { NO_CHANGES } from "../../www/project/pending-changes.js";
import { createProjectData } from "../../www/project/project-data.js";
import { Project } from "../../www/project/project.js";
import { readProjectFile, writeProjectFile } from "../../www/project/storage/project-file.js";
import { createTable } from "./fake-browser.js";
import { FakeEngine, type FakeAnalysisData } from "./fake-engine.js";
import { Scheduler } from "./scheduler.js";

let scheduler: Scheduler;
let engine: FakeEngine;
let project: Project;

const getAnalysis = () =>
  (project.state.loadedModel!.model as unknown as { data: FakeAnalysisData }).data;
const getSubjects = (index: number) => getAnalysis().topics[index]!.subjects;
const correctDocument = (document: number, topic: number[] | null) =>
  project.correctDocuments([{ document, topic }]);

function mergeTopics(...indices: number[]) {
  const mergeKeys = indices.map((index) => project.currentEntry!.topics[index]!.key);
  project.edit({ pendingChanges: { ...NO_CHANGES, mergeKeys } });
  return project.applyPendingChanges();
}

/** The previous engine never completes its calls, as after a reload. */
async function reopenProject() {
  const file = new File([await writeProjectFile(project.data)], "survey.polytopic");
  const data = await readProjectFile(file);
  scheduler = new Scheduler();
  engine = new FakeEngine(scheduler);
  project = await scheduler.settle(Project.open(engine.api, data));
}

async function trainNewProject() {
  scheduler = new Scheduler();
  engine = new FakeEngine(scheduler);
  const texts = Array.from({ length: 100 }, (_, row) => `answer ${row}`);
  project = await Project.open(engine.api, createProjectData("survey", createTable(texts)));
  project.edit({ settings: { ...project.data.settings, topics: 4, encoderMode: "off" } });
  await scheduler.settle(project.train());
}

beforeEach(trainNewProject);

test("a hundred corrections add no history entry, no analysis bytes and one handle", async () => {
  const [{ bytes }, handleCount] = [project.currentEntry!, engine.liveHandles.size];
  for (let document = 0; document < 100; document++) {
    correctDocument(document, [document % 4]);
    await scheduler.completeAll();
  }
  expect(Object.keys(getAnalysis().assigned!)).toHaveLength(100);
  expect(getAnalysis().refinements).toBe(1);
  expect(project.data.history.entries.map((entry) => entry.bytes === bytes)).toEqual([true]);
  expect(engine.liveHandles.size).toBe(handleCount + 1);
  project.close();
  expect(engine.liveHandles.size).toBe(0);
});

test("corrections and batches are stored before the engine has answered", async () => {
  const subjects = getSubjects(2);
  correctDocument(5, [2]);
  correctDocument(6, []);
  project.edit({ batches: [createBatch([], "March", createTable(["new answer"]), undefined)] });
  await reopenProject();
  expect(getAnalysis().assigned).toEqual({ 5: subjects, 6: [] });
  expect(project.data.batches[0]?.tableVersion.table.column("text")).toEqual(["new answer"]);
});

test("a correction that is made during a merge moves to the merged topic", async () => {
  const merge = mergeTopics(0, 3);
  correctDocument(1, [3]);
  await scheduler.settle(merge);
  expect(getAnalysis().assigned).toEqual({ 1: getSubjects(0) });
});

test("undoing a merge keeps the later corrections whose topics still exist", async () => {
  await scheduler.settle(mergeTopics(0, 3));
  correctDocument(1, [1]);
  correctDocument(2, [0]);
  await scheduler.settle(project.undo());
  expect(getAnalysis().assigned).toEqual({ 1: getSubjects(1) });
  expect(project.data.history.entries.map(countCorrectedDocuments)).toEqual([1, 2]);
});

test("a new training takes no corrections, and the history never drops them", async () => {
  correctDocument(1, []);
  for (let count = 0; count < 12; count++) await scheduler.settle(project.train());
  expect(countCorrectedDocuments(project.currentEntry!)).toBe(0);
  expect(countCorrectedDocuments(project.data.history.entries[0]!)).toBe(1);
});

test("an export waits for the corrections", async () => {
  correctDocument(1, [1]);
  const exported = project.runWithModel("export", async () => getAnalysis().assigned);
  expect(await scheduler.settle(exported)).toEqual({ 1: getSubjects(1) });
});

test("a crash loses no correction", async () => {
  correctDocument(1, [1]);
  engine.crash();
  await scheduler.completeAll();
  expect(project.state.correctionError).toMatchObject({ code: "engine-crashed" });
  await scheduler.settle(project.recover());
  expect(getAnalysis().assigned).toEqual({ 1: getSubjects(1) });
  expect(project.state.correctionError).toBeUndefined();
});

test("each row ends with its last correction, whenever jobs end and the page reloads", async () => {
  const step = fc.record({
    action: fc.constantFrom("correct", "correct", "withdraw", "merge", "check", "resume", "reload"),
    choice: fc.nat(11),
    completions: fc.array(fc.nat(3), { maxLength: 4 }),
  });
  const property = fc.asyncProperty(
    fc.array(step, { maxLength: 25, size: "max" }),
    async (steps) => {
      await trainNewProject();
      const expected = new Map<number, string>();
      for (const { action, choice, completions } of steps) {
        const [{ topics }, document] = [getAnalysis(), choice % 3];
        const { id, subjects } = topics[choice % topics.length]!;
        if (action === "correct") expected.set(document, subjects[0]!);
        if (action === "correct") correctDocument(document, [id]);
        if (action === "withdraw") expected.delete(document);
        if (action === "withdraw") correctDocument(document, null);
        if (action === "merge" && topics.length > 1) void mergeTopics(topics.length - 1, 0);
        if (action === "check") void project.checkStability(2);
        if (action === "resume") void project.continueTraining();
        if (action === "reload") await reopenProject();
        for (const index of completions) await scheduler.completeCall(index);
      }
      await scheduler.completeAll();
      const { assigned = {}, topics } = getAnalysis();
      const findTopic = (subject?: string) =>
        topics.find((it) => it.subjects.includes(subject!))?.id;
      expect(
        new Map(Object.entries(assigned).map(([row, [first]]) => [+row, findTopic(first)])),
      ).toEqual(new Map([...expected].map(([row, subject]) => [row, findTopic(subject)])));
      expect(countCorrectedDocuments(project.currentEntry!)).toBe(expected.size);
      project.close();
      expect(engine.liveHandles.size).toBe(0);
    },
  );
  await fc.assert(property, { numRuns: 150, seed: 1 });
});
