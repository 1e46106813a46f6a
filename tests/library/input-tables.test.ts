import {
  auditSeeds,
  createCorpus,
  listSamples,
  loadSample,
  previewEncodings,
  readCorpus,
  readDictionary,
  readTable,
  sampleFile,
  Table,
} from "polytopic";
import { expect, test } from "vitest";
import { file } from "./input-files.js";

const ANSWERS =
  "Respondent,Date,Team,Answer\nr1,2024-03-01,north,The café is too small\nr2,2024-01-15,north,\nr3,2024-02-20,south,We need more parking spaces\n";

test("guesses the roles, and keeps an empty row with its id and metadata", async () => {
  const table = await readTable([file("answers.csv", ANSWERS)]);
  expect(table.roles).toMatchObject({
    text: ["Answer"],
    id: "Respondent",
    date: "Date",
    group: "Team",
  });
  expect(table.receipt).toMatchObject({ rows: 3, emptyRows: 1, notes: [] });
  const corpus = await createCorpus(table);
  expect(corpus.ids).toEqual(["r1", "r2", "r3"]);
  expect(corpus.meta[1]).toEqual({ Respondent: "r2", Date: "2024-01-15", Team: "north" });
});

test("roles can be changed, and a wrong name lists the columns", async () => {
  const corpus = await readCorpus([file("a.csv", ANSWERS)], { columns: { text: "team" } });
  expect(await corpus.vocabulary()).toEqual(["north", "south"]);
  await expect(readCorpus([file("a.csv", ANSWERS)], { columns: { text: "body" } })).rejects.toThrow(
    'no column "body"; the columns are "Respondent"',
  );
  await expect(
    readCorpus([file("a.csv", ANSWERS)], { colums: {} } as object),
  ).rejects.toMatchObject({ code: "invalid-option" });
});

test("decodes by the byte-order mark, else the option, and names a file that does not decode", async () => {
  const rows = (await readTable(file("a.csv", ANSWERS))).rows();
  const unicodeText = Buffer.from(
    `\ufeff${ANSWERS.replaceAll(",", "\t").replaceAll("\n", "\r\n")}`,
    "utf16le",
  );
  expect((await readTable(file("a.txt", unicodeText), { encoding: "koi8-r" })).rows()).toEqual(
    rows,
  );

  const western = file("old.csv", Buffer.from(ANSWERS, "latin1"));
  await expect(readTable(western)).rejects.toMatchObject({
    code: "wrong-encoding",
    message: expect.stringContaining("old.csv"),
  });
  expect((await previewEncodings(western))[0]).toMatchObject({
    encoding: "windows-1252",
    text: expect.stringContaining("café"),
  });
  expect((await readTable(western, { encoding: "windows-1252" })).rows()).toEqual(rows);
});

test("reads a cell of 500,000 characters whole", async () => {
  const text = "oar, sail\n".repeat(50_000);
  const table = await readTable(file("a.csv", `id,text\n1,"${text}"\n2,rye\n`));
  expect([table.length, table.document(0).text]).toEqual([2, text]);
});

test("names of object properties are ordinary columns and categories", async () => {
  const table = await readTable(
    file("a.csv", "__proto__,constructor\nx1,the oars lie in the boat\n"),
    { header: true },
  );
  expect(Object.entries(table.document(0).meta)).toEqual([["__proto__", "x1"]]);
  expect(table.roles.text).toEqual(["constructor"]);
  expect(await readDictionary("__proto__: constructor")).toEqual([
    { label: "__proto__", words: ["constructor"] },
  ]);
});

test("several text columns are joined, with a note", async () => {
  const table = await readTable(
    file(
      "a.csv",
      "id,Q1,Q2\n1,the pay is too low,the staff are very kind\n2,the shifts are far too long,\n",
    ),
  );
  expect(table.document(0).text).toBe("the pay is too low\n\nthe staff are very kind");
  expect(table.receipt.notes).toEqual([
    'The columns "Q1" and "Q2" are joined into one text for each row.',
  ]);
});

test("aligned texts are the same as columns, rows, folders or a Mr. LDA corpus", async () => {
  const inFolder = (path: string, text: string) => ({
    path: `texts/${path}`,
    file: new Blob([text]),
  });
  const tables = await Promise.all([
    readTable(file("a.csv", "id,en,de\na.txt,black cat,Katze\nb.txt,dog,\n")),
    readTable(
      file(
        "a.jsonl",
        '{"id":"a.txt","text":{"en":"black cat","de":"Katze"}}\n{"id":"b.txt","text":{"en":"dog"}}',
      ),
    ),
    readTable(file("a.csv", "id,lang,text\na.txt,en,black cat\nb.txt,EN,dog\na.txt,de,Katze\n")),
    readTable([
      inFolder("en/a.txt", "black cat"),
      inFolder("en/b.txt", "dog"),
      inFolder("German/a.txt", "Katze"),
    ]),
    readTable(file("a.txt", "a.txt\tblack cat\tKatze\nb.txt\tdog\tnull\n"), {
      format: "mr-lda",
      languages: ["en", "de"],
    }),
  ]);
  for (const table of tables) {
    expect([...table]).toMatchObject([
      { id: "a.txt", text: { en: "black cat", de: "Katze" } },
      { id: "b.txt", text: { en: "dog" } },
    ]);
    expect((await createCorpus(table)).summary).toMatchObject({
      documents: 2,
      aligned: true,
      languages: ["en", "de"],
    });
  }
  expect([...(tables[2]?.documentOfRows() ?? [])]).toEqual([0, 1, 0]);
});

