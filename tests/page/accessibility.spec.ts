import { AxeBuilder } from "@axe-core/playwright";
import { expect, type Locator, type Page } from "@playwright/test";
import { createFile, createSurveyCsv, createTranslationsCsv } from "./data.js";
import { test } from "./user.js";

async function expectAccessible(page: Page, showing: Locator): Promise<void> {
  await expect(showing.first()).toBeVisible();
  const { violations } = await new AxeBuilder({ page }).analyze();
  const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
  expect(serious.map(({ id, nodes }) => `${id}: ${nodes[0]?.html}`)).toEqual([]);
  expect(
    await page.evaluate(() => document.documentElement.scrollWidth - innerWidth),
  ).toBeLessThanOrEqual(0);
}

for (const [colorScheme, width] of [
  ["light", 1280],
  ["dark", 375],
] as const) {
  test(`every screen passes axe and fits, in ${colorScheme} at ${width} pixels`, async ({
    user,
    page,
  }) => {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height: 800 });
    const checkScreen = (showing: Locator) => expectAccessible(page, showing);

    await checkScreen(user.getButton(/State of the Union/));
    await user.dropFiles(createSurveyCsv());
    await checkScreen(page.locator("s"));
    await page.getByLabel("Vocabulary").check();
    await checkScreen(page.getByRole("checkbox"));
    await page.getByLabel("Preparation").check();
    await checkScreen(page.getByLabel("English stop words"));
    await user.openScreen("Seeds");
    await user.getButton("Try a sample dictionary").click();
    await checkScreen(page.getByText("No match"));
    await user.getButton("Remove all").click();
    await user.dropFiles(createFile("seeds.txt", "Delivery: parcel, tracking\nBees: hive, honey"));
    await expect(user.getButton("Remove all")).toBeVisible();
    await user.trainTopics(4);
    await user
      .getButton(/^(Clear|Mixed|Likely junk)$/)
      .first()
      .click();
    await user.selectTopics(1, 2);
    await user.getButton("Group into a theme").click();
    await page.getByLabel("Name of the theme").fill("Service");
    await checkScreen(page.getByText(/Coherence/));
    await user.getButton("Group").click();
    await user.getButton("Add a missing topic").click();
    await page.getByLabel("What is it about?").fill("refund");
    await checkScreen(page.getByRole("dialog").getByRole("checkbox"));
    await page.keyboard.press("Escape");
    await user.getButton("courier").first().click();
    await checkScreen(page.locator("mark"));
    await page.keyboard.press("Escape");
    await page.getByLabel("Map").check();
    await checkScreen(page.getByRole("img", { name: "Map of the topics" }));
    await user.getButton("Check stability").click();
    await user.getButton("History").click();
    await checkScreen(user.getButton("Bring back"));
    await page.keyboard.press("Escape");
    await user.openScreen("Dictionary");
    await user.getButton("Find words").click();
    await user.getButton("Accept depot").click();
    await user.getButton("Reject driver").click();
    await page.getByLabel("Join Bees").check();
    await checkScreen(page.getByLabel("Name together"));
    await user.openScreen("Train");
    await page.getByText("More", { exact: true }).click();
    await checkScreen(page.getByLabel("Method"));
    await user.openScreen("Documents");
    await checkScreen(page.locator("mark"));
    await user.getButton("Correct").first().click();
    await checkScreen(user.getButton("0 Fits no topic"));
    await page.keyboard.press("Escape");
    await user.openScreen("Codes");
    await page.getByLabel("Break down by").selectOption("region");
    await user.getButton("Title and size").click();
    await checkScreen(page.getByRole("columnheader", { name: /West/ }));
    await user.dropFiles(createSurveyCsv(60));
    await checkScreen(page.getByText(/fits? no topic\./));
    await page.getByLabel("Review").check();
    await checkScreen(page.getByRole("blockquote"));
    await user.openScreen("Compare");
    await page.getByText("Controls, clusters and weights").click();
    await page.getByText("The numbers").click();
    await checkScreen(page.getByRole("region", { name: "Wording" }));
    await page.getByRole("radio", { name: "Shares" }).check();
    await page.getByLabel("Compare with").selectOption({ index: 1 });
    await checkScreen(page.getByRole("table"));
    await user.openScreen("Export");
    await page.getByText("For other tools").click();
    await page.getByText("check the rarest words").click();
    await checkScreen(page.getByRole("checkbox", { name: "cashier" }));

    page.once("dialog", (dialog) => dialog.accept());
    await user.dropFiles(createTranslationsCsv());
    await expect(page.getByText("150 rows, none empty")).toBeVisible();
    await user.trainTopics(3);
    await user.openScreen("Languages");
    await checkScreen(page.getByText("医院"));
  });
}

test("the main path needs only the keyboard, and the back button retraces it", async ({
  user,
  page,
}) => {
  async function activateByKeyboard(control: Locator) {
    await expect(control).toBeVisible();
    for (let tabs = 0; tabs < 60; tabs++) {
      if (await control.evaluate((element) => element === document.activeElement)) break;
      await page.keyboard.press("Tab");
    }
    await expect(control).toBeFocused();
    await page.keyboard.press("Enter");
  }

  const [chooser] = await Promise.all([
    page.waitForEvent("filechooser"),
    activateByKeyboard(page.getByLabel("Choose files")),
  ]);
  await chooser.setFiles(createSurveyCsv());
  await activateByKeyboard(page.getByRole("link", { name: "Next: Train" }));
  await page.getByLabel("Find topics by meaning").press("Space");
  await activateByKeyboard(user.getButton("Train"));
  const word = page.getByRole("group", { name: "Top words" }).getByRole("button").first();
  await activateByKeyboard(word);
  await activateByKeyboard(user.getButton("Close"));
  await expect(word).toBeFocused();
  await activateByKeyboard(user.getButton("Read topic 1"));

  for (const title of ["Documents", "Topics", "Train", "survey"]) {
    await expect(page.getByRole("heading", { level: 1 })).toHaveText(title);
    await page.goBack();
  }
});
