import { expect, type Page } from "@playwright/test";
import { readTable, replayRecipe, type Effect } from "../../dist/index.js";
import { createExperimentCsv, createSpeechCsv } from "./data.js";
import { test, type User } from "./user.js";

/** Repeats the page's analysis in Node. */
async function replayInNode(user: User, { name, buffer }: { name: string; buffer: Buffer }) {
  await user.openScreen("Export");
  await user.page.getByText("For other tools").click();
  const recipe = JSON.parse(await user.downloadText(user.getButton("Save recipe")));
  return replayRecipe(recipe, await readTable(new File([buffer], name)));
}

/** Polls, since the table is replaced while the page estimates. */
async function expectTable(page: Page, effects: Effect[], term: string, scale = 100) {
  const expectedRows = effects
    .filter((effect) => effect.term === term)
    .map(({ estimate, low, high, pValue, adjustedPValue }) => [
      ...[estimate, low, high].map((value) => expect.closeTo(value * scale, 1)),
      ...[pValue, adjustedPValue].map((value) => expect.closeTo(Math.max(value, 0.001), 3)),
    ]);
  expect(expectedRows.length).toBeGreaterThan(1);
  const readRows = async () =>
    (await page.locator("tbody tr").all()).map(async (row) =>
      (await row.locator(".number").allTextContents())
        .join(" ")
        .replaceAll("−", "-")
        .match(/-?[\d.]+/g)
        ?.map(Number),
    );
  await expect.poll(async () => Promise.all(await readRows())).toEqual(expectedRows);
}

const getFinding = (page: Page) =>
  page.getByRole("region", { name: "One topic" }).getByRole("status");
const openAdjustments = (page: Page) => page.getByText("Controls, clusters and weights").click();

test("an experiment goes from its CSV to a figure, with the library's numbers", async ({
  user,
  page,
}) => {
  const file = createExperimentCsv();
  await user.dropFiles(file);
  await user.getButton("Keep my work here").click();
  await user.trainTopics(4);
  await user.labelTopic("refund", "Prices");
  const analysis = await replayInNode(user, file);

  await user.openScreen("Compare");
  await expect(getFinding(page)).toHaveText(
    /^\s*The mean share of “\d\. Prices” is [\d.]+ percentage points higher where treatment is 1 than where it is 0 \(95% interval [\d.]+ to [\d.]+; adjusted p < 0\.001\)/,
  );
  await expect(page.getByRole("region", { name: "Wording" })).toContainText(
    /treatment: 1\s+Read →\s+refund/,
  );
  const allTopics = page.getByRole("region", { name: "All topics" });
  const figure = await user.downloadText(user.getButton("Save SVG", allTopics));
  for (const text of ["treatment: 1 against 0", "Prices", "percentage points"])
    expect(figure).toContain(text);
  expect(figure.match(/<circle/g)).toHaveLength(4);
  await page.getByText("The numbers").click();
  await expectTable(page, await analysis.estimateEffects({ formula: "treatment" }), "treatment");

  await openAdjustments(page);
  await page.getByRole("checkbox", { name: "pid_rep", exact: true }).check();
  await page.getByRole("combobox", { name: "Weights", exact: true }).selectOption("weight");
  const options = { formula: "factor(treatment) + pid_rep", weights: "weight" };
  await expect(page.getByLabel("Formula")).toHaveValue(options.formula);
  const adjusted = await analysis.estimateEffects(options);
  await expectTable(page, adjusted, adjusted.terms[1]!.name);
  await expect(getFinding(page)).toContainText("adjusting for pid_rep");
  await expect(allTopics).toContainText(
    "5 others were left out: 1 without words and 4 without a value for pid_rep",
  );
  await expect(allTopics).toContainText(
    /“factor\(treatment\) \+ pid_rep” by least squares, weighted by weight.*295 documents/,
  );

  for (const [name, format] of [
    ["CSV", "effects-csv"],
    ["LaTeX", "effects-latex"],
  ] as const) {
    const expected = Buffer.from(await (await analysis.export(format, options)).arrayBuffer());
    expect(await user.downloadText(user.getButton(`Save as ${name}`))).toBe(expected.toString());
  }
  expect(await user.downloadText(user.getButton("Save as Word"))).toMatch(/^PK/);
  const data = await user.downloadText(user.getButton("Save data for R or Python"));
  expect(data).toMatch(/^\W?treatment,pid_rep,weight,/);
  expect(data.trim().split("\n")).toHaveLength(301);

  await page.getByLabel("Compare by").selectOption("pid_rep");
  await user.waitUntilSaved();
  await page.reload();
  await expect(getFinding(page)).toContainText(
    /Not distinguishable from zero.*for each additional 1 of pid_rep/,
  );
  await expectTable(
    page,
    await analysis.estimateEffects({ formula: "pid_rep", weights: "weight" }),
    "pid_rep",
  );
});

