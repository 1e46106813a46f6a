// Training with the real encoders.
import { expect, type Page } from "@playwright/test";
import { readSheet } from "read-excel-file/node";
import { lacksWeights } from "../support/embeddings.js";
import { createFile, createSurveyCsv, formatCsv } from "./data.js";
import { createMixedCsv, createOtherMixedCsv, MIXED_ANSWERS } from "./mixed-answers.js";
import { test, User } from "./user.js";

test.skip(lacksWeights, "the build could not fetch the encoders");

const LANGUAGES = ["en", "de", "es", "ru"];

/** Returns each row's top topic, by its id. */
async function readTopTopics(user: User): Promise<Map<string, unknown>> {
  await user.openScreen("Export");
  const { buffer } = await user.downloadFile(user.getButton("Excel"));
  const [header = [], ...rows] = await readSheet(buffer);
  const column = header.indexOf("top_topic");
  return new Map(rows.map((row) => [String(row[0]), row[column]]));
}

/** Returns a function that gives the most tokens that one call has had to encode since. */
async function watchEncodedTokens(page: Page): Promise<() => Promise<number>> {
  const counts = await page.evaluateHandle(() => {
    const totals: number[] = [];
    globalThis.Worker = class extends Worker {
      constructor(...args: ConstructorParameters<typeof Worker>) {
        super(...args);
        this.addEventListener("message", ({ data }) => {
          if (data.type === "progress" && "totalTokens" in data.value)
            totals.push(data.value.totalTokens);
        });
      }
    };
    return totals;
  });
  return () => counts.evaluate((totals) => Math.max(...totals.splice(0)));
}

test("answers in four languages get topics by subject, and are searched by meaning", async ({
  user,
  page,
}) => {
  await user.dropFiles(createMixedCsv());
  await user.openScreen("Train");
  await expect(page.getByLabel("Find topics by meaning")).toHaveAccessibleDescription(
    /fetch the multilingual sentence encoder from this site \(81 MB, once\), then take about \d+ seconds? /,
  );
  await page.getByLabel("Number of topics", { exact: true }).fill("3");
  await user.getButton("Train").click();
  for (const word of ["Frühstück", "cena", "завтрак"])
    await expect(user.getTopicCard("breakfast")).toContainText(word, { ignoreCase: true });

  await user.openScreen("Languages");
  await expect(page.getByRole("row").filter({ hasText: "price" })).toContainText("precio");
  await page.getByLabel("Search across languages").fill("insomnia");
  await page.getByLabel("Find texts in").selectOption("Russian");
  await user.getButton("Find").click();
  const found = page.getByRole("list", { name: "Documents found" }).getByRole("listitem");
  await expect(found.first()).toContainText("sleep-ru");

  // Neither French nor any of these words is in the corpus.
  await user.openScreen("Documents");
  await page.getByRole("radio", { name: "Search" }).check();
  await page.getByLabel("Words or a sentence").fill("un tarif exorbitant");
  await user.getButton("Find").click();
  await expect(page.getByText("60 passages, the closest in meaning first")).toBeVisible();
  const citations = page.getByRole("article").getByRole("heading");
  await expect(citations).toHaveText(Array(8).fill(/^price-/));
  const citedLanguages = (await citations.allInnerTexts()).map((id) => id.split("-")[1]);
  expect(new Set(citedLanguages).size).toBeGreaterThan(2);

  const topTopics = await readTopTopics(user);
  const subjectTopics = Object.keys(MIXED_ANSWERS).map((subject) => {
    const ids = LANGUAGES.flatMap((language) =>
      [0, 1, 2, 3, 4].map((index) => `${subject}-${language}-${index}`),
    );
    return [...new Set(ids.map((id) => topTopics.get(id)))];
  });
  expect(subjectTopics.flat().sort()).toEqual([1, 2, 3]);
  expect(await user.downloadText(user.getButton("Save as text"))).toMatch(
    /60 documents in.*paraphrase-multilingual-MiniLM-L12-v2.*none predicted.*softmax/,
  );
});

