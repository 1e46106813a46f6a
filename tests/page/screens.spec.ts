import { expect } from "@playwright/test";
import { formatCsv, createFile, createSurveyCsv } from "./data.js";
import { test, User } from "./user.js";

test("it has threads on a host with no headers @firefox", async ({ user }) => {
  expect(await user.page.evaluate(() => crossOriginIsolated)).toBe(true);
});

test("without service workers it trains on one thread", async ({ browser, site }) => {
  const user = new User(await browser.newPage());
  await user.page.addInitScript(() => Reflect.deleteProperty(Navigator.prototype, "serviceWorker"));
  await user.openPage(site.url);
  await expect(user.page.getByText("1 thread ·")).toBeVisible();
  await user.dropFiles(createSurveyCsv());
  await user.trainTopics(4);
  await user.page.close();
});

test("training shows its topics, stops with a usable result, and continues", async ({
  user,
  page,
}) => {
  await user.getButton(/State of the Union/).click();
  await expect(page.getByRole("article").first()).toBeVisible();
  await user.openScreen("Train");
  await page.getByText("More", { exact: true }).click();
  await page.getByLabel("Method").selectOption("mean-field");
  await page.getByLabel("Number of topics", { exact: true }).fill("60");
  await user.getButton("Train").click();
  await expect(
    page.getByRole("list", { name: "Topics as they form" }).getByRole("listitem"),
  ).toHaveCount(60);
  await user.getButton("Stop").click();
  await expect(page.getByText(/Stopped after \d+ pass(es)?, with 60 topics/)).toBeVisible();
  await user.getButton("Continue").click();
  await user.getButton("Stop").click();
  await page.getByRole("link", { name: "Read the topics" }).click();
  await expect(page.getByRole("article")).toHaveCount(60);
});

test("merging, seeding and stability keep labels, and can be undone", async ({ user, page }) => {
  await user.dropFiles(createSurveyCsv());
  await user.trainTopics(4);
  await user.labelTopic("courier", "Delivery");
  await user.getButton("Check stability").click();
  await expect(user.getTopicCard("courier")).toContainText(/Stability \d+%/);

  for (const word of ["courier", "password"])
    await user.getTopicCard(word).getByRole("checkbox").check();
  await user.getButton("refund").first().click();
  await user.getButton("Seed").click();
  await user.getButton("Merge").click();
  await expect(page.getByRole("article")).toHaveCount(3);
  await expect(page.getByRole("group", { name: "Your seed words" })).toContainText("refund");

  await user.getButton("Undo").click();
  await expect(page.getByRole("article")).toHaveCount(4);
  await expect(user.getTopicCard("courier").getByRole("textbox")).toHaveValue("Delivery");
});

test("counts can be compared, and unseen documents scored or added", async ({ user, page }) => {
  await user.dropFiles(createSurveyCsv());
  await user.trainTopics(4);
  await user.openScreen("Train");
  await page.getByText("More", { exact: true }).click();
  await page.getByLabel("Numbers of topics to compare").fill("4, 2, 2");
  await user.getButton("Compare").click();
  await expect(page.getByRole("row", { name: /Suggested/ })).toContainText("Use 4");
  await expect(user.getButton(/^Use \d/)).toHaveText(["Use 2", "Use 4"]);
  await page.getByLabel("Score held-out documents").setInputFiles(createSurveyCsv(50));
  await expect(page.getByText(/Perplexity \d+ on 50 documents/)).toBeVisible();

  await user.openScreen("Data");
  await user.dropFiles(createSurveyCsv(50));
  await expect(page.getByText("The topics now cover 50 more documents")).toBeVisible();
  await user.openScreen("Topics");
  await expect(page.getByText("4 topics in 450 documents")).toBeVisible();
});

test("documents can be searched and filtered, and a saved model reads new text", async ({
  user,
  page,
}) => {
  await user.dropFiles(createSurveyCsv());
  await user.trainTopics(4);
  await user.labelTopic("courier", "Delivery");
  await user.openScreen("Documents");
  await page.getByRole("radio", { name: "Search" }).check();
  await page.getByLabel("Words or a sentence").fill("cashier");
  await user.getButton("Find").click();
  await page.getByText("Filters").click();
  await page.getByRole("combobox", { name: "Column" }).selectOption("region");
  await page.getByLabel("Value").selectOption("West");
  await expect(page.getByRole("article")).toHaveText(Array(8).fill(/West.*cashier/s));
  await user.getButton("Find similar").first().click();
  await expect(page.getByRole("article").first()).toContainText(/\d+% alike/);

  await user.openScreen("Export");
  page.once("dialog", (dialog) => dialog.accept());
  await user.dropFiles(await user.downloadFile(user.getButton("Save model")));
  await expect(page.getByText("4 topics from a model file")).toBeVisible();
  await user.openScreen("Documents");
  await page.getByLabel("A new text").fill("The courier left my parcel at the depot.");
  await expect(
    page.getByRole("list", { name: "Largest topics" }).getByRole("listitem").first(),
  ).toContainText("Delivery");
});

test("an older encoding is chosen from previews, and a bad file is listed", async ({
  user,
  page,
}) => {
  const german = formatCsv([["text"], ...Array(20).fill(["Grüße aus München, schöne Straße"])]);
  await user.dropFiles(createFile("alt.csv", Buffer.from(german, "latin1")));
  await page
    .getByRole("dialog")
    .getByRole("button", { name: /Grüße aus München/ })
    .first()
    .click();
  await expect(page.getByRole("table")).toContainText("schöne Straße");

  await page.getByRole("link", { name: "Polytopic" }).click();
  await user.dropFiles(createSurveyCsv(), createFile("broken.docx", "not a document"));
  await expect(page.getByRole("region", { name: "Receipt" })).toContainText(
    /400 rows.*1 file could not be read.*broken\.docx/s,
  );
});

test("pasted text with nothing to model says why", async ({ user, page }) => {
  await user.getButton("Paste text").click();
  await page.getByRole("textbox").fill("the of and\nit is the\nand of it");
  await user.getButton("Use this text").click();
  await expect(page.getByRole("region", { name: "Receipt" }).getByRole("alert")).toContainText(
    /stop word/,
  );
});
