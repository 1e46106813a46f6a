import { setImmediate } from "node:timers/promises";
import { beforeEach, expect, test } from "vitest";
import { createTestData, FakeBrowser, type Tab } from "./fake-browser.js";
import { Scheduler } from "./scheduler.js";

let browser: FakeBrowser;
let tab: Tab;

async function openTrainedProject({ manager, scheduler }: Tab, name: string) {
  const project = (await scheduler.settle(
    manager.openNewProject(async () => createTestData(name)),
  ))!;
  await scheduler.settle(project.train());
  return project;
}

async function openInSecondTab() {
  const second = browser.openTab();
  const [id = ""] = browser.records.keys();
  const project = (await second.scheduler.settle(second.manager.openStoredProject(id)))!;
  return { ...second, project };
}

const getStoredStates = () => Array.from(browser.records.values(), ({ project }) => project.state);

beforeEach(() => {
  browser = new FakeBrowser();
  tab = browser.openTab();
});

test("a reload reopens the same project while the old document still holds its lock", async () => {
  const project = await openTrainedProject(tab, "survey");
  project.updateViewState({ trendPeriod: "decade" });
  project.edit({ excludedWords: ["okonkwo"] });
  await tab.scheduler.completeAll();
  const { manager, scheduler } = browser.openTab(tab.openProjectId);
  await scheduler.settle(manager.restoreSession());
  expect(manager.state).toMatchObject({
    saveStatus: "saved",
    hasUnsavedWork: false,
    isPersistent: true,
  });
  expect(manager.state.project?.data).toMatchObject({
    viewState: { trendPeriod: "decade" },
    excludedWords: ["okonkwo"],
  });
  expect(browser.records.size).toBe(1);
});

test("a tab whose project another tab opened stops saving, and can store a copy", async () => {
  const project = await openTrainedProject(tab, "survey");
  const second = await openInSecondTab();
  project.setLabel("key", "First tab");
  second.project.setLabel("key", "Second tab");
  for (const { scheduler } of [second, tab]) await scheduler.completeAll();
  expect(tab.manager.state).toMatchObject({ saveStatus: "detached", hasUnsavedWork: true });
  expect(second.manager.state.saveStatus).toBe("saved");

  await tab.scheduler.settle(tab.manager.saveAsCopy());
  expect(getStoredStates()).toMatchObject([
    { name: "survey", labels: { key: "Second tab" } },
    { name: "survey (copy)", labels: { key: "First tab" } },
  ]);
});

test("a write that was in flight when another tab opened the project is not overwritten", async () => {
  const project = await openTrainedProject(tab, "survey");
  project.setLabel("key", "First tab");
  await setImmediate();
  const second = await openInSecondTab();
  await tab.scheduler.completeAll();
  second.project.edit({ keepRareWords: true });
  await second.scheduler.completeAll();
  expect(second.manager.state.saveStatus).toBe("detached");
  expect(getStoredStates()).toMatchObject([{ labels: { key: "First tab" } }]);
});

test("a project that another tab deleted is not reported as saved", async () => {
  await openTrainedProject(tab, "survey");
  const { manager, scheduler } = browser.openTab();
  await scheduler.settle(manager.deleteStoredProject(tab.openProjectId.get()!));
  expect(tab.manager.state.saveStatus).toBe("detached");
});

test("after a failed write, the stored state remains and leaving needs confirmation", async () => {
  const project = await openTrainedProject(tab, "survey");
  browser.writeError = new Error("the disk is full");
  project.setLabel("key", "Price");
  const opened = await tab.scheduler.settle(
    tab.manager.openNewProject(async () => createTestData("other")),
  );
  expect([opened, tab.questions]).toEqual([undefined, ["survey"]]);
  expect(tab.manager.state).toMatchObject({ project, saveStatus: "failed", hasUnsavedWork: true });
  expect(getStoredStates()[0]?.entries).toHaveLength(1);
});

test("of two concurrent requests to open a project, the later one wins", async () => {
  const gate = new Scheduler();
  const earlier = tab.manager.openNewProject(() =>
    gate.schedule("read", () => createTestData("earlier")),
  );
  await openTrainedProject(tab, "later");
  await gate.completeAll();
  expect(await tab.scheduler.settle(earlier)).toBeUndefined();
  expect(tab.manager.state.project?.data.name).toBe("later");
});

test("erasing leaves nothing stored, and consenting again stores the open project", async () => {
  const project = await openTrainedProject(tab, "survey");
  project.setLabel("key", "Price");
  await tab.scheduler.settle(tab.manager.eraseStorage());
  expect([browser.records.size, browser.consent.get(), tab.openProjectId.get()]).toEqual([
    0,
    undefined,
    undefined,
  ]);
  expect(tab.manager.state).toMatchObject({ saveStatus: "disabled", hasUnsavedWork: true });
  await tab.scheduler.settle(tab.manager.setConsent("keep"));
  expect(getStoredStates()).toMatchObject([{ labels: { key: "Price" } }]);
});