test("speeches are clustered by speaker, and a wrong formula can be corrected", async ({
  user,
  page,
}) => {
  const file = createSpeechCsv();
  await user.dropFiles(file);
  await user.trainTopics(4);
  const analysis = await replayInNode(user, file);
  await user.openScreen("Compare");
  await expect(
    page.getByText(
      "1 without words and 2 in a group of party with fewer than 3 documents (“Pirate”)",
    ),
  ).toBeVisible();

  await user.getButton("Cluster by speaker").click();
  await page.getByRole("combobox", { name: "Group", exact: true }).selectOption("Green");
  await page.getByRole("combobox", { name: "Against" }).selectOption("Red");
  const among = [...analysis.meta.keys()].filter((row) => analysis.meta[row]?.party !== "Pirate");
  const options = { formula: "party", cluster: "speaker", references: { party: "Red" }, among };
  await expectTable(page, await analysis.estimateEffects(options), "partyGreen");
  await expect(page.getByText(/documents in 24 clusters by speaker/).first()).toBeVisible();

  await openAdjustments(page);
  const enterFormula = async (formula: string) => {
    await page.getByLabel("Formula").fill(formula);
    await page.keyboard.press("Enter");
  };
  const errors = {
    "party + yaer": /no variable “yaer”/,
    "party + id": /“id” looks like an id/,
    "party + speaker": /collinear/,
    "party +": /Invalid formula/,
  };
  for (const [formula, message] of Object.entries(errors)) {
    await enterFormula(formula);
    await expect(page.getByRole("main").getByRole("alert")).toHaveText(message);
    await expect(page.getByLabel("Formula")).toHaveValue(formula);
    await expect(page.getByRole("figure")).toHaveCount(0);
  }

  // The previous formula's results must be gone while the next are estimated.
  await enterFormula("party * date");
  await expect(getFinding(page)).toContainText("when date is 0");
  const resumeEngine = await user.pauseEngine();
  await user.getButton("Back to ticked columns").click();
  await expect(page.getByText("Estimating…")).toBeVisible();
  await expect(getFinding(page)).toHaveCount(0);
  await resumeEngine();

  await page.getByRole("checkbox", { name: "chamber" }).check();
  await page.evaluate(() => (location.hash = "#/trends/2"));
  await expect(page.getByRole("img", { name: /^2\. .*adjusted for chamber/ })).toBeVisible();
  await expect(page.getByRole("region", { name: "Adjusted curves" })).toContainText(
    "“s(date) + chamber”",
  );
  await page.getByLabel("Group by").selectOption("party");
  await expect(page.getByRole("region", { name: "Adjusted curves" })).toContainText(
    "“party * s(date) + chamber”",
  );
});

test("prevalence and correlated topics are stored, described and replayed", async ({
  user,
  page,
}) => {
  const file = createExperimentCsv();
  await user.dropFiles(file);
  await user.getButton("Keep my work here").click();
  await user.openScreen("Train");
  await page.getByText("More", { exact: true }).click();
  for (const name of ["treatment", "pid_rep", /correlated topics/])
    await page.getByRole("checkbox", { name }).check();
  await user.trainTopics(4);
  await page.getByLabel("Map", { exact: true }).check();
  await page.getByLabel("Go together").check();
  const figure = await user.downloadText(user.getButton("Save SVG"));
  await user.waitUntilSaved();
  await page.reload();

  const analysis = await replayInNode(user, file);
  expect(analysis.summary.prevalence?.formula).toBe("factor(treatment) + pid_rep");
  const { values } = await analysis.getTopicCorrelations();
  expect(figure).toContain(`Topics 1 and 2: ${values[1]!.toFixed(2).replace("-", "−")}`);
  const methods = await user.downloadText(user.getButton("Save as text"));
  expect(methods).toMatch(
    /formula “factor\(treatment\) \+ pid_rep”.*4 documents lacked a value.*correlate/,
  );

  await user.dropFiles(file, await user.downloadFile(user.getButton("Save recipe")));
  await expect(page.getByText("nothing differs from it")).toBeVisible();
  await user.openScreen("Train");
  await expect(page.getByLabel("Prevalence formula")).toHaveValue("factor(treatment) + pid_rep");
  await expect(page.getByLabel("correlated topics")).toBeChecked();
});
