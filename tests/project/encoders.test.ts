import { PolytopicError, type CorpusSummary } from "polytopic";
import { beforeEach, describe, expect, test } from "vitest";
import { planEncoding } from "../../www/project/encoder-plan.js";
import { Project } from "../../www/project/project.js";
import { readProjectFile, writeProjectFile } from "../../www/project/storage/project-file.js";
import { createTable, createTestData } from "./fake-browser.js";
import { FakeEngine } from "./fake-engine.js";
import { Scheduler } from "./scheduler.js";

describe("planEncoding", () => {
  const [short, long] = ["a short answer", "a long speech ".repeat(100)];

  test.each([
    [short, { en: 100 }, false, "auto", { isUsed: true, name: "english" }],
    [short, { "en-GB": 99, fr: 1 }, false, "auto", { isUsed: true, name: "english" }],
    [short, { de: 100 }, false, "auto", { isUsed: true, name: "multilingual" }],
    [short, {}, false, "auto", { isUsed: true, name: "multilingual" }],
    [long, { en: 92, de: 4, fr: 4 }, false, "auto", { isUsed: true, name: "multilingual" }],
    [long, { en: 100 }, false, "auto", { isUsed: false }],
    [long, { en: 100 }, false, "on", { isUsed: true }],
    [short, { en: 50, de: 50 }, true, "auto", { isUsed: false, isMixed: false }],
    [short, { en: 50, de: 50 }, false, "off", { isUsed: false, isMixed: true }],
    [short, { en: 100 }, false, undefined, { isUsed: false }],
  ] as const)("case %#", (text, counts, aligned, mode, expected) => {
    const byLanguage = Object.entries(counts).map(([language, documents]) => ({
      language,
      documents,
    }));
    const summary = { aligned, byLanguage } as CorpusSummary;
    expect(planEncoding(createTable([text, "", ""]), summary, mode)).toMatchObject(expected);
  });
});

describe("a project with an encoder", () => {
  let scheduler: Scheduler;
  let engine: FakeEngine;
  let project: Project;

  async function openProject(name: string) {
    const data = createTestData(name);
    return Project.open(engine.api, {
      ...data,
      settings: { ...data.settings, encoderMode: "auto" },
    });
  }

  beforeEach(async () => {
    scheduler = new Scheduler();
    engine = new FakeEngine(scheduler);
    project = await openProject("survey");
  });

  test.each(["loadEncoder", "createCorpus"])(
    "stopping during %s leaves no handle",
    async (call) => {
      await scheduler.settle(project.prepareCorpus());
      const training = project.train();
      await scheduler.completeAll((name) => name !== call);
      expect(project.state.training?.progress.state.topics).toHaveLength(5);
      project.stopTraining();
      expect(await scheduler.settle(training)).toBeUndefined();
      expect(project.encoders.state.loading).toBeUndefined();
      expect(project.currentEntry).toBeUndefined();
      project.close();
      expect(engine.liveHandles.size).toBe(0);
    },
  );

  test("a crash, or a reload from a file, encodes no text again", async () => {
    await scheduler.settle(project.train());
    engine.crash();
    expect(await scheduler.settle(project.train())).toBe("finished");
    const file = new File([await writeProjectFile(project.data)], "survey.polytopic");
    project.close();
    const reopened = await scheduler.settle(Project.open(engine.api, await readProjectFile(file)));
    expect(await scheduler.settle(reopened.train())).toBe("finished");
    expect(engine.encodedTexts).toEqual(["survey first", "survey second"]);
  });

  test("another project's cache has none of its texts", async () => {
    await scheduler.settle(project.train());
    const other = await openProject("other");
    await scheduler.settle(other.train());
    expect(await other.data.encoderCache?.bytes.text()).toBe('["other first","other second"]');
  });

  test("a failed load is tried again by the next training", async () => {
    const training = project.train();
    await scheduler.completeAll((name) => name !== "loadEncoder");
    scheduler.pending.pop()?.reject(new PolytopicError("encoder-unavailable", "offline"));
    await expect(training).rejects.toMatchObject({ code: "encoder-unavailable" });
    expect(await scheduler.settle(project.train())).toBe("finished");
  });

  test("a load goes on while one of its callers still waits", async () => {
    const controller = new AbortController();
    const aborted = project.encoders.getEncoder("english", controller.signal);
    const awaited = project.encoders.getEncoder("english");
    controller.abort();
    await expect(aborted).rejects.toThrow();
    expect((await scheduler.settle(awaited)).summary.name).toBe("english");
  });
});
