import { gzipSync } from "node:zlib";
import { readTable, type ReadProgress } from "polytopic";
import { expect, test } from "vitest";
import { createPdf, file, pdf, zip } from "./input-files.js";

const readDirectory = (files: Record<string, string>) =>
  readTable(Object.entries(files).map(([path, text]) => ({ path, file: new Blob([text]) })));

test("years and dates in names become a column, and serial numbers do not", async () => {
  const years = await readDirectory({
    "1999/a.txt": "Oars",
    "1999/2001-b.txt": "Rye",
    "2003/c.txt": "Hay",
  });
  expect(years.times()).toEqual({ years: [1999, 2001, 2003] });
  const dates = await readDirectory({ "a_2020-03-15.txt": "Oars", "20210102 b.txt": "Rye" });
  expect(dates.column("date")).toEqual(["2020-03-15", "2021-01-02"]);
  const serial = await readDirectory({ "1499.txt": "Oars", "1500.txt": "Rye", "12020.txt": "Hay" });
  expect(serial.columns).toEqual(["text", "id"]);
});

test("metadata.csv gives columns to the files that it names", async () => {
  const table = await readDirectory({
    "all/metadata.csv":
      "year;File;description\n1990;A.txt;All about the boats of the bay\n1991;b;\n1992;lost.txt;\n",
    "all/texts/a.txt": "Oars",
    "all/texts/b.html": "<p>Rye",
    "all/texts/c.txt": "Hay",
  });
  expect([table.roles.text, table.column("text")]).toEqual([["text"], ["Oars", "Rye", "Hay"]]);
  expect(table.times()).toEqual({ years: [1990, 1991, null] });
  expect(table.receipt.files[0]).toMatchObject({
    format: "metadata",
    setAside: [{ count: 1, example: "lost.txt" }],
  });
  const unrelated = await readDirectory({ "metadata.csv": "id,text\n7,Oars\n", "a.txt": "Rye" });
  expect(unrelated.column("text")).toEqual(["Oars", "Rye"]);
});

test("front matter becomes columns", async () => {
  const table = await readDirectory({
    "a.md":
      "---\r\ntitle: 'Boats: all about them'\r\ndate: 2020-03-15\r\ntags:\r\n  - sea\r\n  - 007\r\n---\r\nOars",
    "b.md": '+++\ntitle = "Farms"\ndate = 2021-01-02\n+++\n\nRye',
    "c.md": "---\nA rule, not front matter\n---\nHay",
  });
  expect(table.roles).toMatchObject({ text: ["text"], date: "date" });
  expect(["text", "date", "tags"].map((name) => table.column(name))).toEqual([
    ["Oars", "Rye", "---\nA rule, not front matter\n---\nHay"],
    ["2020-03-15", "2021-01-02", null],
    ["sea; 007", null, null],
  ]);
});

test("directories are languages only if their texts are in those languages", async () => {
  const english =
    "The boats of the bay are in the harbour, and they will be there until it is spring.";
  const groups = await readDirectory({
    "DE/a.txt": english,
    "FR/a.txt": english,
    "UK/a.txt": english,
  });
  expect([groups.length, groups.roles.language, groups.roles.group]).toEqual([
    3,
    undefined,
    "folder",
  ]);
  const german = "Die Boote der Bucht sind im Hafen, und sie bleiben dort bis zum Frühling.";
  const aligned = await readDirectory({ "DE/a.txt": german, "EN/a.txt": english });
  expect([aligned.length, aligned.column("language")]).toEqual([1, ["de", "en"]]);
});

test("zip entries get composed names, and a password is blamed on its own entry", async () => {
  const archive = Buffer.from(
    zip({ "cafe\u0301.txt": "Oars", "dir\\b.txt": "Rye", "c.txt": "Hay" }),
  );
  archive.writeUInt16LE(1, archive.lastIndexOf("PK\x01\x02") + 8);
  const table = await readTable(file("a.zip", archive));
  expect(table.column("id")).toEqual(["caf\xe9.txt", "dir/b.txt"]);
  expect(table.receipt.files[2]?.error?.message).toMatch(/c\.txt: .*password/);
});

