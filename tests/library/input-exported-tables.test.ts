// Tables as services export them, and as people edit them.
import { createCorpus, readDictionary, readTable, Table } from "polytopic";
import { expect, test } from "vitest";
import { file } from "./input-files.js";

const SUBJECTS = ["ferry", "harbour", "timetable", "cabin", "ticket", "crew", "deck"];
const getAnswer = (index: number) =>
  `The ${SUBJECTS[index % 7]} on trip ${index} was not as promised`;
const createRows = (count: number, format: (index: number) => string) =>
  Array.from({ length: count }, (_, index) => `${format(index)}\n`).join("");
const readCsv = (text: string, options = {}) => readTable(file("a.csv", text), options);
const getTexts = (table: Table) => [...table].map((document) => Object(document).text);

const QUALTRICS_HEADER =
  "StartDate,Status,Progress,RecordedDate,ResponseId,UserLanguage,Q1,Q2\n" +
  "Start Date,Response Type,Progress,Recorded Date,Response ID,User Language,Which do you use?,What went wrong?\n";
const IMPORT_IDS = `${Array(8).fill('"{""ImportId"":""x""}"').join()}\n`;
const CHOICES = ["The night ferry", "The fast catamaran", "The island shuttle boat"];
const QUALTRICS_ROWS = createRows(9, (index) => {
  const choices = CHOICES.filter((_, bit) => ((index % 7) + 1) & (1 << bit)).join();
  const [date, status] = [`2023-03-1${index} 10:00:00`, index ? "IP Address" : "Survey Preview"];
  return `${date},${status},100,${date},R_${index}x,EN,"${choices}",${getAnswer(index)}`;
});

test.each([
  ["with", IMPORT_IDS, 2],
  ["without", "", 1],
])("a Qualtrics export %s import ids yields only responses", async (_, importIds, count) => {
  const text = QUALTRICS_HEADER + importIds + QUALTRICS_ROWS;
  const table = await readCsv(text);
  expect(table.roles).toMatchObject({ text: ["Q2"], id: "ResponseId", date: "StartDate" });
  expect(table.roles.language).toBeUndefined();
  expect(table.rowCount).toBe(8);
  expect(table.receipt.setAside).toMatchObject([
    { what: "extra header rows", count },
    { what: "previews and spam responses", count: 1 },
  ]);
  expect((await readCsv(text, { setAside: false })).rowCount).toBe(9 + count);
});

test("SurveyMonkey's second row completes the columns' names", async () => {
  const table = await readCsv(
    "Respondent ID,Start Date,Which do you use?,,What went wrong?\n,,Bus,Tram,Open-Ended Response\n" +
      createRows(
        5,
        (index) => `1140${index},05/1${index + 3}/2022 01:10:05 PM,Bus,Tram,${getAnswer(index)}`,
      ),
  );
  expect(table.columns.slice(2)).toEqual([
    "Which do you use?: Bus",
    "Which do you use?: Tram",
    "What went wrong?",
  ]);
  expect([table.rowCount, table.roles.text]).toEqual([5, ["What went wrong?"]]);
});

test("a first record with missing values is no header row", async () => {
  const rows = createRows(9, (index) => `${index + 2},${30 + index},${index},${getAnswer(index)}`);
  for (const first of ["1,NA,NA,Why so slow?", ",,,Why so slow?", "x,n/a,-,Too slow"])
    expect((await readCsv(`id,age,score,answer\n${first}\n${rows}`)).rowCount, first).toBe(10);
});

test.each([
  ["Authors,Title,Year,Source title,Affiliations,Abstract,Language,EID", ","],
  ["AU\tTI\tPY\tSO\tC1\tAB\tLA\tUT", "\t"],
])("only the title and abstract of %j are modelled", async (header, separator) => {
  const formatRow = (index: number) =>
    [
      "A. Writer",
      `Tides part ${index}`,
      2018 + index,
      "Sea Letters",
      `Institute ${index} of the University of the North`,
      getAnswer(index),
      "Spanish",
      `x${index}`,
    ].join(separator);
  const table = await readTable(file("export.txt", `${header}\n${createRows(4, formatRow)}`));
  expect(table.document(1)).toMatchObject({
    id: "x1",
    text: `Tides part 1\n\n${getAnswer(1)}`,
    language: undefined,
  });
  expect(table.times()).toEqual({ years: [2018, 2019, 2020, 2021] });
});

test("non-answers and excluded rows keep their index and cells, and can be taken back", async () => {
  const cells = [
    getAnswer(0),
    "N/A",
    " no comment. ",
    "k. A.",
    "Não sei",
    "无",
    "--",
    "👍",
    "No ferry",
  ];
  const table = await readCsv(`id,answer\n${createRows(9, (index) => `${index},${cells[index]}`)}`);
  expect(getTexts(table)).toEqual([cells[0], ...Array(6).fill(""), "👍", "No ferry"]);
  expect(table.column("answer")).toEqual(cells);
  expect(table.receipt.setAside).toEqual([{ what: "non-answers", count: 6, example: "N/A" }]);
  const changed = table.withRoles({ keepNonAnswers: true, excludedRows: [0] });
  const restored = new Table(JSON.parse(JSON.stringify(changed.toData())));
  expect(getTexts(restored)).toEqual(["", ...cells.slice(1)]);
  expect(() => table.withRoles({ excludedRows: [9] })).toThrow("row indices from 0 to 8");
});

test("totals and footnotes are set aside, and a record without text is not", async () => {
  const rows = createRows(9, (index) => `${index},${getAnswer(index)},4`);
  const table = await readCsv(`id,answer,score\n${rows}b7,,3\nTotal,,39\nSource: own survey,,\n`);
  expect(table.rowCount).toBe(10);
  expect(table.receipt.setAside).toMatchObject([{ what: "totals and footnotes", count: 2 }]);
});

