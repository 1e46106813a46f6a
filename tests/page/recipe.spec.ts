import { expect } from "@playwright/test";
import { readTable, replayRecipe } from "../../dist/index.js";
import { createFile, createSurveyCsv, formatCsv, generateAnswers } from "./data.js";
import { test } from "./user.js";

const HEADER = ["respondent id", "region", "answer"];
const ROWS = generateAnswers(300).map(({ id, region, answer }) => [id, region, answer]);
const createSurvey = (rows: string[][]) => createFile("survey.csv", formatCsv([HEADER, ...rows]));

test("the page's recipe gives the same bytes in Node, and in another project", async ({
  user,
  page,
}) => {
  await user.dropFiles(createSurvey(ROWS.slice(0, 240)));
  await user.getButton("Keep my work here").click();
  await page.getByLabel("Preparation").check();
  await page.getByLabel("Count a word's forms as one").check();
  await user.dropFiles(createFile("seeds.dic", "%\n1\tDelivery\n%\nparcel*\t1\ncourier\t1\n"));
  await expect(page.getByRole("heading", { name: "Seeds" })).toBeVisible();
  await user.trainTopics(6);

  await user.getButton("voucher").first().click();
  await user.getButton(/^Remove/, page.getByRole("dialog")).click();
  await user.mergeTopics(2, 3);
  await expect(page.getByRole("article", { name: /^Topic/ })).toHaveCount(5);

  // An undone change and a reload must leave no trace.
  await user.mergeTopics(4, 5);
  await expect(page.getByRole("article", { name: /^Topic/ })).toHaveCount(4);
  await user.getButton("Undo").click();
  await expect(page.getByRole("article", { name: /^Topic/ })).toHaveCount(5);
  await user.waitUntilSaved();
  await page.reload();

  await user.openScreen("Data");
  await user.dropFiles(createSurvey(ROWS.slice(240)));
  await user.openScreen("Topics");
  await expect(page.getByText("The topics now cover 60 more documents")).toBeVisible();
  await page.getByLabel("Label of topic 2").fill("Merged");
  await user.openScreen("Export");
  await page.getByText("For other tools").click();
  const recipeFile = await user.downloadFile(user.getButton("Save recipe"));
  const model = await user.downloadFile(user.getButton("Save model"));
  const methods = await user.downloadText(user.getButton("Save as text"));

  const recipe = JSON.parse(recipeFile.buffer.toString());
  expect(recipe.operations).toMatchObject([
    { type: "create-corpus", options: { stem: true } },
    { type: "train", options: { seedWords: [{ words: ["parcel*", "courier"] }] } },
    { type: "refine", options: { merge: [[1, 2]], removeWords: ["voucher"] } },
    { type: "add-documents", input: { documents: 60 } },
    { type: "refine" },
  ]);
  const table = await readTable(new File([createSurvey(ROWS).buffer], "all.csv"));
  const replayed = await replayRecipe(recipe, table);
  expect(Buffer.compare(await replayed.save(), model.buffer)).toBe(0);

  await user.dropFiles(recipeFile, createSurveyCsv(299));
  await expect(page.getByRole("alert")).toContainText("expected 300 documents");
  await user.openScreen("Train");
  await user.dropFiles(createSurvey(ROWS), recipeFile);
  await expect(page.getByText("nothing differs from it")).toBeVisible();
  await expect(page.getByLabel("Label of topic 2")).toHaveValue("Merged");
  await user.openScreen("Export");
  expect((await user.downloadFile(user.getButton("Save model"))).buffer.equals(model.buffer)).toBe(
    true,
  );
  expect(await user.downloadText(user.getButton("Save as text"))).toBe(methods);
});
