import { expect, type Page } from "@playwright/test";
import fs from "node:fs";
import path from "node:path";
import { restoreDatabase, VERSION_1_STORAGE } from "../project/version-1-storage.js";
import { crashAtNextCall } from "../support/crash.js";
import { root } from "../support/host.js";
import { createFile, createSurveyCsv } from "./data.js";
import { test, User } from "./user.js";

const listDatabases = (page: Page) => page.evaluate(() => indexedDB.databases());

async function createLabelledProject(user: User, answer?: string): Promise<void> {
  await user.dropFiles(createSurveyCsv());
  if (answer) await user.getButton(answer).click();
  await user.trainTopics(4);
  await user.labelTopic("courier", "Delivery");
}

const expectLabelledProject = (user: User) =>
  expect(user.getTopicCard("courier").getByRole("textbox")).toHaveValue("Delivery");

test("nothing is stored unasked, and leaving then gives a warning", async ({ user, page }) => {
  await createLabelledProject(user);
  expect(await page.evaluate(() => localStorage.length + sessionStorage.length)).toBe(0);
  await user.getButton("Keep nothing").click();
  expect(await listDatabases(page)).toEqual([]);

  const [warning] = await Promise.all([
    page.waitForEvent("dialog"),
    page.close({ runBeforeUnload: true }),
  ]);
  expect(warning.type()).toBe("beforeunload");
  await warning.dismiss();
});

test("a reload brings kept work back, and erasing it needs confirmation", async ({
  user,
  page,
}) => {
  await createLabelledProject(user, "Keep my work here");
  await user.waitUntilSaved();
  await page.reload();
  await expectLabelledProject(user);

  await user.getButton(/Privacy and storage/).click();
  page.once("dialog", (dialog) => dialog.dismiss());
  await user.getButton("Erase everything").click();
  expect(await listDatabases(page)).toHaveLength(1);
  page.once("dialog", (dialog) => dialog.accept());
  await user.getButton("Erase everything").click();
  await expect(page.getByText("is erased")).toBeVisible();
  expect(await listDatabases(page)).toEqual([]);
  expect(await page.evaluate(() => localStorage.length + sessionStorage.length)).toBe(0);

  await user.openScreen("Export");
  await user.dropFiles(await user.downloadFile(user.getButton("Save project")));
  await expectLabelledProject(user);
});

test("reloads never copy a project, and keep its history and its views", async ({ user, page }) => {
  await createLabelledProject(user, "Keep my work here");
  await user.trainTopics(3);
  await user.openScreen("Documents");
  await page.getByRole("combobox", { name: /^Topic/ }).selectOption({ index: 2 });
  await page.getByText("Filters").click();
  await page.getByRole("combobox", { name: "Column" }).selectOption("region");
  await page.getByLabel("Value").selectOption("West");
  await user.openScreen("Topics");
  await page.getByLabel("Map").check();
  for (let count = 0; count < 6; count++) {
    await user.waitUntilSaved();
    await page.reload();
    await expect(page.getByLabel("Map", { exact: true })).toBeChecked();
  }
  await user.openScreen("Documents");
  await expect(page.getByRole("article")).toHaveText(Array(8).fill(/West.*topic 3/s));
  await user.openScreen("Topics");
  await page.getByLabel("Cards").check();
  await user.getButton("Undo").click();
  await expectLabelledProject(user);
  await page.getByRole("link", { name: "Polytopic" }).click();
  await expect(user.getButton(/^Delete/)).toHaveCount(1);
});

test("of two tabs with one project, only the one that saves says so", async ({
  user,
  page,
  context,
  site,
}) => {
  await createLabelledProject(user, "Keep my work here");
  await user.waitUntilSaved();
  const second = new User(await context.newPage());
  await second.openPage(site.url);
  await second.getButton("survey").click();
  await second.labelTopic("courier", "Other");
  await second.waitUntilSaved();
  await expect(page.getByText("Not kept ·")).toBeVisible();

  await user.getButton("Work here, on the latest version").click();
  await expect(user.getTopicCard("courier").getByRole("textbox")).toHaveValue("Other");
  await user.waitUntilSaved();
  await second.getButton("Keep this as a copy").click();
  await second.page.getByRole("link", { name: "Polytopic" }).click();
  await expect(second.getButton(/^survey/)).toHaveText(["survey (copy)", "survey"]);
});

