import { expect } from "@playwright/test";
import { EXPORTS } from "../library/input-exports.js";
import { docx, JAPANESE_FONT, pdf } from "../library/input-files.js";
import { createFile } from "./data.js";
import { test } from "./user.js";

const toUpload = (name: string, content: string | Uint8Array) =>
  createFile(name, Buffer.from(content));

test("every source is read offline, under the content security policy", async ({
  user,
  page,
  site,
}) => {
  await expect(page.getByText("Ready to work offline")).toBeVisible();
  await site.close();
  await page.reload();
  const exports = Object.entries(EXPORTS);
  await user.dropFiles(
    ...exports.map(([name, { content }]) => toUpload(name, content)),
    toUpload("a.pdf", pdf(["<8a43>"], JAPANESE_FONT)),
    toUpload("a.md", "---\ntitle: Tides\n---\nOars"),
  );
  // Beside other files, a document is one row.
  const rowCounts = exports.map(([, { rows }]) =>
    rows.some(
      (row) => row.speaker ?? row.start ?? row.type ?? row.source ?? row.thread ?? row.sender,
    )
      ? rows.length
      : 1,
  );
  const receipt = page.getByRole("region", { name: "Receipt" });
  await expect(receipt).toContainText(`${rowCounts.reduce((sum, count) => sum + count, 2)} rows`);
  await expect(receipt).not.toContainText("could not be read");
});

test("a chat is named in the receipt, and plain text takes it back", async ({ user, page }) => {
  await user.dropFiles(toUpload("chat.txt", EXPORTS["android.txt"]!.content));
  const receipt = page.getByRole("region", { name: "Receipt" });
  await expect(receipt).toContainText("3 rows");
  await receipt.getByText("Read as WhatsApp chat").click();
  await receipt.getByLabel("Format").selectOption("Plain text");
  await expect(receipt).toContainText("8 rows");
});

test("a directory of PDFs shows its progress, and a file added to it is one document", async ({
  user,
  page,
}) => {
  const lines = Array(40).fill("(The boats of the bay lay on the sand.)");
  const uploads = Array.from({ length: 200 }, (_, index) => toUpload(`${index}.pdf`, pdf(lines)));
  await user.dropFiles(...uploads);
  await expect(page.getByRole("complementary", { name: "Status" })).toContainText(
    /\d+ of 200 files/,
  );
  const receipt = page.getByRole("region", { name: "Receipt" });
  await expect(receipt).toContainText("200 rows", { timeout: 60_000 });
  await user.dropFiles(toUpload("late.docx", docx("Oars", "Sails", "Keels")));
  await expect(receipt).toContainText("201 rows");
});
