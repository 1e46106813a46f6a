import { expect, type Page } from "@playwright/test";
import fs from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { root } from "../support/host.js";
import {
  generateAnswers,
  formatCsv,
  createFile,
  createSurveyWorkbook,
  createTranslationsCsv,
} from "./data.js";
import { test } from "./user.js";

const waitUntilOffline = (page: Page) =>
  expect(page.getByText("Ready to work offline")).toBeVisible();

test("once it is ready, a whole job sends nothing to anyone", async ({
  user,
  page,
  context,
  site,
}) => {
  await waitUntilOffline(page);
  const assetUrls = fs
    .readdirSync(path.join(root, "site/assets"))
    .filter((name) => !name.startsWith("encoder"))
    .map((name) => `${site.url}assets/${name}`);
  expect(site.requests).toEqual(
    expect.arrayContaining(assetUrls.map((url) => `GET ${new URL(url).pathname}`)),
  );
  site.requests.length = 0;
  const requestedUrls: string[] = [];
  context.on("request", (request) => requestedUrls.push(request.url()));

  await user.dropFiles(await createSurveyWorkbook(300));
  await user.trainTopics(4);
  for (const screen of ["Documents", "Compare", "Export"]) await user.openScreen(screen);
  await user.downloadFile(user.getButton("Excel"));
  await user.downloadFile(user.getButton("HTML"));

  // The browser itself looks for a new service worker now and then.
  expect(site.requests.filter((request) => !request.endsWith("/service-worker.js"))).toEqual([]);
  expect(
    requestedUrls.filter((url) => !assetUrls.includes(url) && !url.startsWith("blob:")),
  ).toEqual([]);
});

test("it opens and reads Chinese with its host gone", async ({ user, page, site }) => {
  await waitUntilOffline(page);
  await site.close();
  await page.reload();
  await user.dropFiles(createTranslationsCsv());
  await user.trainTopics(3);
  await user.openScreen("Languages");
  await expect(page.getByRole("table")).toContainText("医院");
});

test("neither the page nor a worker can reach another origin", async ({ host, page, site }) => {
  const other = await host({ folder: "site", headers: { "Access-Control-Allow-Origin": "*" } });
  await page.goto(site.url);
  await waitUntilOffline(page);
  const tryFetch = (url: string) =>
    fetch(url).then(
      () => "reached",
      () => "refused",
    );
  // The threads of the pool never come back to their event loops.
  expect(
    await Promise.any(page.workers().map((worker) => worker.evaluate(tryFetch, other.url))),
  ).toBe("refused");
  expect(await page.evaluate(tryFetch, other.url)).toBe("refused");
  expect(other.requests).toEqual([]);
});

test("markup and formulas stay text, in the page and in every file", async ({
  user,
  page,
  context,
}, info) => {
  const markup = `</text></title><img src=x onerror="document.title='ran'"><script>document.title='ran'</script>`;
  const group = `<b>"group"</b>`;
  const rows = generateAnswers(60).map(({ id, answer }, row) => [
    id,
    row % 2 ? "=1+1" : "<img src=x>",
    `@SUM(1) ${markup} ${answer}`,
  ]);
  await user.dropFiles(createFile("<i>.csv", formatCsv([["id", group, "text"], ...rows])));
  await page.getByLabel(`Role of ${group}`).selectOption("Group");
  await user.trainTopics(2);
  await page.getByLabel("Label of topic 1").fill(markup);
  await page.getByLabel("Label of topic 2").fill("=HYPERLINK(1)");

  await user.openScreen("Documents");
  await expect(page.getByRole("article").first()).toContainText(markup);
  await expect(page.getByRole("main").locator("img, script, b, i")).toHaveCount(0);
  await user.openScreen("Compare");
  const differences = await user.downloadFile(user.getButton("Save SVG").first());
  await page.getByText("The numbers").click();
  const tables = [];
  for (const name of ["Save as CSV", "Save data for R or Python"])
    tables.push(await user.downloadText(user.getButton(name)));
  await page.getByRole("radio", { name: "Shares" }).check();
  const figure = await user.downloadFile(user.getButton("Save SVG"));
  tables.push(await user.downloadText(user.getButton("Save table as CSV")));
  await user.openScreen("Export");
  for (const name of ["CSV", "Topics CSV", "Words CSV"])
    tables.push(await user.downloadText(user.getButton(name)));
  for (const table of tables) expect(table).not.toMatch(/(^|,)"?[=@]/m);

  expect(await user.downloadText(user.getButton("HTML"))).not.toContain("blockquote dir");
  await page.getByLabel("Quotations").check();
  const report = await user.downloadFile(user.getButton("HTML"));
  expect(report.buffer.toString()).toContain("blockquote dir");

  for (const { name, buffer } of [differences, figure, report]) {
    fs.writeFileSync(info.outputPath(name), buffer);
    const opened = await context.newPage();
    await opened.goto(pathToFileURL(info.outputPath(name)).href);
    await expect(opened.locator("text, h3").first()).toBeVisible();
    await expect(opened.locator(":root")).toContainText("<img src=x");
    await expect(opened.locator("img, script, parsererror")).toHaveCount(0);
  }
});