test("the browser is asked for persistent storage, and its answer is shown", async ({
  user,
  page,
}) => {
  await page.evaluate(() => void (navigator.storage.persist = async () => true));
  await user.dropFiles(createSurveyCsv());
  await user.getButton("Keep my work here").click();
  await expect(page.getByText("has agreed to keep your work")).toBeVisible();
});

test("the storage of release 0.1.0 reopens in the tab that had it open", async ({ user, page }) => {
  await page.evaluate(restoreDatabase, VERSION_1_STORAGE);
  await page.evaluate((stored) => {
    Object.assign(localStorage, stored.localStorage);
    Object.assign(sessionStorage, stored.sessionStorage);
  }, VERSION_1_STORAGE);
  await page.reload();
  await user.openScreen("Topics");
  await expect(page.getByLabel("Label of topic 2")).toHaveValue("Prix élevé");
  await page.getByLabel("Label of topic 4").fill("Other");
  await user.waitUntilSaved();
  await page.reload();
  await expect(page.getByLabel("Label of topic 4")).toHaveValue("Other");
  await user.openScreen("Export");
  await expect(page.getByRole("region", { name: "Methods paragraph" })).toContainText(
    /60 documents.*4 topics.*merging topics 4 and 3.*adding 8 documents.*has 3 topics/s,
  );
  await page.getByRole("link", { name: "Polytopic" }).click();
  await expect(user.getButton(/^Delete/)).toHaveCount(2);
});

test("a full disk is reported, and a project file offered", async ({
  user,
  page,
  context,
  site,
}) => {
  const session = await context.newCDPSession(page);
  await session.send("Storage.overrideQuotaForOrigin", { origin: site.origin, quotaSize: 1000 });
  await createLabelledProject(user, "Keep my work here");
  await expect(page.getByRole("alert").filter({ hasText: "could not be kept" })).toContainText(
    "full",
  );
  expect((await user.downloadFile(user.getButton("Save a project file"))).name).toBe(
    "survey.polytopic",
  );
});

test("a cut or newer project is refused, and the open one stays", async ({ user, page }) => {
  await createLabelledProject(user);
  await user.openScreen("Export");
  const { buffer } = await user.downloadFile(user.getButton("Save project"));
  await user.dropFiles(createFile("cut.polytopic", buffer.subarray(0, -5)));
  await expect(page.getByText("“cut.polytopic” is cut short")).toBeVisible();
  await user.dropFiles(createFile("newer.polytopic", "Polytopic project 3 0\n"));
  await expect(page.getByText("saved by a newer Polytopic")).toBeVisible();
  await user.openScreen("Topics");
  await expectLabelledProject(user);
});

test("the topics and their labels come back after the engine has crashed", async ({
  user,
  page,
}) => {
  await createLabelledProject(user, "Keep my work here");
  await user.waitUntilSaved();
  await page.evaluate(`(${crashAtNextCall})(Worker.prototype, false)`);
  await user.openScreen("Documents");
  await expect(page.getByRole("article").first()).toBeVisible();
  await user.openScreen("Topics");
  await expectLabelledProject(user);
  await user.trainTopics(3);
});

test("an update waits until the open work is closed", async ({ host, page }) => {
  let updated = false;
  const worker = fs.readFileSync(path.join(root, "site/service-worker.js"), "utf8");
  const { url } = await host({
    folder: "site",
    intercept(pathname, response) {
      if (!updated || pathname !== "/service-worker.js") return;
      response
        .setHeader("Content-Type", "text/javascript")
        .end(worker.replaceAll(/(?<="?version"?: ?")\w+/g, "next"));
    },
  });
  const user = new User(page);
  await user.openPage(url);
  await createLabelledProject(user);

  updated = true;
  await page.evaluate(async () => void (await (await navigator.serviceWorker.ready).update()));
  await user.getButton(/Privacy and storage/).click();
  await expect(page.getByText("A new version is ready")).toBeVisible();
  await user.getButton("Close").click();
  await expectLabelledProject(user);
  await user.trainTopics(3);
});
