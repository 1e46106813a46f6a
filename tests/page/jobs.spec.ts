import { expect } from "@playwright/test";
import { readSheet } from "read-excel-file/node";
import {
  generateAnswers,
  createFile,
  createSurveyCsv,
  createSurveyWorkbook,
  THEMES,
  TRANSLATED,
  createTranslationsCsv,
} from "./data.js";
import { test, User } from "./user.js";

test("a historian charts a topic over time by party @firefox", async ({ user, page }) => {
  await user.getButton(/State of the Union/).click();
  await user.labelTopic("terrorists", "Terrorism");
  await user
    .getTopicCard("terrorists")
    .getByRole("link", { name: /Trend of topic/ })
    .click();
  await page.getByLabel("Group by").selectOption("party");
  await page.getByLabel("Over time").selectOption("By decade");
  await expect(page.getByRole("img", { name: /Terrorism, by party/ })).toBeVisible();

  const figure = await user.downloadText(user.getButton("Save SVG"));
  for (const text of ["Terrorism, by party", "Republican", "Democratic", "1900"])
    expect(figure).toContain(text);
  expect(
    (await user.downloadFile(user.getButton("Save PNG"))).buffer.toString("latin1", 1, 4),
  ).toBe("PNG");

  const [header = [], ...rows] = (await user.downloadText(user.getButton("Save table as CSV")))
    .trim()
    .split(/\r?\n/)
    .map((line) => line.split(","));
  const mean = (row: string[]) => Number(row[header.indexOf("mean")]);
  expect(rows.toSorted((a, b) => mean(b) - mean(a))[0]).toContainEqual(
    expect.stringMatching(/^(19[7-9]|20[0-2])0s$/),
  );

  await user.getButton("Read Democratic, 2010s").click();
  await expect(page.getByRole("article").first()).toContainText(/Democratic, 201\d/);
  expect(await user.downloadText(user.getButton(/^Save all \d+ with citations/))).toMatch(
    /terror.*”\n— Barack Obama, Democratic, 201\d, \d+% into the text/s,
  );

  await page.goBack();
  await expect(page.getByRole("img", { name: /Terrorism, by party/ })).toBeVisible();

  await page.getByLabel("Compare with").selectOption({ index: 1 });
  await expect(page.getByRole("img", { name: /^Topics \d+ and \d+, by party/ })).toContainText(
    /Democratic: \d+\. Terrorism/,
  );
  await expect(page.getByRole("columnheader", { name: "95% interval" })).toHaveCount(2);
  const comparison = await user.downloadText(user.getButton("Save table as CSV"));
  expect(comparison.trim().split("\n")).toHaveLength(1 + 2 * rows.length);

  await user.getButton(/^Read Democratic, 2010s: \d+\. Terrorism/).click();
  await page.getByText("Citations", { exact: true }).click();
  await page.getByRole("checkbox", { name: "party" }).uncheck();
  await page.getByRole("checkbox", { name: "id", exact: true }).check();
  await expect(page.getByRole("article").first().getByRole("heading")).toHaveText(
    /^Barack Obama, 201\d$/,
  );

  await user.openScreen("Export");
  await page.getByLabel("By passage").first().check();
  const passages = await user.downloadText(user.getButton("CSV"));
  expect(passages).toMatch(
    /^\ufeffid,year,president,party,document,passage,start,end,text,status,.*\n.*,1,1,0,\d+,"Fellow.*\n.*,1,2,/,
  );
  expect(await user.downloadText(user.getButton("Save as text"))).toMatch(
    /233 documents.*20 topics.*random seed 1/,
  );
});

