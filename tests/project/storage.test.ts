import "fake-indexeddb/auto";
import * as polytopic from "polytopic";
import { afterEach, describe, expect, test } from "vitest";
import { resolveLabel } from "../../www/project/labels.js";
import { resolveCorpusOptions, type ProjectData } from "../../www/project/project-data.js";
import { Project } from "../../www/project/project.js";
import { RELEASE } from "../../www/project/release.js";
import { toSeedWords } from "../../www/project/seed-categories.js";
import { openContainer, writeContainer } from "../../www/project/storage/container.js";
import { IndexedDbStore } from "../../www/project/storage/indexed-db-store.js";
import { readProjectFile, writeProjectFile } from "../../www/project/storage/project-file.js";
import { WriteConflictError } from "../../www/project/storage/project-store.js";
import { deserializeProject, serializeProject } from "../../www/project/storage/serialization.js";
import { readFixture, restoreDatabase, VERSION_1_STORAGE } from "./version-1-storage.js";

const readFile = (content: BlobPart) => readProjectFile(new File([content], "survey.polytopic"));
const getLabels = ({ history, labels }: ProjectData) =>
  history.entries.map(({ topics }) => topics.map((topic) => resolveLabel(topic, labels)));

async function expectWholeSurvey(data: ProjectData) {
  expect(getLabels(data)).toEqual([["Shipping", "Prix élevé", ""]]);
  expect(resolveCorpusOptions(data).extraStopWords).toEqual(["basically", "stuff"]);
  expect(toSeedWords(data.categories, [])).toEqual([
    { label: "Shipping", words: ["pa*"], exclude: ["password"] },
  ]);
  expect(data.tableVersion?.table.roles).toMatchObject({ text: ["answer"], group: "region" });
  expect(data.history.entries[0]?.operations).toMatchObject([
    { type: "train", release: "0.1.0", outcome: { topicCount: 4 }, settings: { topics: 4 } },
    {
      type: "refine",
      removeWords: ["stuff"],
      seeds: [{ topic: 1, word: "refund" }],
      merge: [3, 2],
      topicCount: 3,
    },
    { type: "refine", addedDocumentCount: 8, removeWords: [] },
    { type: "check-stability", starts: 5 },
  ]);

  const project = await Project.open(polytopic, data);
  const { table } = data.tableVersion!;
  const columns = table.columns.map((name) => ({ name, values: table.column(name) }));
  const rows = await project.runWithModel("export", ({ analysis }) =>
    analysis!.export("documents-csv", { columns }),
  );
  expect(Buffer.from(await rows!.arrayBuffer()).toString()).toBe(
    readFixture("version-1-rows.csv").toString(),
  );
  project.close();
}

describe("project files", () => {
  test("version 1 opens whole, and exports the rows that release 0.1.0 did", async () => {
    await expectWholeSurvey(await readFile(readFixture("version-1.polytopic")));
  });

  test("version 2 records its release, and a section with an unknown tag is ignored", async () => {
    const container = await openContainer(
      await writeProjectFile(await readFile(readFixture("version-1.polytopic"))),
    );
    const { release, sections } = await container.readHeader<{
      release: string;
      sections: [string, number][];
    }>();
    expect([container.formatVersion, release]).toEqual([2, RELEASE]);
    const payloads = [new Blob(["new"]), ...Object.values(container.slicePayloads(sections))];
    await expectWholeSurvey(
      await readFile(
        writeContainer(2, { release, sections: [["encoder/1", 3], ...sections] }, payloads),
      ),
    );
  });

  test("the history, with its labels and tables, survives a round trip", async () => {
    const project = await Project.open(
      polytopic,
      await readFile(readFixture("version-1.polytopic")),
    );
    project.addDocuments(
      await polytopic.readTable(["The courier lost my parcel.\nThe cashier was rude."], {
        split: "line",
      }),
    );
    await project.train();
    project.setLabel(project.currentEntry!.topics[3]!.key, "Staff");
    await project.undo();
    const data = await readFile(await writeProjectFile(project.data));
    project.close();
    expect(getLabels(data)).toEqual([
      ["Shipping", "Prix élevé", ""],
      ["Shipping", "", "", "Staff"],
    ]);
    expect(data.history.entries.map(({ tableVersion }) => tableVersion?.table.length)).toEqual([
      68, 70,
    ]);
    expect(data.history.currentId).toBe(data.history.entries[0]?.id);
  });

  test.each([
    ["truncated", readFixture("version-1.polytopic").subarray(0, -1), "cut short or damaged"],
    ["stateless", 'Polytopic project 2 16\n{"sections":[]}\n', "cut short or damaged"],
    ["newer", "Polytopic project 3 0\n", "newer Polytopic"],
  ])("a %s file is refused by name", async (_kind, content, message) => {
    await expect(readFile(content)).rejects.toThrow(new RegExp(`survey.polytopic.*${message}`));
  });
});

describe("IndexedDB", () => {
  const store = new IndexedDbStore(VERSION_1_STORAGE.name);
  const getId = (name: string) =>
    VERSION_1_STORAGE.projects.find(({ state }) => state.name === name)!.id;
  const readData = async (name: string) =>
    deserializeProject((await store.getProject(getId(name)))!.project);

  afterEach(() => store.deleteAllProjects());

  test("version 1 is listed, and opens whole before and after it is rewritten", async () => {
    await restoreDatabase(VERSION_1_STORAGE);
    expect(await store.listProjects()).toMatchObject([
      { name: "survey", documentCount: 68, topicCount: 3 },
      { name: "notes", documentCount: 35, topicCount: 4 },
    ]);
    const data = await readData("survey");
    await expectWholeSurvey(data);
    await store.putProject(getId("survey"), await serializeProject(data), 1);
    await expectWholeSurvey(await readData("survey"));
  });

  test("a version 1 analysis retains the table and the roles that it was trained on", async () => {
    await restoreDatabase(VERSION_1_STORAGE);
    const data = await readData("notes");
    const tables = [data, data.history.entries[0]!].map(({ tableVersion }) => tableVersion!.table);
    expect(tables.map(({ length, roles }) => [length, roles.text.length])).toEqual([
      [35, 2],
      [30, 1],
    ]);
    expect(getLabels(data)[0]).toContain("Post");
  });

  test("a write with a stale count is refused, and changes nothing", async () => {
    await restoreDatabase(VERSION_1_STORAGE);
    const other = await serializeProject(await readData("notes"));
    await expect(store.putProject(getId("survey"), other, 0)).rejects.toThrow(WriteConflictError);
    await expectWholeSurvey(await readData("survey"));
  });
});
