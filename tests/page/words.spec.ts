import { expect } from "@playwright/test";
import { createFile, formatCsv, generateAnswers } from "./data.js";
import { test } from "./user.js";

test("splits and joins stems, keeps that with the project, and names seeds' overlaps", async ({
  user,
  page,
}) => {
  const answers = [
    "Imports of grain, imports of ore",
    "An important child, important children, important",
  ];
  const rows = Array.from({ length: 40 }, (_, row) => [`R${row}`, answers[row % 2]!]);
  await user.dropFiles(createFile("answers.csv", formatCsv([["id", "text"], ...rows])));
  await user.getButton("Keep my work here").click();
  await page.getByRole("radio", { name: "Preparation" }).check();
  await page.getByLabel("Count a word's forms as one").check();
  await page.getByRole("radio", { name: "Vocabulary" }).check();

  await user.getButton("Forms of important").click();
  await page.getByRole("dialog").getByLabel("imports").check();
  await user.getButton("Split off as another word").click();
  const getWord = (name: string) => page.getByRole("checkbox", { name, exact: true });
  await expect(getWord("imports 40")).toBeVisible();
  await getWord("child 20").check();
  await getWord("children 20").check();
  await user.getButton("Count as one word").click();
  await expect(getWord("child 40")).toBeVisible();
  await user.waitUntilSaved();
  await page.reload();
  await expect(getWord("child 40")).toBeVisible();
  await user.getButton("Clear: imports").click();
  await expect(getWord("important 100")).toBeVisible();

  await user.openScreen("Seeds");
  await user.dropFiles(
    createFile("seeds.txt", "trade: imported, importing, ore\nvalue: importan*, child"),
  );
  const trade = page.getByRole("region", { name: "trade" });
  await expect(trade.getByRole("checkbox")).toHaveCount(2);
  await expect(trade).toContainText(/Also in value\s+important/);
  await expect(trade.getByRole("group", { name: "imported" })).toContainText("imported →");
  await expect(trade).not.toContainText("Not in the vocabulary");
});

test("models one column and quotes another", async ({ user, page }) => {
  const rows = generateAnswers(100).map(({ id, answer }) => [id, answer, `Verbatim: ${answer}`]);
  await user.dropFiles(createFile("lemmas.csv", formatCsv([["id", "lemmas", "text"], ...rows])));
  await page.getByLabel("Role of lemmas").selectOption("Text");
  await page.getByLabel("Role of text").selectOption("Text to quote");
  await expect(page.getByLabel("What the model reads")).not.toContainText("Verbatim");
  await user.trainTopics(4);
  await user.openScreen("Documents");
  await expect(page.getByRole("article").first()).toContainText("Verbatim: The");
});

test("shows six languages at once, and saves a table of chosen topics and words", async ({
  user,
  page,
}) => {
  const languages = ["en", "de", "fr", "es", "it", "nl"];
  const rows = generateAnswers(120).map(({ id, answer }) => [
    id,
    ...languages.map((language) =>
      answer.replace(/\w{5,}/g, language === "en" ? "$&" : `$&${language}`),
    ),
  ]);
  await user.dropFiles(createFile("six.csv", formatCsv([["id", ...languages], ...rows])));
  await user.openScreen("Seeds");
  await user.dropFiles(createFile("seeds.txt", "delivery: parcel, courier\nspace: comet, orbit"));
  await user.trainTopics(4);
  await user.openScreen("Languages");
  await expect(page.getByRole("columnheader", { name: "Dutch" })).toBeInViewport({ ratio: 1 });

  await user.getButton("Save as a table").click();
  const dialog = page.getByRole("dialog");
  await dialog.getByText("Topics: 4 of 4").click();
  await user.getButton("Untick all").click();
  await expect(user.getButton("Save for CSV")).toBeDisabled();
  await dialog.getByLabel("1. delivery").check();
  for (const name of ["German", "French", "Spanish", "Italian"])
    await dialog.getByLabel(name).uncheck();
  await dialog.getByRole("button", { name: /^depot,?$/ }).click();
  const [header, row, end] = (await user.downloadText(user.getButton("Save for CSV"))).split("\n");
  expect([header, end]).toEqual(["\ufeffTopic,English,Dutch", ""]);
  expect(row).toMatch(/^1\. delivery,".*parcel\*.*",".*depotnl/);
  expect(row).not.toMatch(/depot\b/);
  const word = await user.downloadFile(user.getButton("Save for Word"));
  expect([word.name, word.buffer.toString("latin1", 0, 2)]).toEqual([
    "topics-by-language.docx",
    "PK",
  ]);

  await page.keyboard.press("Escape");
  await user.openScreen("Export");
  await expect(page.getByRole("main")).toContainText("We seeded “delivery” (2 words).");
  await expect(page.getByRole("main")).toContainText("category “space”, which got no topic.");
});