test("an analyst codes 5,000 open answers, and finds it all there the next day", async ({
  user,
  page,
  context,
  site,
}) => {
  await user.dropFiles(await createSurveyWorkbook(5000));
  await expect(page.getByText("5,000 rows, 20 empty, all kept in the export")).toBeVisible();
  await user.getButton("Keep my work here").click();

  await page.getByLabel("Vocabulary").check();
  await page.getByRole("checkbox", { name: /^basically/ }).check();
  await user.getButton("Remove 1 word").click();
  await expect(page.getByRole("checkbox", { name: /^basically/ })).toBeHidden();

  await user.trainTopics(4);
  for (const [theme, [word = ""]] of Object.entries(THEMES)) await user.labelTopic(word, theme);
  await user.getButton("stuff").first().click();
  await expect(page.getByRole("dialog").locator("mark").first()).toHaveText("stuff");
  await user.getButton("Remove from all topics").click();
  await user.getButton("Apply").click();
  await expect(user.getButton("stuff")).toHaveCount(0);

  await user.openScreen("Export");
  const [header = [], ...rows] = await readSheet(
    (await user.downloadFile(user.getButton("Excel"))).buffer,
  );
  const given = generateAnswers(5000);
  expect(rows.map((row) => row.slice(0, 3))).toEqual(
    given.map(({ id, region, answer }) => [id, region, answer || null]),
  );
  const label = header.findIndex((name) => /top.*label/i.test(String(name)));
  expect(rows.map((row) => row[label])).toEqual(
    given.map(({ theme, answer }) => (answer ? theme : null)),
  );
  const exported = await user.downloadText(user.getButton("CSV"));
  const project = await user.downloadFile(user.getButton("Save project"));
  await expect(page.getByText("Saved ·")).toBeVisible();
  await page.close();

  const expectProjectRestored = async (later: User) => {
    await expect(later.getTopicCard("courier").getByRole("textbox")).toHaveValue("delivery");
    await later.openScreen("Export");
    expect(await later.downloadText(later.getButton("CSV"))).toBe(exported);
    await later.openScreen("Data");
    await later.page.getByRole("radio", { name: "Vocabulary" }).check();
    await expect(later.getButton("Clear: basically")).toBeVisible();
  };
  const tomorrow = new User(await context.newPage());
  await tomorrow.openPage(site.url);
  await tomorrow.getButton("survey").click();
  await expectProjectRestored(tomorrow);

  const colleague = new User(await context.browser()!.newPage());
  await colleague.openPage(site.url);
  await colleague.dropFiles(project);
  await expectProjectRestored(colleague);
  await colleague.page.close();
});

test("a researcher reads topics in three languages, and searches across them", async ({
  user,
  page,
}) => {
  await user.dropFiles(createTranslationsCsv());
  await user.trainTopics(3);
  await user.openScreen("Languages");

  for (const words of Object.values(TRANSLATED)) {
    const [english = "", ...others] = words[0]?.split(" ") ?? [];
    for (const word of others)
      await expect(page.getByRole("row").filter({ hasText: english })).toContainText(word);
  }

  await page.getByLabel("Search across languages").fill("a doctor and a nurse");
  await page.getByLabel("Written in").selectOption("English");
  await page.getByLabel("Find texts in").selectOption("Chinese");
  await user.getButton("Find").click();
  const found = page.getByRole("list", { name: "Documents found" }).getByRole("listitem");
  await expect(found).toHaveText(Array(6).fill(/^medicine-\d+.*医生/s));

  await found.first().getByRole("button").click();
  await expect(page.getByRole("dialog").locator("[lang=ar]")).toHaveCSS("direction", "rtl");
  await expect(page.getByRole("dialog").locator("[lang=zh]")).toHaveCSS("direction", "ltr");
});

test("a psychologist checks a dictionary's wildcards, and sees what the model added", async ({
  user,
  page,
}) => {
  await user.dropFiles(createSurveyCsv());
  await user.openScreen("Seeds");
  await user.dropFiles(
    createFile(
      "service.dic",
      "%\n1\tShipping\n2\tManners\n3\tAnimals\n%\npa*\t1\nrude\t2\nfriend*\t2\nzebra*\t3\n",
    ),
  );

  const shipping = page.getByRole("region", { name: "Shipping" });
  await expect(shipping.getByRole("checkbox")).toHaveCount(3);
  await shipping.getByRole("checkbox", { name: /^password \d+/ }).uncheck();
  await expect(page.getByRole("region", { name: "Animals" })).toContainText("No match");

  await user.trainTopics(4);
  const card = page.getByRole("article", { name: "Topic 1" });
  const words = (group: string) =>
    card.getByRole("group", { name: group }).getByRole("button").allTextContents();
  await expect(card.getByRole("textbox")).toHaveValue("Shipping");
  expect((await words("Your seed words")).sort()).toEqual(["package", "parcel"]);
  expect(await words("Added by the model")).toEqual(
    expect.arrayContaining(["courier", "tracking", "depot"]),
  );
});
