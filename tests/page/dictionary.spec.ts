import { expect } from "@playwright/test";
import { createFile, createSurveyCsv, THEMES } from "./data.js";
import { test } from "./user.js";

const DICTIONARY = createFile(
  "themes.dic",
  ["%", "1\tDelivery", "2\tPrice", "3\tStaff", "4\tBees", "%"]
    .concat("parcel*\t1", "courier\t1", "next day\t1", "discount*\t2", "invoice\t2", "价格\t2")
    .concat("cashier\t3", "manager\t3", "hive*\t4", "honey\t4")
    .join("\n"),
);

test("a dictionary and a corpus become an expanded dictionary, which reads back", async ({
  user,
  page,
}) => {
  const getCard = (name: string) => page.getByRole("region", { name, exact: true });
  await user.dropFiles(createSurveyCsv(600));
  await user.getButton("Keep my work here").click();
  await expect(page.getByRole("link", { name: "Dictionary" })).toBeHidden();
  await user.dropFiles(DICTIONARY);
  await expect(page.getByRole("heading", { name: "Seeds" })).toBeVisible();
  await user.trainTopics(6);

  await expect(page.getByText("Unsupported: “Bees”.")).toBeVisible();
  const labels = await page
    .getByRole("article")
    .getByRole("textbox")
    .evaluateAll((inputs) => inputs.map((input) => input.value));
  expect(labels.filter(Boolean)).toEqual(["Delivery", "Price", "Staff"]);

  await user.openScreen("Dictionary");
  await user.getButton("Find words").click();
  await expect(getCard("Bees")).toContainText("Unsupported");
  const firstRow = getCard("Delivery").getByRole("row").nth(1);
  await expect(firstRow).toContainText(/\d+%\s*\d of 5/);
  expect(THEMES.delivery.slice(2)).toContain(
    (await firstRow.getByRole("rowheader").innerText()).trim(),
  );
  await user.getButton("depot", getCard("Delivery")).click();
  await expect(page.getByRole("dialog").locator("mark").first()).toHaveText("depot");
  await user.getButton("Close").click();
  await user.getButton("Accept depot", getCard("Delivery")).click();
  await user.getButton("Reject driver", getCard("Delivery")).click();

  // Decisions that are made while a job runs survive its end, a new training and a reload.
  const resumeEngine = await user.pauseEngine();
  await user.getButton("Find words").click();
  await user.getButton("Accept refund", getCard("Price")).click();
  await user.getButton("Accept rude", getCard("Staff")).click();
  await page.getByLabel("Join Price").check();
  await page.getByLabel("Join Staff").check();
  await page.getByLabel("Name together").fill("In the shop");
  await user.getButton("Join").click();
  await resumeEngine();
  await expect(user.getButton("Find words")).toBeEnabled();
  await user.waitUntilSaved();
  await page.reload();
  await expect(user.getButton("Reject driver", getCard("Delivery"))).toHaveAttribute(
    "aria-pressed",
    "true",
  );
  await user.trainTopics(7);
  await user.openScreen("Dictionary");
  await expect(getCard("In the shop")).toContainText(/refund\s*Accepted earlier/);

  const file = await user.downloadFile(user.getButton("Save dictionary (.dic)"));
  expect(file.name).toBe("survey-expanded.dic");
  expect(file.buffer.toString().split("\n")).toEqual([
    ...["%", "1\tDelivery", "2\tIn the shop", "3\tBees", "%"],
    ...["parcel*", "courier", "next day", "depot"].map((word) => `${word}\t1`),
    ...["discount*", "invoice", "价格", "cashier", "manager", "refund", "rude"].map(
      (word) => `${word}\t2`,
    ),
    ...["hive*\t3", "honey\t3", ""],
  ]);

  await user.openScreen("Seeds");
  await user.getButton("Remove all").click();
  await user.dropFiles(file);
  await user.trainTopics(5);
  await expect(page.getByLabel("Label of topic 2")).toHaveValue("In the shop");
  await user.openScreen("Dictionary");
  await expect(getCard("Delivery")).toContainText(
    "4 patterns of yours: parcel*, courier, next day, depot",
  );
  expect((await user.downloadFile(user.getButton("Save dictionary (.dic)"))).buffer).toEqual(
    file.buffer,
  );
});
