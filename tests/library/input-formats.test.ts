import { gzipSync } from "node:zlib";
import { zipSync } from "fflate";
import { readCorpus, readTable } from "polytopic";
import { expect, test } from "vitest";
import writeWorkbook from "write-excel-file/universal";
import { docx, file, JAPANESE_FONT, pdf, zip } from "./input-files.js";

async function workbook(): Promise<Uint8Array> {
  const day = { value: new Date("2024-03-15"), format: "dd/mm/yyyy" };
  const data = [
    ["Staff survey"],
    [],
    ["id", "date", "answer"],
    [1, day, "The pay is too low"],
    [2, day, null],
  ];
  const blob = await writeWorkbook([
    { sheet: "Answers", data },
    { sheet: "Blank", data: [] },
  ]).toBlob();
  return new Uint8Array(await blob.arrayBuffer());
}

test("reads a workbook below its title, with numbers and dates", async () => {
  const table = await readTable(file("a.xlsx", await workbook()));
  expect(table.rows()).toEqual([
    [1, "2024-03-15", "The pay is too low"],
    [2, "2024-03-15", null],
  ]);
  expect(table.receipt.files).toMatchObject([{ format: "xlsx", titleRows: 1, rows: 2 }]);
});

test("reads a folder of documents, and lists those that fail while the others load", async () => {
  const folder = zip({
    "all/sea/a.docx": docx("Oars\nand sails", "Keels"),
    "all/sea/b.pdf": pdf(["(A long har-)", "(bour wall)"]),
    "all/sea/japanese.pdf": pdf(["<8a43>"], JAPANESE_FONT),
    "all/farm/c.html":
      "<style>p{}</style><nav>Home</nav><p>Rye &amp; o<b>at</b>s</p><p>Barley<script>x()</script>",
    "all/farm/d.txt.gz": gzipSync("Wheat"),
    "all/farm/scan.pdf": pdf([]),
    "all/farm/cut.docx": docx("Hay").slice(0, 60),
    "all/farm/old.doc": "",
    "all/.DS_Store": "",
    "__MACOSX/all/._a.docx": "",
  });
  const table = await readTable(file("texts.zip", folder));
  expect([...table].map((document) => Object(document))).toMatchObject([
    { id: "sea/a.docx", text: "Oars\nand sails\n\nKeels", meta: { folder: "sea" } },
    { id: "sea/b.pdf", text: "A long harbour wall" },
    { id: "sea/japanese.pdf", text: "海" },
    { id: "farm/c.html", text: "Rye & oats\n\nBarley" },
    { id: "farm/d.txt", text: "Wheat" },
  ]);
  expect(table.roles.group).toBe("folder");
  expect(table.receipt.files.flatMap(({ error }) => error?.message ?? [])).toEqual([
    expect.stringMatching(/scan\.pdf: .*may be a scan/),
    expect.stringMatching(/cut\.docx: .*damaged/),
    expect.stringMatching(/old\.doc: .*save it as DOCX/),
  ]);
});

test("an unreadable file rejects readCorpus unless skipped, and then leaves no rows", async () => {
  const broken = file("broken.jsonl", `${'{"other":"words"}\n'.repeat(100_000)}{oops`);
  const files = [broken, file("good.txt", "oar")];
  await expect(readCorpus(files)).rejects.toMatchObject({
    code: "invalid-input",
    message: expect.stringMatching(/broken\.jsonl, line 100001.*1 of 2 files.*skipUnreadableFiles/),
  });
  const corpus = await readCorpus(files, { skipUnreadableFiles: true });
  expect([corpus.ids, corpus.meta]).toEqual([["good.txt"], [{ id: "good.txt" }]]);
  expect(corpus.receipt?.files[0]?.error?.message).toContain("line 100001");
  await expect(readCorpus([broken], { skipUnreadableFiles: true })).rejects.toThrow(
    "broken.jsonl, line 100001",
  );
});

