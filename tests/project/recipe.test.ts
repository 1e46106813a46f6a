// A project on the real engine, whose recipes must survive whatever happens to it.
import { Worker } from "node:worker_threads";
import * as polytopic from "polytopic";
import { expect, test } from "vitest";
import { createProjectData } from "../../www/project/project-data.js";
import { Project } from "../../www/project/project.js";
import { readProjectFile, writeProjectFile } from "../../www/project/storage/project-file.js";
import { crashAtNextCall } from "../support/crash.js";

const sample = await polytopic.loadSample("wikipedia");
const records = Array.from({ length: 300 }, (_, row) => ({
  text: sample.document(row * 9).text.en,
}));
const table = await polytopic.readTable(new File([JSON.stringify(records)], "articles.json"));

/** The project trains by words alone. */
function openProject(name: string) {
  const data = createProjectData(name, table);
  return Project.open(polytopic, { ...data, settings: { ...data.settings, encoderMode: "off" } });
}

const saveWithRecipe = (project: Project) =>
  project.runWithModel("export", async ({ analysis }) => ({
    recipe: JSON.parse(JSON.stringify(await analysis.getRecipe())),
    bytes: await analysis.saveAnalysis(),
  }));

test("a training that was stopped, refined, recovered and reopened replays exactly", async () => {
  const project = await openProject("Articles");
  const training = project.train();
  project.stopTraining();
  expect(await training).toBe("stopped");
  const keys = project.currentEntry.topics.map(({ key }) => key);
  project.setLabel(keys[1], "Named");
  project.edit({
    pendingChanges: { removeWords: ["world"], seeds: [], mergeKeys: keys.slice(0, 2) },
  });
  await project.applyPendingChanges();

  crashAtNextCall(Worker.prototype, false);
  await expect(project.refit()).rejects.toMatchObject({ code: "engine-crashed" });
  await project.refit();
  const file = new File([await writeProjectFile(project.data)], "articles.polytopic");
  const { recipe, bytes } = await saveWithRecipe(
    await Project.open(polytopic, await readProjectFile(file)),
  );
  expect(recipe.labels).toEqual([{ topic: 0, label: "Named" }]);

  const other = await openProject("Other");
  const { operations } = await other.replayRecipe(recipe);
  expect(operations.map(({ type }) => type)).toEqual(["train", "refine", "refine", "replay"]);
  expect(operations.at(-1).differences).toEqual([]);
  expect(Buffer.compare((await saveWithRecipe(other)).bytes, bytes)).toBe(0);
});

test("a replay leaves the settings of a project in use, and reports another release", async () => {
  const analysis = await polytopic.train(await polytopic.createCorpus(table, { stem: true }), {
    topics: 3,
  });
  const recipe = { ...(await analysis.getRecipe()), release: "0.0.9" };
  const project = await openProject("Articles");
  const { operations } = await project.replayRecipe(recipe);
  expect(operations.at(-1).differences).toEqual([expect.stringContaining("0.0.9")]);
  expect(project.data).toMatchObject({ settings: { topics: 3 }, corpusOptions: { stem: true } });

  project.edit({ corpusOptions: {} });
  await project.replayRecipe(recipe);
  expect(project.data.corpusOptions).toEqual({});
});
