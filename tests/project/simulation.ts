// Applies user actions to a `ProjectManager`, and checks it against an independent record of what
// the user typed. That record names a topic by its subjects, which the project never reads.
import assert from "node:assert/strict";
import { isEngineFailure } from "../../www/project/engine.js";
import type { HistoryEntry } from "../../www/project/history.js";
import { resolveLabel } from "../../www/project/labels.js";
import type { Project } from "../../www/project/project.js";
import { createTable, createTestData, FakeBrowser } from "./fake-browser.js";
import { getTexts, type FakeAnalysisData } from "./fake-engine.js";

interface LabelledTopic {
  subjects: string[];
  label: string;
}

const isSubset = (first: string[], second: string[]) =>
  first.every((item) => second.includes(item));
const isSameSet = (first: string[], second: string[]) =>
  first.length === second.length && isSubset(first, second);
const selectItem = <T>(items: readonly T[], choice: number) => items[choice % items.length];

/** Each action uses `choice` to select among its possible arguments. */
export const ACTIONS = {
  train: (simulation) => simulation.start((project) => project.train()),
  stop: ({ project }) => project?.stopTraining(),
  continue: (simulation) => simulation.start((project) => project.continueTraining()),
  label: (simulation, choice) => simulation.typeLabel(choice),
  merge: (simulation, choice) =>
    simulation.start(async (project) => {
      const keys = project.currentEntry?.topics.map(({ key }) => key) ?? [];
      if (keys.length < 2) return;
      const mergeKeys = [selectItem(keys, choice)!, selectItem(keys, choice + 1)!];
      project.edit({ pendingChanges: { removeWords: [], seeds: [], mergeKeys } });
      await project.applyPendingChanges();
    }),
  checkStability: (simulation) => simulation.start((project) => project.checkStability(5)),
  undo: (simulation) => simulation.start((project) => project.undo()),
  restore: (simulation, choice) =>
    simulation.start((project) =>
      project.restoreEntry(selectItem(project.data.history.entries, choice)?.id ?? ""),
    ),
  add: (simulation, choice) =>
    simulation.start((project) => {
      project.addDocuments(createTable([`${project.data.name} added ${choice}`]));
      return project.includeAddedDocuments();
    }),
  export: (simulation) =>
    simulation.start((project) => project.runWithModel("export", ({ model }) => model.topics())),
  switchProject: (simulation, choice) => simulation.switchProject(choice),
  reload: (simulation) => simulation.reload(),
  crash(simulation, choice) {
    simulation.tab.engine.crash();
    // A view's query may or may not notice the crash before the next job does.
    if (choice % 2 === 0) simulation.start((project) => project.recover());
  },
} satisfies Record<string, (simulation: Simulation, choice: number) => unknown>;

export class Simulation {
  readonly browser = new FakeBrowser();
  tab = this.browser.openTab();
  labelCount = 0;

  readonly #typedLabels = new Map<string, LabelledTopic[]>();
  readonly #unexpectedErrors: unknown[] = [];
  readonly #analyses = new WeakMap<Blob, FakeAnalysisData>();
  #projectCount = 0;

  get project(): Project | undefined {
    return this.tab.manager.state.project;
  }

  /** Starts an operation on the open project, without waiting for it. */
  start(operation: (project: Project) => Promise<unknown>): void {
    if (this.project) this.#watch(operation(this.project));
  }

  async typeLabel(choice: number): Promise<void> {
    const { project } = this;
    const shownTopics = project && (await this.#listTopics(project));
    const topic = selectItem(project?.state.loadedModel?.topics ?? [], choice);
    if (!project || !topic || project !== this.project) return;
    const subjects = topic.words.map(({ word }) => word);
    const label = `label-${++this.labelCount}`;
    // Renaming a merged topic replaces the labels of its parts, unless the history still has them.
    const retained = (this.#typedLabels.get(project.data.name) ?? []).filter(
      (typed) =>
        !isSubset(typed.subjects, subjects) ||
        (typed.subjects.length < subjects.length &&
          shownTopics?.some((shown) => isSameSet(shown.subjects, typed.subjects))),
    );
    this.#typedLabels.set(project.data.name, [...retained, { subjects, label }]);
    project.setLabel(project.currentEntry!.topics.find(({ id }) => id === topic.id)!.key, label);
  }

  switchProject(choice: number): void {
    const { manager } = this.tab;
    const id = selectItem([undefined, ...this.browser.records.keys()], choice);
    const name = `project-${this.#projectCount++}`;
    this.#watch(
      id ? manager.openStoredProject(id) : manager.openNewProject(async () => createTestData(name)),
    );
  }