test("a tuple with one language twice names both lines", async () => {
  const twice = file("a.csv", "id,lang,text\n1,en,cat\n1,de,Katze\n1,en,dog\n");
  await expect(readCorpus([twice])).rejects.toThrow(
    'a.csv, line 4: the id "1" has the language "en" twice, here and in a.csv, line 2',
  );
});

async function times(...dates: string[]) {
  return readTable(
    file("a.tsv", `date\ttext\n${dates.map((date) => `${date}\tsome words here\n`).join("")}`),
  );
}

test("reads dates in the usual spellings", async () => {
  const spellings = [
    "2024-03-15",
    "2024/3/15",
    "15.03.2024",
    "15/3/24",
    "March 15, 2024",
    "15-Mar-24",
    "15. März 2024",
    "2024年3月15日",
    "20240315",
    "45366",
    "1710460800",
    "2024-03-15T00:00:00+02:00",
    "Fri Mar 15 00:00:00 -0500 2024",
    "15/03/2024 12:00 AM",
  ];
  expect((await times(...spellings, "2024-02-30")).times()).toEqual({
    dates: [...spellings.map(() => Date.UTC(2024, 2, 15)), null],
  });
  expect((await times("1990", "1801")).times()).toEqual({ years: [1990, 1801] });
});

test("a date with a time zone keeps the day that it states", async () => {
  const table = await times(
    "2023-12-31T23:30:00-08:00",
    "2024-01-01 00:30 +0530",
    "1 Jan 2024 00:30 GMT+9",
  );
  const [late, early] = [Date.UTC(2023, 11, 31, 23, 30), Date.UTC(2024, 0, 1, 0, 30)];
  expect(table.times().dates).toEqual([late, early, early]);
});

test("the order of aligned rows does not change the order of languages", async () => {
  const rows = ["1,fr,chat", "1,de,Katze", "1,en,cat", "2,fr,chien"];
  for (const order of [rows, rows.toReversed()]) {
    const corpus = await readCorpus([file("a.csv", `id,lang,text\n${order.join("\n")}`)]);
    expect(corpus.summary.languages).toEqual(["fr", "en", "de"]);
  }
});

test("asks for the order where no date shows it", async () => {
  expect((await times("01/02/2024", "01/13/2024")).times().dates?.[0]).toBe(Date.UTC(2024, 0, 2));
  const table = await times("01/02/2024", "03/04/2024");
  expect(() => table.times()).toThrow(
    'a.tsv, line 2: the date "01/02/2024" could have the day or the month first',
  );
  expect(table.withRoles({ dateOrder: "day-first" }).times().dates?.[0]).toBe(Date.UTC(2024, 1, 1));
});

test("a table survives JSON, and takes further rows under its own names", async () => {
  const table = await readTable(file("a.csv", ANSWERS));
  const restored = new Table(JSON.parse(JSON.stringify(table.toData())));
  expect([[...restored], restored.receipt]).toEqual([[...table], table.receipt]);
  const longer = restored.concat(await readTable("More bike racks"));
  expect(longer.document(3)).toMatchObject({ id: "pasted text:1", text: "More bike racks" });
  expect(longer.columns).toEqual(table.columns);
});

test("counts are read with their vocabulary, and taken as they are", async () => {
  const vocabulary = file("vocab.txt", "The\nnew york\n");
  for (const counts of [
    file("a.dat", "2 0:2 1:1\n0\n"),
    file("docword.txt", "2\n2\n2\n1 1 2\n1 2 1\n"),
  ]) {
    const corpus = await readCorpus([vocabulary, counts]);
    expect(await corpus.vocabulary()).toEqual(["The", "new york"]);
    expect(corpus.summary).toMatchObject({ documents: 2, emptyDocuments: 1, tokens: 3 });
    await expect(readCorpus([counts])).rejects.toThrow("add the vocabulary file");
  }
});

test("every sample loads, and the sample dictionary finds its words in the addresses", async () => {
  for (const { name, kind } of await listSamples()) {
    if (kind === "texts") expect((await loadSample(name)).receipt.emptyRows).toBe(0);
  }
  const table = await loadSample("state-of-the-union");
  expect(table.roles).toMatchObject({ text: ["text"], date: "year", group: "party" });
  const seeds = [
    ...(await readDictionary(await sampleFile("policy-areas"))),
    { label: "phrase", words: ["Social Security"] },
  ];
  const audit = await auditSeeds(await createCorpus(table), seeds);
  expect(audit.filter(({ flags }) => flags.includes("empty"))).toEqual([]);
  expect(audit.at(-1)?.patterns[0]?.matches).toMatchObject([{ word: "social security" }]);
});
