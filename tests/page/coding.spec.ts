import { expect, type Page } from "@playwright/test";
import { readSheet } from "read-excel-file/node";
import { createFile, createSurveyCsv, formatCsv, generateAnswers, THEMES } from "./data.js";
import { test, type User } from "./user.js";

const NAMES = { courier: "Delivery", discount: "Price", cashier: "Staff", login: "Website" };
const ALLERGY_WORDS = "peanut gluten allergy ingredient recipe vegan".split(" ");

/** A survey tool's export. Each answer's true theme is known, and is not in the file. */
function createExport(name: string, answers: { id: string; region: string; answer: string }[]) {
  const rows = answers.map(({ id, region, answer }) => [id, "True", region, answer]);
  return createFile(
    name,
    formatCsv([["ResponseId", "Finished", "region", "Why that score?"], ...rows]),
  );
}

async function trainNamedTopics(user: User) {
  await user.trainTopics(4);
  for (const [word, name] of Object.entries(NAMES)) await user.labelTopic(word, name);
}

/** The counts on the screen: for each row's label, those of every column. */
async function readCounts(page: Page): Promise<Record<string, number[]>> {
  const rows = await page
    .getByRole("group", { name: "Counts" })
    .locator("tbody tr")
    .evaluateAll((elements) =>
      elements.map((row) =>
        [...row.querySelectorAll("th, button")].map((cell) => cell.textContent!.trim()),
      ),
    );
  return Object.fromEntries(
    rows.map(([label, ...counts]) => [
      label,
      counts.map((count) => Number(count.replace(",", ""))),
    ]),
  );
}

async function expectExportToEqualScreen(user: User) {
  const { buffer } = await user.downloadFile(user.getButton("Save as Excel"));
  const [header = [], , ...rows] = await readSheet(buffer);
  const exported = rows.map((row) => [
    row[header.indexOf("code")],
    row.filter((_, index) => String(header[index]).endsWith(": count")),
  ]);
  expect(Object.fromEntries(exported)).toEqual(await readCounts(user.page));
  return (code: string) =>
    String(rows.find((row) => row.includes(code))?.[header.indexOf("quote 1")]);
}

/** Types the name of the topic that the shown answer was generated from. */
async function answerTruthfully(page: Page) {
  const text = await page.getByRole("blockquote").innerText();
  const [theme] = Object.entries(THEMES).find(([, words]) =>
    words.some((word) => text.includes(word)),
  )!;
  await page.keyboard.type(`/${theme}\n`);
}