test("zip entries keep their count past 65,535, and UTF-8 names without the flag", async () => {
  const names = Array.from({ length: 65_540 }, (_, index) => `${index}/.hidden`);
  const archive = Buffer.from(
    zip({
      ...Object.fromEntries(names.map((name) => [name, ""])),
      "café.txt": "oar",
      "b.txt": "rye",
    }),
  );
  for (const signature of ["PK\x03\x04", "PK\x01\x02"]) {
    const header = archive.lastIndexOf(signature, archive.lastIndexOf(signature) - 1);
    archive.writeUInt16LE(0, header + (signature === "PK\x01\x02" ? 8 : 6));
  }
  expect((await readTable(file("a.zip", archive))).column("id")).toEqual(["café.txt", "b.txt"]);
}, 30_000);

test("gzip files may be joined end to end, but not cut", async () => {
  const joined = Buffer.concat([gzipSync('{"text":"oar"}\n'), gzipSync('{"text":"rye"}\n')]);
  expect((await readTable(file("a.jsonl.gz", joined))).rows()).toEqual([["oar"], ["rye"]]);
  const whole = gzipSync(Array.from({ length: 5000 }, (_, row) => `line ${row}\n`).join(""));
  await expect(readTable(file("a.txt.gz", whole.subarray(0, 4000)))).rejects.toThrow("damaged");
});

test("refuses what is past a limit", async () => {
  const nested = [1, 2, 3].reduce((inner) => zip({ "in.zip": inner }), zip({ "a.txt": "oar" }));
  // A stored entry, since fflate itself refuses a size that deflate could not reach.
  const overstated = Buffer.from(zipSync({ "a.txt": new Uint8Array(9) }, { level: 0 }));
  overstated.writeUInt32LE(3e9, overstated.indexOf("PK\x01\x02") + 24);
  // A blob's parts are shared, so this takes only a megabyte.
  const huge = new File(Array(2049).fill(new Blob([new Uint8Array(1 << 20)])), "a.txt");
  const cases: [File, string][] = [
    [huge, "the file is past the limit of 2 GB"],
    [file("a.zip", nested), "the nesting of archives"],
    [file("a.zip", overstated), "its unpacked size"],
    [file("a.xlsx", overstated), "its unpacked size"],
    [file("a.txt.gz", gzipSync(Buffer.alloc(100 << 20, " "))), "500 times its own"],
    [file("a.csv", `id,${"x,".repeat(6000)}text\n`), "the number of columns"],
  ];
  for (const [given, cause] of cases) {
    await expect(readTable(given)).rejects.toMatchObject({
      code: "too-large",
      message: expect.stringContaining(cause),
    });
  }
});

test("any damage to a file gives a corpus or an error that names a cause", async () => {
  let state = 1;
  const random = (below: number) => (state = (state * 48_271) % 2_147_483_647) % below;
  const originals = {
    "a.xlsx": await workbook(),
    "a.docx": docx("Oars and sails"),
    "a.pdf": Buffer.from(pdf(["(Oars)"])),
    "a.html": Buffer.from("<p>Oars &amp; <b>sails</b></p>"),
    "a.zip": zip({ "a.txt": "oars", "b.csv": "text\nsails" }),
    "a.csv.gz": gzipSync("date,text\n1 May 2024,oars"),
    "a.csv": Buffer.from('id,lang,date,text\n1,en,01/13/2024,"oars"\n1,de,2024-05-01 10:00,Ruder'),
  };
  for (const [name, original] of Object.entries(originals)) {
    for (let trial = 0; trial < 40; trial++) {
      const bytes = Uint8Array.from(
        original.subarray(0, trial % 4 ? undefined : random(original.length)),
      );
      for (let change = random(4); change >= 0; change--)
        bytes[random(original.length)] = random(trial % 2 ? 128 : 256);
      const code = await readCorpus([file(name, bytes)]).then(
        (corpus) => (corpus.dispose(), "read"),
        (error) => error.code,
      );
      expect(
        ["read", "invalid-input", "wrong-encoding", "empty-corpus", "too-large"],
        `${name} ${trial}`,
      ).toContain(code);
    }
  }
});