test("the requests are the same for two different files", async ({ browser, site }) => {
  const requestLists = [];
  for (const file of [createMixedCsv(), createOtherMixedCsv()]) {
    const user = new User(await browser.newPage());
    await user.openPage(site.url);
    await expect(user.page.getByText("Ready to work offline")).toBeVisible();
    site.requests.length = 0;
    await user.dropFiles(file);
    await user.trainTopics(2, { byMeaning: true });
    // The browser itself looks for a new service worker now and then.
    const requests = site.requests.filter((request) => !request.endsWith("/service-worker.js"));
    requestLists.push([...new Set(requests)].sort());
    await user.page.close();
  }
  expect(requestLists[0]).toContainEqual(expect.stringContaining("multilingual"));
  expect(requestLists[1]).toEqual(requestLists[0]);
});

test("a text is encoded once, through retraining, a reload and added documents", async ({
  user,
  page,
}) => {
  let getEncodedTokens = await watchEncodedTokens(page);
  await user.dropFiles(createSurveyCsv(100));
  await user.getButton("Keep my work here").click();
  await user.trainTopics(3, { byMeaning: true });
  expect(await getEncodedTokens()).toBeGreaterThan(1000);
  await user.waitUntilSaved();

  await page.reload();
  await expect(page.getByRole("article")).toHaveCount(3);
  getEncodedTokens = await watchEncodedTokens(page);
  await user.openScreen("Data");
  await page.getByRole("radio", { name: "Vocabulary" }).check();
  await page.getByRole("checkbox", { name: /^basically/ }).check();
  await user.getButton("Remove 1 word").click();
  await user.trainTopics(4, { byMeaning: true });
  expect(await getEncodedTokens()).toBe(0);

  await user.openScreen("Data");
  const added = [
    ["respondent id", "region", "answer"],
    ["added", "North", "The courier left my parcel in the rain."],
  ];
  await user.dropFiles(createFile("more.csv", formatCsv(added)));
  await expect(page.getByText("The topics now cover 1 more document")).toBeVisible();
  expect(await getEncodedTokens()).toBeLessThan(20);
  await user.openScreen("Topics");
  await user.getButton("Undo").click();
  await expect(page.getByText("4 topics in 100 documents")).toBeVisible();

  await user.openScreen("Documents");
  await page.getByRole("radio", { name: "New text" }).check();
  await page.getByLabel("A new text").fill("My shipment never arrived");
  await expect(page.getByRole("heading", { name: "Its topics" })).toBeVisible();

  await user.openScreen("Export");
  await page.getByText("For other tools").click();
  await user.dropFiles(await user.downloadFile(user.getButton("Save recipe")));
  await expect(page.getByText("nothing differs from it")).toBeVisible();
});

test("first topics appear during encoding, and stopping does not change the result", async ({
  user,
  page,
  browser,
  site,
}) => {
  const file = createSurveyCsv(600);
  await user.dropFiles(file);
  await user.openScreen("Train");
  await page.getByLabel("Number of topics", { exact: true }).fill("4");
  await user.getButton("Train").click();
  await expect(page.getByText("These first topics are rough")).toBeVisible();
  await expect(page.getByRole("list", { name: "Topics as they form" })).toContainText("courier");
  await page.waitForFunction(() => /Reading the texts: [1-9]/.test(document.body.innerText));
  await user.getButton("Stop").click();
  await expect(page.getByRole("region", { name: "Progress" })).toBeHidden();

  const other = new User(await browser.newPage());
  await other.openPage(site.url);
  await other.dropFiles(file);
  const tables = [];
  for (const each of [user, other]) {
    await each.trainTopics(4, { byMeaning: true });
    await each.openScreen("Export");
    tables.push(await each.downloadText(each.getButton("CSV")));
  }
  expect(tables[0]).toBe(tables[1]);
  await other.page.close();
});

test("a missing or damaged encoder is reported, and words alone still work", async ({
  host,
  page,
}) => {
  let status = 404;
  const site = await host({
    folder: "site",
    intercept: (pathname, response) =>
      pathname.includes("/encoders/") && response.writeHead(status).end("cut"),
  });
  const user = new User(page);
  await user.openPage(site.url);
  await user.dropFiles(createSurveyCsv(100));
  await user.openScreen("Train");
  await user.getButton("Train").click();
  await expect(page.getByRole("alert")).toContainText(/encoder couldn't be fetched.*words alone/);
  status = 200;
  await user.getButton("Train").click();
  await expect(page.getByRole("alert")).toContainText(/cut short or damaged.*words alone/);
  await user.trainTopics(4);
});
