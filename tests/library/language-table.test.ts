import { strFromU8, unzipSync } from "fflate";
import { createCorpus, readTable, train } from "polytopic";
import { expect, test } from "vitest";

const repeat = (words: string[]) =>
  words.flatMap((word, index) => Array<string>(2 * (words.length - index)).fill(word));

async function trainTwoTopics() {
  const documents = Array.from({ length: 30 }, (_, row) => ({
    tokens:
      row % 2
        ? { en: repeat(["rye", "oat", "barley"]), zh: repeat(["黑麦", "燕麦", "大麦"]) }
        : { en: repeat(["=sail", "r&d_<50%>", "\\input{x}"]), zh: repeat(["帆", "龙骨", "桨"]) },
  }));
  const seedWords = [{ label: "grain", words: { en: ["rye", "oat"] } }];
  const analysis = await train(await createCorpus(documents), { topics: 2, seedWords });
  await analysis.setLabel(1, "#1 & $\u0007");
  return analysis;
}

test("the CSV has the chosen topics, languages and words, with seeds marked", async () => {
  const analysis = await trainTwoTopics();
  const options = { topics: [1, 0], languages: ["zh", "en"], words: 2, skipWords: ["oat"] };
  expect((await (await analysis.export("languages-csv", options)).text()).split("\n")).toEqual([
    "Topic,Chinese,English",
    `2. #1 & $ ,"帆, 龙骨","'=sail, r&d_<50%>"`,
    `1. grain,"黑麦, 燕麦","rye*, barley"`,
    "",
  ]);
  await expect(analysis.export("languages-csv", { topics: [7] })).rejects.toThrow(/7/);
  await expect(analysis.export("languages-csv", { languages: ["fr"] })).rejects.toThrow(/fr/);
  await expect(analysis.export("languages-csv", { topics: [] })).rejects.toThrow(/topics/);
});

test("LaTeX has every special character escaped, and a font for each script", async () => {
  const analysis = await trainTwoTopics();
  const source = await (await analysis.export("languages-latex", { words: 3 })).text();
  expect(source).toContain(
    String.raw`1. grain & \textbf{rye}, \textbf{oat}, barley & {\fontCJK 黑麦}`,
  );
  expect(source).toContain(
    String.raw`2. \#1 \& \$  & =sail, r\&d\_<50\%>, \textbackslash{}input\{x\} &`,
  );
  expect(source).toContain(String.raw`\newfontfamily\fontCJK{Noto Serif CJK SC}`);
  const latin = await analysis.export("languages-latex", { languages: ["en"] });
  expect(await latin.text()).toContain("pdfLaTeX");
});

test("the Word file reads back as the same text, without excluded words", async () => {
  const analysis = await trainTwoTopics();
  const file = await analysis.export("languages-docx", { words: 2, withoutWords: ["oat"] });
  const { text } = (await readTable(new File([file], "table.docx"), { split: "file" })).document(0);
  expect(text).toMatch(
    /rye, barley\s+黑麦, 燕麦\s+2\. #1 & \$\s+=sail, r&d_<50%>\s+帆, 龙骨\s+Seed words/,
  );
  const xml = strFromU8(unzipSync(new Uint8Array(await file.arrayBuffer()))["word/document.xml"]!);
  expect(xml).toMatch(/<w:b\/><w:bCs\/><\/w:rPr><w:t [^>]*>rye</);
});