test("the compression limit applies to nested archives together", async () => {
  // Level 1 packs it about 200 times, which one archive may.
  const inner = gzipSync(Buffer.alloc(80 << 20, "a\n"), { level: 1 });
  for (const nested of [
    file("a.txt.gz.gz", gzipSync(inner)),
    file("a.zip", zip({ "a.gz": inner })),
  ])
    await expect(readTable(nested)).rejects.toThrow("500 times its own");
}, 30_000);

const showLines = (lines: string[], leading: number) =>
  `BT /F 12 Tf ${leading} TL 72 700 Td ${lines.map((line) => (line ? `(${line}) '` : "T*")).join(" ")} ET`;
const readPdfTexts = async (content: string) =>
  (await readTable(file("a.pdf", content))).column("text");

test.each([14, 21, 28])(
  "a PDF with a leading of %d points keeps its paragraphs",
  async (leading) => {
    const lines = [
      "The boats lay on the",
      "sand all winter.",
      "",
      "The rye stood in the",
      "field all summer.",
    ];
    expect(await readPdfTexts(createPdf([showLines(lines, leading)]))).toEqual([
      "The boats lay on the\nsand all winter.",
      "The rye stood in the\nfield all summer.",
    ]);
  },
);

test("a PDF's sentence continues past a footer, a watermark and the end of the page", async () => {
  const createPage = (line: string, number: number) =>
    `${showLines([line], 14)} BT /F 9 Tf 72 30 Td (Report, page ${number}) Tj .7 .7 -.7 .7 200 300 Tm (DRAFT) Tj ET`;
  const pages = [
    "The boats of the bay lay on the sand in the har-",
    "bour for the whole of that long winter.",
  ];
  const table = await readTable(file("a.pdf", createPdf(pages.map(createPage))));
  expect(table.column("text")).toEqual([pages.join("").replace("-", "")]);
  expect(table.receipt.files[0]?.setAside).toMatchObject([
    { what: "page headers and footers", count: 2 },
    { what: "watermarks", count: 2, example: "DRAFT" },
  ]);
});

test("a scan with a watermark, and a font without a character map, get a message", async () => {
  const scan = `q BI /W 1 /H 1 /BPC 8 /CS /G ID x EI Q ${showLines(["Scanned with an app"], 14)}`;
  await expect(readPdfTexts(createPdf([scan]))).rejects.toThrow(/but a watermark.*OCR/);
  const font =
    "/Subtype /Type0 /BaseFont /A /Encoding /Identity-H /DescendantFonts [<< /Type /Font /Subtype /CIDFontType2 " +
    "/BaseFont /A /FontDescriptor << /FontName /A /Flags 4 >> /CIDSystemInfo << /Registry (Adobe) /Ordering (Identity) >> >>]";
  const glyphs = [..."The boats lay on the sand"].map((character) =>
    (character.charCodeAt(0) - 29).toString(16).padStart(4, "0"),
  );
  await expect(readPdfTexts(pdf([`<${glyphs.join("")}>`], font))).rejects.toThrow(
    "no character map",
  );
});

test("PDFs that are read at once keep their order, report progress and can be aborted", async () => {
  const words = Array.from({ length: 30 }, (_, index) => `oar${index}`);
  const files = words.map((word, index) =>
    file(`${word}.pdf`, pdf(Array(index % 3 ? 1 : 40).fill(`(${word})`))),
  );
  const progress: ReadProgress[] = [];
  const table = await readTable(files, { onProgress: (event) => progress.push(event) });
  expect(table.column("text").map((text) => String(text).split("\n")[0])).toEqual(words);
  expect(progress.at(-1)).toEqual({ files: 30, totalFiles: 30, rows: 30 });

  const controller = new AbortController();
  const reading = readTable(files, {
    signal: controller.signal,
    onProgress: () => controller.abort(),
  });
  await expect(reading).rejects.toMatchObject({ name: "AbortError" });
  expect((await readTable(files[1]!)).column("text")).toEqual(["oar1"]);
}, 30_000);
