import { expect } from "@playwright/test";
import { readSheet } from "read-excel-file/node";
import { createFile, createSurveyCsv, formatCsv, generateAnswers } from "./data.js";
import { test, type User } from "./user.js";

const TICKED_WORD = "okonkwo";
const STOP_LISTED_WORD = "featherstone";
/** One answer repeats them, so that they are the top words of a topic. */
const SINGLE_DOCUMENT_WORDS = ["szymborska", "lymphoma", "tegucigalpa"];
const SHARED_EXPORTS = [
  "Topics CSV",
  "Words CSV",
  "HTML",
  "Save model",
  "Save as text",
  "JSON",
  "Topic keys",
  "Doc-topics",
  "Counts",
  "Vocabulary",
  "All words CSV",
  "For MALLET",
];

function createSensitiveSurvey() {
  const rows = generateAnswers(80).map(({ id, region, theme, answer }, row) => [
    row === 0 ? "Okonkwo-1" : id,
    region === "West" ? "Okonkwo's team" : region,
    String(1990 + (row % 10)),
    theme === "staff" ? `${answer} Okonkwo and Okonkwo and Okonkwo, Featherstone.` : answer,
  ]);
  rows.push(["R0", "North", "1999", `${SINGLE_DOCUMENT_WORDS.join(", ")}. `.repeat(30)]);
  return createFile("Okonkwo review.csv", formatCsv([["id", "region", "year", "answer"], ...rows]));
}

async function downloadAll(user: User, buttonNames: string[]) {
  const files = [];
  for (const name of buttonNames) files.push(await user.downloadFile(user.getButton(name)));
  return files;
}

/** Lists each occurrence of `words` in the files' names and bytes, in any letter case. */
function findWords(files: { name: string; buffer: Buffer }[], words: string[]): string[] {
  return files.flatMap(({ name, buffer }) => {
    const content = `${name} ${buffer.toString("latin1").replaceAll("\0", "")}`.toLowerCase();
    return words.filter((word) => content.includes(word)).map((word) => `${word} in ${name}`);
  });
}