test("ragged rows are kept, and the receipt names their lines", async () => {
  const rows = createRows(30, (index) => `${index},${getAnswer(index)},a`);
  const table = await readCsv(
    `id,answer,wave\n${rows}30,Late, and cold,b\n31,Fine\n32,Slow,c,note\n`,
  );
  expect(table.rows({ start: 30 })).toEqual([
    ["30", "Late, and cold", "b", null],
    ["31", "Fine", null, null],
    ["32", "Slow", "c", "note"],
  ]);
  expect(table.receipt.notes[0]).toContain("line 32, line 33, line 34");
});

test("a mostly blank column is not the id", async () => {
  const rows = createRows(9, (index) => `${index === 2 ? "k1" : ""},${getAnswer(index)}`);
  expect((await readCsv(`ticket no,answer\n${rows}`)).roles.id).toBeUndefined();
});

test("added rows keep the roles, match columns by name, and report repeats", async () => {
  const formatRow = (index: number) =>
    `${index},${"ab"[index % 2]},${getAnswer(index)},${getAnswer(index + 50)}`;
  const first = await readCsv(`id,region,Q1,Q2\n${createRows(4, formatRow)}`, {
    columns: { text: "Q1" },
  });
  const table = first.concat(await readCsv(`id,gender,Q1,Q2\n${createRows(6, formatRow)}`));
  expect(table.roles).toMatchObject({ text: ["Q1"], group: "region" });
  expect([table.column("region")[4], table.column("gender")[4]]).toEqual([null, "a"]);
  expect(table.receipt.files[1]?.repeatedRows).toBe(4);
});

test("files that each number their rows are aligned only on request", async () => {
  const create = (language: string, prefix: string) =>
    file(
      `${language}.csv`,
      `id,lang,text\n${createRows(3, (index) => `${index + 1}${prefix},${language},${getAnswer(index)}`)}`,
    );
  const table = await readTable([create("en", ""), create("de", "")]);
  expect([table.length, table.withRoles({ alignment: "id" }).length]).toEqual([6, 3]);
  expect(table.receipt.notes.join()).toContain("If they are translations");
  expect(await readTable([create("en", "-ship"), create("de", "-ship")])).toHaveLength(3);
});

test("Mr. LDA and MALLET files are recognized, and numbered sentences are not", async () => {
  const sides =
    "the ship is in the port and it is late\tdas Schiff ist nicht in der Stadt und es wartet";
  const aligned = await readTable(
    file("corpus.txt", `a\t${sides}\nb\t${sides}\nc\tthe crew of the ship\tNULL\n`),
  );
  expect(Object.keys(aligned.roles.translations ?? {})).toEqual(["en", "de"]);
  expect(aligned.document(2).text).toEqual({ en: "the crew of the ship" });
  const mallet = await readTable(
    file(
      "input.txt",
      createRows(6, (index) => `doc${index} X ${getAnswer(index)}`),
    ),
  );
  expect(mallet.document(1)).toMatchObject({ id: "doc1", text: getAnswer(1) });
  const verses = await readTable(
    file(
      "verses.txt",
      createRows(6, (index) => `1:${index} ${getAnswer(index)}`),
    ),
  );
  expect(verses.receipt.files[0]?.format).toBe("text");
});

test("a few files that list many texts are split into lines", async () => {
  const files = (count: number) =>
    Array.from({ length: count }, (_, index) => file(`${index}.txt`, createRows(100, getAnswer)));
  expect(await readTable(files(2))).toHaveLength(200);
  expect(await readTable(files(20))).toHaveLength(20);
});

test("JSON keys that are data share one column", async () => {
  const lines = createRows(500, (index) =>
    JSON.stringify({ text: getAnswer(index), [`user${index}`]: 1 }),
  );
  const table = await readTable(file("a.jsonl", lines));
  expect(table.columns.length).toBeLessThan(100);
  expect([table.roles.text, table.column("other fields")[499]]).toEqual([
    ["text"],
    '{"user499":"1"}',
  ]);
});

test("tables that are nearly all structure are refused, and other work survives", async () => {
  const corpus = await createCorpus(["oar and sail"]);
  for (const input of [
    file("blank.csv", `text\noar${"\n".repeat(2_000_000)}rye`),
    file("lines.txt", "a\n".repeat(3_000_000)),
    file(
      "wide.csv",
      createRows(3, () => "a,".repeat(100_000)),
    ),
  ])
    await expect(readTable(input), input.name).rejects.toMatchObject({ code: "too-large" });
  expect(await corpus.vocabulary()).toEqual(["oar", "sail"]);
});

test("reads LIWC-22 dictionaries, priors with unseeded topics, and word lists", async () => {
  const dicx = file(
    "a.dicx",
    '\ufeff"DicTerm","Sea","Farm"\r\n"oar*","X",""\r\n"salt hay","X","X"\r\n',
  );
  expect(await readDictionary(dicx)).toEqual([
    { label: "Sea", words: ["oar*", "salt hay"] },
    { label: "Farm", words: ["salt hay"] },
  ]);
  const prior = await readDictionary("oar sail\nNULL\n\nrye oat\n");
  expect(prior.map(({ label }) => label)).toEqual(["oar", "rye"]);
  for (const list of [
    'oar "salt hay" rye',
    "oar, salt hay; rye",
    "oar | a comment\nsalt hay\nrye\n",
  ])
    expect((await readDictionary(list, { format: "words" }))[0]?.words).toEqual([
      "oar",
      "salt hay",
      "rye",
    ]);
});