test("from a survey export to the crosstab and next month's batch", async ({ user, page }) => {
  const answers = generateAnswers(1000);
  const countTruth = (rows: typeof answers, theme: string) =>
    [undefined, "North", "South", "West"].map(
      (region) =>
        rows.filter(
          (row) => row.answer && row.theme === theme && (region ?? row.region) === row.region,
        ).length,
    );
  await user.dropFiles(createExport("February.csv", answers));
  await user.getButton("Keep my work here").click();
  await trainNamedTopics(user);
  await expect(user.getTopicCard("courier")).toContainText(
    `${countTruth(answers, "delivery")[0]} documents`,
  );
  await expect(user.getButton("Clear")).toHaveCount(4);

  for (const word of ["courier", "cashier"])
    await user.getTopicCard(word).getByRole("checkbox").check();
  await user.getButton("Group into a theme").click();
  await page.keyboard.type("Service\n");
  await expect(user.getTopicCard("cashier")).toContainText("Service");

  await user.openScreen("Codes");
  await page.getByLabel("Review").check();
  for (let count = 0; count < 5; count++) await answerTruthfully(page);
  await expect(page.getByText("5 corrected.")).toBeVisible();
  await user.getButton("Check a random sample").click();
  for (let count = 1; count <= 50; count++) {
    await expect(page.getByText(`Random check: ${count} of 50`)).toBeVisible();
    await answerTruthfully(page);
  }
  // The Wilson interval of 50 successes in 50 starts at 50 / (50 + 1.96²).
  await expect(page.getByText(/agreed with 50 of 50 .* 93% to 100%/s)).toBeVisible();

  await page.getByLabel("Counts").check();
  await page.getByLabel("Break down by").selectOption("region");
  const [delivery, staff] = [countTruth(answers, "delivery"), countTruth(answers, "staff")];
  const february = {
    Service: delivery.map((count, index) => count + staff[index]!),
    Delivery: delivery,
    Staff: staff,
    Price: countTruth(answers, "price"),
    Website: countTruth(answers, "website"),
    Unclear: [0, 0, 0, 0],
    "Fits no topic": [0, 0, 0, 0],
  };
  await expect.poll(() => readCounts(page)).toEqual(february);
  const getQuote = await expectExportToEqualScreen(user);
  expect(answers.find(({ answer }) => answer === getQuote("Price"))?.theme).toBe("price");
  await page
    .getByRole("row", { name: /^Price/ })
    .getByRole("button")
    .last()
    .click();
  await expect(page.getByText(`of ${february.Price[3]} documents`)).toBeVisible();
  await user.getButton("Close").click();

  const known = generateAnswers(1200).slice(1000);
  const novel = Array.from({ length: 40 }, (_, row) => ({
    id: `N${row}`,
    region: "North",
    answer: `The ${ALLERGY_WORDS.filter((_, index) => ((row + 1) >> index) % 2 === 0 || index === row % 6).join(" and the ")}, allergy menu.`,
  }));
  await page
    .getByLabel("Code a new batch")
    .setInputFiles(createExport("March.csv", [...known, ...novel]));
  await expect(page.getByText(/40 of 239 documents \(17%\)\s+fit no topic/)).toBeVisible();
  await expect
    .poll(() => readCounts(page))
    .toMatchObject({
      Price: countTruth(known, "price"),
      "Fits no topic": [40, 40, 0, 0],
    });
  await expectExportToEqualScreen(user);

  await user.waitUntilSaved();
  await page.reload();
  await expect(page.getByText(/40 of 239 documents/)).toBeVisible();
  await page.getByLabel("Documents of").selectOption("February");
  await expect.poll(() => readCounts(page)).toEqual(february);

  await page.getByLabel("Documents of").selectOption("March");
  const proposal = user.getButton(/^Add as a topic/).first();
  const label = (await proposal.getAttribute("aria-label"))!.replace("Add as a topic: ", "");
  expect(label).toMatch(new RegExp([...ALLERGY_WORDS, "menu"].join("|"), "i"));
  await proposal.click();
  await expect(page.getByRole("rowheader", { name: label })).toBeVisible();
  await page.getByLabel("Documents of").selectOption("All files, side by side");
  await page.getByLabel("Break down by").selectOption("File");
  const [inFebruary, inMarch] = [february.Price[0]!, countTruth(known, "price")[0]!];
  await expect
    .poll(() => readCounts(page))
    .toMatchObject({
      Price: [inFebruary + inMarch, inFebruary, inMarch],
      [label]: [expect.any(Number), 0, expect.any(Number)],
    });
  expect((await readCounts(page))[label]![2]).toBeGreaterThanOrEqual(5);
  await expectExportToEqualScreen(user);

  await user.openScreen("Export");
  const methods = await user.downloadText(user.getButton("Save as text"));
  expect(methods).toMatch(
    /consensus of 3 starts.*adding 240 documents and starting a topic from documents that fitted no topic.*coded 55 documents.*2 topics into 1 theme.*sample of 50 uncorrected documents, before the last changes/,
  );
});

test("no key is lost while the engine is busy, in a job or on a reload", async ({ user, page }) => {
  await user.dropFiles(createSurveyCsv());
  await user.getButton("Keep my work here").click();
  await trainNamedTopics(user);
  await user.openScreen("Codes");
  await page.getByLabel("Review").check();
  await expect(page.getByRole("blockquote")).toBeVisible();

  await user.pauseEngine();
  await page.keyboard.type("1".repeat(30) + "0s0u");
  await expect(page.getByText("31 corrected.")).toBeVisible();
  await user.waitUntilSaved();
  await page.reload();
  await expect(page.getByText("31 corrected.")).toBeVisible();

  await user.openScreen("Topics");
  await user.getButton("Check stability").click();
  await user.openScreen("Codes");
  await expect(page.getByRole("blockquote")).toBeVisible();
  await page.keyboard.type("1".repeat(68), { delay: 10 });
  for (const key of ["Shift+Digit1", "Shift+Digit2", "Enter"]) await page.keyboard.press(key);
  await page.getByLabel("Counts").check();
  await expect(user.getButton("100 corrected")).toBeVisible();
  const counts = await readCounts(page);
  // Similar answers may learn to fit none too. Which answer got the key depends on the engine's pace.
  await page
    .getByRole("row", { name: /^Fits no topic/ })
    .getByRole("button")
    .click();
  await expect(page.getByRole("dialog").getByText("Your code: fits no topic")).toHaveCount(1);
  await page.keyboard.press("Escape");
  // Of 398 answers, one has no topic and one has two.
  expect(Object.values(counts).reduce((sum, [count]) => sum + count!, 0)).toBe(399);

  await user.openScreen("Topics");
  await user.getButton("History").click();
  await expect(page.getByRole("dialog").getByRole("listitem")).toHaveCount(2);
});

