import { expect } from "@playwright/test";
import { createFile, formatCsv, generateAnswers } from "./data.js";
import { test } from "./user.js";

test("the receipt says what is modelled, and what is set aside can be taken back", async ({
  user,
  page,
}) => {
  const rows = generateAnswers(40).map(({ answer }, row) => [
    String(row + 1),
    "30",
    row < 3 ? "N/A" : answer,
  ]);
  const header = [
    ["id", "age", "Q1"],
    ["Respondent", "Your age", "What happened?"],
  ];
  await user.dropFiles(createFile("survey.csv", formatCsv([...header, ...rows])));
  const receipt = page.getByRole("region", { name: "Receipt" });
  await expect(receipt).toContainText(/words in 40 documents, from “Q1”, in English/);
  await expect(receipt).toContainText("non-answers (3, such as “N/A”)");

  await page.getByLabel("Model row 5").uncheck();
  await expect(receipt).toContainText("Set aside: rows (1)");
  await receipt.getByRole("button", { name: "Take back" }).last().click();
  await expect(page.getByLabel("Model row 5")).toBeChecked();

  await page.getByLabel("Role of age").selectOption("Group");
  await receipt.getByRole("button", { name: "Take back" }).first().click();
  await expect(receipt).toContainText("41 rows, 1 empty");
  await expect(page.getByLabel("Role of age")).toHaveValue("group");
});

test("copies, boilerplate, codes and one outsized text are flagged", async ({ user, page }) => {
  const texts = generateAnswers(30).map(({ answer }) => `${answer}\nSent from my mobile telephone`);
  const rows = [...texts, ...texts.slice(0, 5), texts.join(" ").repeat(3)];
  await user.dropFiles(
    createFile("a.csv", formatCsv([["text", "code"], ...rows.map((text) => [text, "K17"])])),
  );
  await page.getByLabel("Role of code").selectOption("Text");
  const receipt = page.getByRole("region", { name: "Receipt" });
  await expect(receipt).toContainText("contain “Sent from my mobile telephone”");
  for (const [warning, remedy] of [
    ["“code” is modelled as text, but holds codes", "Leave it out"],
    ["5 rows repeat an earlier text", "Set the copies aside"],
    ["Row 36 holds", "Set it aside"],
  ] as const) {
    await expect(receipt).toContainText(warning);
    await user.getButton(remedy).click();
    await expect(receipt).not.toContainText(warning);
  }
});