  /** The user heeds the warning about unsaved work. Jobs and other writes never complete. */
  async reload(): Promise<void> {
    const { manager, scheduler, openProjectId } = this.tab;
    const isStoreCall = (name: string) => name === "store";
    while (manager.state.hasUnsavedWork && (await scheduler.completeCall(0, isStoreCall)));
    assert(!manager.state.hasUnsavedWork, "unsaved work is not being saved");
    this.tab = this.browser.openTab(openProjectId);
    this.#watch(this.tab.manager.restoreSession());
  }

  async checkInvariants(): Promise<void> {
    assert.deepEqual([...this.#unexpectedErrors, ...this.tab.questions], []);
    const { project } = this;
    if (!project) return;
    const { name, tableVersion, history } = project.data;
    const loadedTexts = (project.state.loadedModel?.model as { data?: FakeAnalysisData })?.data
      ?.texts;
    for (const text of [...getTexts(tableVersion!.table), ...(loadedTexts ?? [])])
      assert(text.startsWith(`${name} `), `text crossed projects: "${text}" is in ${name}`);
    for (const entry of history.entries) {
      const { texts } = await this.#readAnalysis(entry);
      for (const text of texts)
        assert(text.startsWith(`${name} `), `text crossed projects: "${text}" is in ${name}`);
      assert.deepEqual(texts, getTexts(entry.tableVersion!.table));
    }
    this.#checkLabels(name, await this.#listTopics(project));
  }

  /** Reopens every stored project in a new tab, and checks the labels that an export would get. */
  async checkStoredProjects(): Promise<void> {
    await this.tab.scheduler.completeAll();
    await this.checkInvariants();
    this.project?.close();
    assert.equal(this.tab.engine.liveHandles.size, 0, "a closed project leaked engine handles");
    const names = Array.from(this.browser.records.values(), ({ project }) => project.state.name);
    assert.equal(new Set(names).size, names.length, "a project was copied");
    for (const name of this.#typedLabels.keys()) assert(names.includes(name), `${name} was lost`);

    this.tab = this.browser.openTab();
    const { manager, scheduler } = this.tab;
    for (const id of this.browser.records.keys()) {
      const project = (await scheduler.settle(manager.openStoredProject(id)))!;
      await this.checkInvariants();
      const exported = await scheduler.settle(
        project.runWithModel("export", ({ model }) => model.topics()),
      );
      assert.deepEqual(
        exported?.map(({ label }) => label),
        project.currentEntry?.topics.map((topic) => resolveLabel(topic, project.data.labels)),
      );
    }
  }

  #checkLabels(projectName: string, shownTopics: LabelledTopic[]): void {
    const typedLabels = this.#typedLabels.get(projectName) ?? [];
    for (const typed of typedLabels) {
      const holders = shownTopics.filter(({ label }) => label.split(" / ").includes(typed.label));
      for (const { subjects } of holders)
        assert(
          isSubset(typed.subjects, subjects),
          `${typed.label} moved from ${typed.subjects} to ${subjects}`,
        );
      const isMissing = shownTopics.some(
        (shown) => isSameSet(shown.subjects, typed.subjects) && shown.label !== typed.label,
      );
      assert(holders.length > 0 && !isMissing, `${typed.label} of ${typed.subjects} was lost`);
    }
  }

  /** Lists the topics of every history entry, with the labels that the page shows for them. */
  async #listTopics({ data: { history, labels } }: Project): Promise<LabelledTopic[]> {
    const shownTopics = [];
    for (const entry of history.entries) {
      for (const { id, subjects } of (await this.#readAnalysis(entry)).topics)
        shownTopics.push({
          subjects,
          label: resolveLabel(
            entry.topics.find((topic) => topic.id === id)!,
            labels,
          ),
        });
    }
    return shownTopics;
  }

  async #readAnalysis({ bytes }: HistoryEntry): Promise<FakeAnalysisData> {
    if (!this.#analyses.has(bytes)) this.#analyses.set(bytes, JSON.parse(await bytes.text()));
    return this.#analyses.get(bytes)!;
  }

  #watch(operation: Promise<unknown>): void {
    operation.catch((error) => isEngineFailure(error) || this.#unexpectedErrors.push(error));
  }
}
