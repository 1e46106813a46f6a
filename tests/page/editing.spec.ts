import { expect } from "@playwright/test";
import {
  createFile,
  createSurveyCsv,
  createTranslationsCsv,
  formatCsv,
  generateAnswers,
  THEMES,
} from "./data.js";
import { test } from "./user.js";

test("a job does not follow the user into another project", async ({ user, page }) => {
  await user.dropFiles(createTranslationsCsv());
  await user.getButton("Keep my work here").click();
  await expect(page.getByText("150 rows, none")).toBeVisible();
  await page.getByRole("link", { name: "Polytopic" }).click();
  await user.dropFiles(createSurveyCsv());
  await expect(page.getByText("400 rows, 2 empty")).toBeVisible();
  await user.trainTopics(4);

  const resumeEngine = await user.pauseEngine();
  await user.getButton("Check stability").click();
  await page.getByRole("link", { name: "Polytopic" }).click();
  await user.getButton("translations").click();
  await expect(page.getByText("150 rows, none")).toBeVisible();
  await resumeEngine();
  await expect(page.getByText("The model reads 6,300 words")).toBeVisible();
  await expect(page.getByRole("navigation").getByRole("link")).toHaveText([
    "Data",
    "Seeds",
    "Train",
  ]);
});

test("a label that is being typed when a job ends keeps its text and its focus", async ({
  user,
  page,
}) => {
  await user.dropFiles(createSurveyCsv());
  await user.trainTopics(4);
  const label = user.getTopicCard("courier").getByRole("textbox");
  const resumeEngine = await user.pauseEngine();
  await user.getButton("Check stability").click();
  await label.pressSequentially("Late ");
  await resumeEngine();
  await expect(user.getTopicCard("courier")).toContainText("Stability");
  await page.keyboard.type("parcels");
  await expect(label).toHaveValue("Late parcels");
});

test("merging joins two names, and the history has the name of an undone merge", async ({
  user,
  page,
}) => {
  await user.dropFiles(createSurveyCsv());
  await user.trainTopics(4);
  await page.getByLabel("Label of topic 1").fill("First");
  await page.getByLabel("Label of topic 2").fill("Second");
  await user.mergeTopics(1, 2);
  await expect(page.getByLabel("Label of topic 1")).toHaveValue("First / Second");
  await page.getByLabel("Label of topic 1").fill("Both");
  await user.getButton("Undo").click();
  await expect(page.getByLabel("Label of topic 1")).toHaveValue("First");
  await expect(page.getByLabel("Label of topic 2")).toHaveValue("Second");
  await user.getButton("History").click();
  await user
    .getButton("Bring back", page.getByRole("listitem").filter({ hasText: "Both" }))
    .click();
  await expect(page.getByLabel("Label of topic 1")).toHaveValue("Both");
});

test("added documents can be re-fitted, with a list of the changed rows, and undone", async ({
  user,
  page,
}) => {
  const createAnswers = (texts: string[]) =>
    createFile("answers.csv", formatCsv([["text"], ...texts.map((text) => [text])]));
  const getThemeTexts = (theme: string) =>
    generateAnswers(300)
      .filter((row) => row.theme === theme && row.answer)
      .map(({ answer }) => answer);
  // Five topics split two themes arbitrarily, so a re-fit moves some rows.
  const texts = [...getThemeTexts("delivery"), ...getThemeTexts("price")];
  await user.dropFiles(createAnswers(texts));
  await user.trainTopics(5);
  await user.openScreen("Export");
  const readTopTopics = async () => {
    const [header = [], ...rows] = (await user.downloadText(user.getButton("CSV")))
      .trim()
      .replace(/"[^"]*"/g, "")
      .split(/\r?\n/)
      .map((line) => line.split(","));
    return rows.map((row) => row[header.indexOf("top_topic")]);
  };
  const original = await readTopTopics();
  const listChangedRows = (topics: unknown[]) =>
    original.flatMap((topic, row) => (topic === topics[row] ? [] : [row]));

  await user.openScreen("Data");
  await user.dropFiles(
    createAnswers(getThemeTexts("delivery").map((text) => `${text} ${THEMES.delivery.join(", ")}`)),
  );
  await expect(user.getButton("Re-fit all")).toBeVisible();
  await user.openScreen("Export");
  expect(listChangedRows(await readTopTopics())).toEqual([]);

  await user.openScreen("Topics");
  await user.getButton("Re-fit all").click();
  await user.getButton("Show which").click();
  const changedRows = (await user.downloadText(user.getButton("Save these rows as CSV")))
    .trim()
    .split(/\r?\n/)
    .slice(1);
  await user.getButton("Close").click();
  await user.openScreen("Export");
  const changed = listChangedRows(await readTopTopics());
  expect(changed.length).toBeGreaterThan(0);
  expect(changedRows.slice(0, changed.length)).toEqual(
    changed.map((row) => expect.stringContaining(texts[row]!)),
  );

  await user.openScreen("Data");
  await user.getButton("Undo").click();
  await expect(page.getByText(`${texts.length} rows, none empty`)).toBeVisible();
  await user.openScreen("Export");
  expect(await readTopTopics()).toEqual(original);
});

test("removed seeds come back, and an edited stop list outlives its checkbox", async ({
  user,
  page,
}) => {
  await user.dropFiles(createSurveyCsv());
  await page.getByLabel("Preparation").check();
  await page.getByLabel("English stop words").fill("the, courier");
  await page.getByLabel("Remove stop words").uncheck();
  await page.getByLabel("Remove stop words").check();
  await expect(page.getByLabel("English stop words")).toHaveValue("the, courier");

  await user.openScreen("Seeds");
  await user.dropFiles(createFile("service.dic", "%\n1\tShipping\n%\npa*\t1\n"));
  await user.getButton("Remove all").click();
  await user.getButton("Undo").click();
  await expect(page.getByLabel("Words, with commas")).toHaveValue("pa*");
});

test("unticking a seed's match in one language leaves it in the other", async ({ user, page }) => {
  const rows = Array.from({ length: 30 }, (_, row) =>
    row % 2
      ? ["piano song melody", "piano chanson mélodie"]
      : ["ocean sailor storm", "océan marin tempête"],
  );
  await user.dropFiles(createFile("aligned.csv", formatCsv([["en", "fr"], ...rows])));
  await user.openScreen("Seeds");
  await user.getButton("Type a category").click();
  for (const language of ["English", "French"])
    await page.getByLabel(`${language} words`).fill("piano");
  await page.keyboard.press("Tab");
  await page.getByRole("checkbox", { name: /piano.*French/ }).uncheck();
  await expect(page.getByText("15 matches in your texts")).toBeVisible();
  await expect(page.getByRole("checkbox", { name: /piano.*English/ })).toBeChecked();
});

test("unticking a seed's match unticks the phrases that contain it", async ({ user, page }) => {
  const texts = Array.from({ length: 30 }, (_, row) => [
    row % 2 ? "The grand piano sang." : "A piano, a pianist.",
  ]);
  await user.dropFiles(createFile("music.csv", formatCsv([["text"], ...texts])));
  await page.getByLabel("Preparation").check();
  await page.getByLabel("Always join these phrases").fill("grand piano");
  await user.openScreen("Seeds");
  await user.dropFiles(createFile("music.dic", "%\n1\tMusic\n%\npian*\t1\n"));
  await page.getByRole("checkbox", { name: /^piano \d/ }).uncheck();
  await expect(page.getByRole("checkbox", { name: /^grand piano/ })).not.toBeChecked();
  await expect(page.getByRole("checkbox", { name: /^pianist/ })).toBeChecked();
});