test("no export without raw text holds a ticked, stop-listed or single-document word", async ({
  user,
  page,
}) => {
  await user.dropFiles(createSensitiveSurvey());
  await user.getButton("Keep my work here").click();
  await page.getByLabel("Preparation").check();
  await page.getByLabel("Join phrases").uncheck();
  await page.getByLabel("Fewest documents for a word").fill("1");
  await page.getByLabel("Remove these words too").fill(STOP_LISTED_WORD);
  await page.getByLabel("Always keep these words").fill(TICKED_WORD);
  await user.openScreen("Seeds");
  await user.getButton("Type a category").click();
  await page.getByRole("textbox", { name: "Category" }).fill("About Okonkwo");
  await page.getByLabel("Words, with commas").fill("okonkwo, cashier");
  await user.trainTopics(6);
  await user.labelTopic("courier", "OKONKWO's deliveries");

  const downloadSharedExports = async () => {
    await user.openScreen("Topics");
    await page.getByLabel("Map", { exact: true }).check();
    const files = await downloadAll(user, ["Save SVG"]);
    await user.openScreen("Compare");
    await page.getByRole("radio", { name: "Differences" }).check();
    await expect(user.getButton("Save SVG")).toHaveCount(2);
    for (const button of await user.getButton("Save SVG").all())
      files.push(await user.downloadFile(button));
    if (await user.getButton("Save as CSV").isHidden()) await page.getByText("The numbers").click();
    files.push(...(await downloadAll(user, ["Save as CSV", "Save as LaTeX"])));
    await page.getByLabel("Trends", { exact: true }).check();
    await page.getByLabel("Group by").selectOption("region");
    await expect(page.getByRole("img", { name: /by region/ })).toBeVisible();
    files.push(...(await downloadAll(user, ["Save SVG", "Save table as CSV"])));
    await user.openScreen("Export");
    await page.getByLabel("Trends", { exact: true }).check();
    await page.getByText("For other tools").click();
    return [...files, ...(await downloadAll(user, SHARED_EXPORTS))];
  };
  const toggleWordOption = async (name: string | RegExp) => {
    await user.openScreen("Topics");
    await user.openScreen("Export");
    await page.getByText("check the rarest words").click();
    await page.getByRole("checkbox", { name }).click();
  };
  const readTopicShares = (files: { name: string; buffer: Buffer }[]) =>
    files
      .find(({ name }) => name.endsWith(".html"))
      ?.buffer.toString()
      .match(/[\d.]+% of the text/g);

  // The search does find the words when they are not left out.
  await toggleWordOption(/only one document/);
  const completeFiles = await downloadSharedExports();
  expect(findWords(completeFiles, SINGLE_DOCUMENT_WORDS)).toEqual(
    expect.arrayContaining(
      ["topic-map.svg", "Okonkwo-review-report.html", "Okonkwo-review.model"].map(
        (name) => `lymphoma in ${name}`,
      ),
    ),
  );
  expect(findWords(completeFiles, [TICKED_WORD])).toHaveLength(completeFiles.length);

  await toggleWordOption(/only one document/);
  await toggleWordOption(TICKED_WORD);
  await user.waitUntilSaved();
  await page.reload();
  const files = await downloadSharedExports();
  expect(findWords(files, [TICKED_WORD, STOP_LISTED_WORD, ...SINGLE_DOCUMENT_WORDS])).toEqual([]);
  expect(readTopicShares(files)).toHaveLength(6);
  expect(readTopicShares(files)).toEqual(readTopicShares(completeFiles));

  await user.getButton("Save recipe").click();
  await expect(page.getByRole("alert")).toContainText(/The recipe needs “.*okonkwo/i);
  await user.openScreen("Dictionary");
  expect(await user.downloadText(user.getButton("Save dictionary (.dic)"))).toBe(
    "%\n1\tAbout …\n%\ncashier\t1\n",
  );

  await user.openScreen("Export");
  await page.getByLabel("Quotations").check();
  expect(findWords(await downloadAll(user, ["HTML"]), [TICKED_WORD])).toEqual([]);
});

test("the methods paragraph describes the training, and then each refinement", async ({
  user,
  page,
}) => {
  await user.dropFiles(createSurveyCsv());
  await user.openScreen("Train");
  await page.getByText("More", { exact: true }).click();
  await page.getByLabel("Starts", { exact: true }).fill("3");
  await user.trainTopics(4);
  await user.openScreen("Export");
  const paragraph = await user.downloadText(user.getButton("Save as text"));
  const [trained, stability] = paragraph.split(" A topic's stability");
  expect(stability).toContain("fresh runs that had no part in the consensus");
  expect(trained).toMatch(/with 4 topics.*sampled, sparse variant.*consensus of 3 starts/);

  await user.openScreen("Topics");
  await user.mergeTopics(1, 3);
  await expect(page.getByRole("article")).toHaveCount(3);
  await user.openScreen("Export");
  expect(await user.downloadText(user.getButton("Save as text"))).toContain(
    `${trained} The model was then refined by merging topics 1 and 3, without a re-fit. The final model has 3 topics.`,
  );
});

test("a workbook has dates as dates, postcodes as text, and all of an overlong text", async ({
  user,
  page,
}) => {
  const longText = "The courier lost my parcel. ".repeat(1500);
  const rows = generateAnswers(40).map(({ answer }, row) => [
    "2024-03-15",
    row % 2 ? "02134" : "90210",
    row ? answer : longText,
  ]);
  await user.dropFiles(createFile("long.csv", formatCsv([["date", "postcode", "text"], ...rows])));
  await user.trainTopics(2);
  await user.openScreen("Export");
  await expect(page.getByText("1 text is longer than an Excel cell can be")).toBeVisible();
  const [, first = []] = await readSheet(
    (await user.downloadFile(user.getButton("Excel"))).buffer,
    { trim: false },
  );
  expect(first.slice(0, 2)).toEqual([new Date("2024-03-15"), "90210"]);
  expect(first.filter((cell) => String(cell).includes("parcel. The")).join("")).toBe(longText);
});
