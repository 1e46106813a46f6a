import { createCorpus, readTable, train } from "polytopic";
import { expect, test } from "vitest";

const readRows = (rows: object[], columns: object) =>
  readTable(new File([JSON.stringify(rows)], "rows.json"), { columns });

test("a passage of lemmas is quoted as the sentences that it came from", async () => {
  const toName = (index: number) =>
    [...String(index + 100)].map((digit) => "bcdfghklmn"[+digit]).join("");
  // The first half has far more words per lemma, so equal fractions of the two texts differ.
  const sentences = Array.from({ length: 120 }, (_, index) =>
    index < 60
      ? `“It was then that all of the ${toName(index)}s were sailing, as they had been, to the harbours.” `
      : `The ${toName(index)}s sailed harbours. `,
  );
  const lemmas = sentences.map((_, index) => `${toName(index)} sail harbour`).join(" ");
  for (const tokens of [false, true]) {
    const table = await readRows([{ lemmas, speech: sentences.join("") }], {
      text: "lemmas",
      quotation: "speech",
      tokens,
    });
    const corpus = await createCorpus(table, { passageWords: 30 });
    expect(await corpus.vocabulary()).not.toContain("sailing");
    const { hits } = await (
      await train(corpus, { topics: 1 })
    ).topicDocuments(0, { count: 20, passages: true });
    expect(hits).toHaveLength(12);
    for (const hit of hits) {
      const expected = sentences.slice(10 * hit.passage, 10 * (hit.passage + 1)).join("");
      expect(table.quote(hit.document, hit).text).toBe(expected);
    }
  }
});

test("an export by passage has the quotation beside the modelled text", async () => {
  const rows = [{ lemmas: "ship sail", speech: "Ships sailed." }];
  const table = await readRows(rows, { text: "lemmas", quotation: "speech" });
  const analysis = await train(await createCorpus(table), { topics: 1 });
  const file = await (await analysis.export("passages-csv", { texts: table })).text();
  expect(file).toMatch(/,text,quotation,.*\n.*,ship sail,Ships sailed\.,/);
});

test("each language of a tuple has its own quotation, and a blank one falls back", async () => {
  const rows = [
    { id: 1, lang: "en", lemmas: "ship sail", speech: "Ships sailed." },
    { id: 1, lang: "de", lemmas: "Schiff segeln", speech: "" },
  ];
  const table = await readRows(rows, {
    text: "lemmas",
    quotation: "speech",
    language: "lang",
    alignment: "id",
  });
  const quoted = ["en", "de"].map((language) => table.quote(0, { language }).text);
  expect(quoted).toEqual(["Ships sailed.", "Schiff segeln"]);
});

test("a column is modelled or quoted, never both", async () => {
  const table = await readRows([{ a: "oar", b: "Oars" }], { text: ["a", "b"] });
  const quoting = table.withRoles({ quotation: "b" });
  expect(quoting.roles).toMatchObject({ text: ["a"], quotation: "b" });
  expect(quoting.withRoles({ text: "b" }).roles.quotation).toBeUndefined();
  expect(() => table.withRoles({ text: { en: "a" }, quotation: "b" })).toThrow(/columns.quotation/);
});