test("a document is corrected where it is read, and a recipe repeats that", async ({
  user,
  page,
}) => {
  await user.dropFiles(createSurveyCsv());
  await trainNamedTopics(user);
  await user.getButton(/^Read topic/, user.getTopicCard("courier")).click();
  const passage = page.getByRole("article").first();
  await expect(passage).toContainText("Code: Delivery");
  const citation = await passage.getByRole("heading").innerText();
  const correctDocument = async (name: string) => {
    await user
      .getButton("Correct", page.getByRole("article").filter({ hasText: citation }))
      .click();
    await page.keyboard.type(`/${name}\n`);
  };
  await correctDocument("staff");
  await user.getButton("Undo").click();
  await user.openScreen("Topics");
  await user.openScreen("Documents");
  await correctDocument("price");

  const readCorrectedCounts = async () => {
    await user.openScreen("Codes");
    await user.getButton("1 corrected").click();
    await expect(page.getByRole("dialog")).toContainText(citation);
    await expect(page.getByRole("dialog")).toContainText("Your code: Price");
    await user.getButton("Close").click();
    return readCounts(page);
  };
  const counts = await readCorrectedCounts();
  await user.openScreen("Export");
  await page.getByText("For other tools").click();
  await user.dropFiles(await user.downloadFile(user.getButton("Save recipe")));
  await expect(page.getByText("nothing differs from it")).toBeVisible();
  expect(await readCorrectedCounts()).toEqual(counts);
  await user.openScreen("Export");
  await expect(page.getByText(/We coded 1 document ourselves/)).toBeVisible();
});

test("a name is suggested; a split, a theme and a new topic can be undone", async ({
  user,
  page,
}) => {
  await user.dropFiles(createSurveyCsv());
  await user.trainTopics(4);
  const cards = page.getByRole("article");
  const [delivery, price] = [user.getTopicCard("courier"), user.getTopicCard("discount")];
  await expect(delivery.getByRole("textbox")).toHaveValue("");
  await user.getButton(/^Accept/, delivery).click();
  await expect(delivery.getByRole("textbox")).toHaveValue(
    new RegExp(THEMES.delivery.join("|"), "i"),
  );

  const priceCount = await price.getByText(/^\d+ documents/).innerText();
  for (const card of [delivery, price]) await card.getByRole("checkbox").check();
  await user.getButton("Merge").click();
  await expect(cards).toHaveCount(3);
  const merged = cards.filter({ hasNot: user.getButton(/^Accept/) });
  await merged.getByRole("checkbox").check();
  await user.getButton("Group into a theme").click();
  await page.keyboard.type("Orders\n");
  await merged.getByRole("checkbox").check();
  await user.getButton("Split in two").click();
  await expect(cards).toHaveCount(4);
  await expect(price).toContainText(priceCount);
  await expect(cards.filter({ hasText: "Orders" })).toHaveCount(2);

  await user.getButton("Add a missing topic").click();
  await page.keyboard.type("refund voucher");
  await page.getByRole("dialog").getByRole("checkbox").first().check();
  await user.getButton("Start the topic").click();
  await expect(cards.last().getByRole("textbox")).toHaveValue("refund voucher");
  await expect(cards.last()).toContainText(/[1-9]\d* documents?/);

  for (const [count, themed] of [
    [4, 2],
    [3, 1],
    [3, 0],
    [4, 0],
  ] as const) {
    await user.getButton("Undo").click();
    await expect(cards).toHaveCount(count);
    await expect(cards.filter({ hasText: "Orders" })).toHaveCount(themed);
  }
});

test("a saved figure has the title and the size that were asked for", async ({ user, page }) => {
  await user.dropFiles(createSurveyCsv());
  await user.trainTopics(4);
  await user.openScreen("Codes");
  await user.getButton("Title and size").click();
  await page.getByLabel("Title in the saved figure").fill("Figure 2 <draft>");
  await page.getByLabel("Width (cm)").fill("12.7");
  await page.getByLabel("Height (cm)").fill("5.08");
  const figure = await user.downloadText(user.getButton("Save SVG"));
  expect(figure).toContain(">Figure 2 &lt;draft&gt;</text>");
  expect(figure).not.toContain("Documents with each topic");
  // 5 by 2 inches, at 96 pixels an inch.
  expect(figure).toMatch(/^<svg[^>]* width="480" height="192"/);
});
