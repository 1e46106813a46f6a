import { expect } from "@playwright/test";
import { createFile, createSurveyCsv, formatCsv, generateAnswers } from "./data.js";
import { test } from "./user.js";

test("a search says how many passages have its words, and shows duplicates once", async ({
  user,
  page,
}) => {
  const texts = [
    ...generateAnswers(100).map(({ answer }) => answer),
    ...Array(12).fill("Café courier, café parcel."),
  ];
  await user.dropFiles(
    createFile("answers.csv", formatCsv([["text"], ...texts.map((text) => [text])])),
  );
  await user.trainTopics(4);
  await user.openScreen("Documents");
  await page.getByRole("radio", { name: "Search" }).check();
  const search = async (text: string) => {
    await page.getByLabel("Words or a sentence").fill(text);
    await user.getButton("Find").click();
  };
  const summary = page.getByRole("main").getByRole("status");

  await search("cashier");
  await expect(summary).toContainText(
    `${texts.filter((text) => text.includes("cashier")).length} passages have a word`,
  );
  await search("cafe");
  await expect(summary).toContainText("1 passage has a word");
  await expect(page.getByRole("article").filter({ hasText: "Café courier" })).toHaveText([
    /one of 12 with the same words/,
  ]);
  await search("zebra");
  await expect(summary).toHaveText(/^\s*Nothing was found.\s+The model doesn't know 1 word/);
  await expect(page.getByRole("article")).toHaveCount(0);
});

test("a trend's figure names its one group, and all passages of a cell are saved", async ({
  user,
  page,
}) => {
  await user.dropFiles(createSurveyCsv());
  await user.trainTopics(4);
  await user.openScreen("Compare");
  await page.getByRole("radio", { name: "Shares" }).check();
  for (const group of ["North", "South"])
    await page.getByRole("checkbox", { name: group }).uncheck();
  expect(await user.downloadText(user.getButton("Save SVG"))).toContain("region: West");

  await user.getButton("Read West").click();
  const quotations = await user.downloadText(user.getButton(/^Save all/));
  const counts = Array.from(quotations.matchAll(/, West(?: \(one of (\d+))?/g), ([, copies]) =>
    Number(copies ?? 1),
  );
  const expectedRows = generateAnswers(400).filter(
    ({ region, answer }) => region === "West" && answer,
  );
  expect(counts.reduce((sum, count) => sum + count)).toBe(expectedRows.length);
});

test("a trend's axis covers the widest interval of its table", async ({ user, page }) => {
  // The last year has two documents on different themes, so its interval is wide.
  const answers = generateAnswers(200).filter(({ answer }) => answer);
  const rows = answers.map(({ answer }, row) => [String(2000 + (row % 3)), answer]);
  for (const theme of ["delivery", "price"])
    rows.push(["2003", `${answers.find((row) => row.theme === theme)?.answer} depot`]);
  await user.dropFiles(createFile("years.csv", formatCsv([["year", "text"], ...rows])));
  await user.trainTopics(4);
  await user
    .getTopicCard("courier")
    .getByRole("link", { name: /Trend of topic/ })
    .click();
  await page.getByLabel("Over time").selectOption("By year");
  const interval = await page
    .getByRole("row", { name: /^2003/ })
    .getByRole("cell")
    .nth(3)
    .innerText();
  const ticks = await page
    .getByRole("figure")
    .locator("svg > text", { hasText: /^[\d.]+%$/ })
    .allTextContents();
  const high = parseFloat(interval.split("–")[1]!);
  expect(high).toBeGreaterThan(80);
  expect(Math.max(...ticks.map(parseFloat))).toBeGreaterThanOrEqual(high);
});

test("automatic training reports the number of topics that it chose", async ({ user, page }) => {
  await user.dropFiles(createSurveyCsv());
  await user.openScreen("Train");
  await page.getByLabel("Let the data choose").check();
  await page.getByLabel("Find topics by meaning").uncheck();
  await user.getButton("Train").click();
  await expect(page.getByText("4 topics in 400 documents")).toBeVisible();
  await user.openScreen("Train");
  await expect(page.getByText(/Finished after [\d,]+ passes, with 4 topics/)).toBeVisible();
});
