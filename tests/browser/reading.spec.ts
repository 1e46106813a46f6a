import { expect } from "@playwright/test";
import writeWorkbook from "write-excel-file/universal";
import { EXPORTS } from "../library/input-exports.js";
import { docx, JAPANESE_FONT, pdf, zip } from "../library/input-files.js";
import { test } from "../support/host.js";

test("the readers and dictionaries load in a browser's worker, and say nothing", async ({
  page,
  openLibrary,
}) => {
  const messages: string[] = [];
  page.on("console", (message) => {
    if (!message.location().url.endsWith("favicon.ico")) messages.push(message.text());
  });
  const workbook = await writeWorkbook([["text"], ["barley"]]).toBlob();
  const archive = zip({
    "a.docx": docx("oars"),
    "b.pdf": pdf(["(sails)"]),
    "c.pdf": pdf(["<8a43>"], JAPANESE_FONT),
    "d.html": "<p>農家は米を</p>",
    "e.xlsx": new Uint8Array(await workbook.arrayBuffer()),
  });
  await openLibrary();
  const words = await page.evaluate(
    async (bytes) => {
      const corpus = await polytopic.readCorpus([new File([new Uint8Array(bytes)], "all.zip")]);
      return corpus.vocabulary();
    },
    [...archive],
  );
  expect(words).toEqual(["barley", "oars", "sails", "海", "米", "農家"]);
  expect(messages).toEqual([]);
});

test("each source gives the same texts in a browser @firefox", async ({ page, openLibrary }) => {
  const exports = {
    ...EXPORTS,
    "a.pdf": { content: pdf(["(sails)"]), rows: [{ text: "sails" }] },
  };
  await openLibrary();
  for (const [name, { content, rows }] of Object.entries(exports)) {
    const texts = await page.evaluate(
      async ({ name, bytes }) => {
        const table = await polytopic.readTable(new File([new Uint8Array(bytes)], name));
        return table.column(table.columns.includes("text") ? "text" : "title");
      },
      { name, bytes: [...Buffer.from(content)] },
    );
    expect(texts, name).toEqual(rows.map((row: Record<string, string>) => row.text ?? row.title));
  }
});
