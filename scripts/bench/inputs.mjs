// A small and a large corpus, made from the samples' packages and written in every format.
import fs from "node:fs";
import path from "node:path";
import { gzipSync, strToU8, zipSync } from "fflate";
import writeExcelFile from "write-excel-file/node";
import { fail, root } from "../build/shell.mjs";
import { stateOfTheUnion } from "../samples/state-of-the-union.mjs";
import { wikipedia } from "../samples/wikipedia.mjs";
import { createSourceFiles } from "./source-inputs.mjs";

/** From the project's root, and so also a path on the browser's host. */
export const CACHE = ".cache/bench";

const plain = (text) => text.replace(/[\s<>&"]+/g, " ");
const lines = (rows, line) => rows.map(line).join("\n") + "\n";

function countWords(rows) {
  const ids = new Map();
  const bags = rows.map(({ text }) => {
    const bag = new Map();
    for (const word of text.toLowerCase().match(/\p{L}{4,}/gu) ?? []) {
      if (!ids.has(word)) ids.set(word, ids.size);
      bag.set(ids.get(word), (bag.get(ids.get(word)) ?? 0) + 1);
    }
    return [...bag];
  });
  return { words: [...ids.keys()], bags };
}

async function inEveryFormat(rows, browser) {
  const { words, bags } = countWords(rows);
  const cells = bags.flatMap((bag, row) => bag.map(([id, n]) => `${row + 1} ${id + 1} ${n}`));
  const csv = "id,text\n" + lines(rows, ({ text }, row) => `${row},"${text}"`);
  const html = lines(rows, ({ text }) => `<p>${text}</p>`);
  const body = lines(rows, ({ text }) => `<w:p><w:r><w:t>${text}</w:t></w:r></w:p>`);
  const namespace = "http://schemas.openxmlformats.org/wordprocessingml/2006/main";
  const document = `<w:document xmlns:w="${namespace}"><w:body>${body}</w:body></w:document>`;
  return {
    "a.txt": lines(rows, ({ text }) => text),
    "a.md": lines(rows, ({ text }) => `${text}\n`),
    "a.csv": csv,
    "a.json": JSON.stringify(rows),
    "a.jsonl": lines(rows, (row) => JSON.stringify(row)),
    "a.xlsx": await writeExcelFile([["text"], ...rows.map(({ text }) => [text])]).toBuffer(),
    "a.docx": zipSync({ "word/document.xml": strToU8(document) }),
    "a.pdf": await browser.inTab("/", (page) => page.setContent(html).then(() => page.pdf())),
    "a.html": html,
    "a.zip": zipSync(
      Object.fromEntries(rows.map(({ text }, row) => [`${row}.txt`, strToU8(text)])),
    ),
    "a.csv.gz": gzipSync(strToU8(csv)),
    "a.mr-lda": lines(rows, ({ text }, row) => `${row}\t${text}`),
    "a.mallet": lines(rows, ({ text }, row) => `${row} label ${text}`),
    "a.ldac": lines(bags, (bag) => [bag.length, ...bag.map((pair) => pair.join(":"))].join(" ")),
    "a.uci": lines([rows.length, words.length, cells.length, ...cells], String),
    ...createSourceFiles(rows),
    "vocab.txt": lines(words, String),
  };
}

/** Returns, for each size, the folder that holds its files. */
export async function writeInputs(browser) {
  const folders = { small: `${CACHE}/small`, large: `${CACHE}/large` };
  if (fs.existsSync(path.join(root, folders.large, "a.factiva"))) return folders;
  const articles = wikipedia() ?? fail("The benchmark needs pip, for the Wikipedia sample.");
  const english = articles.filter(({ language }) => language === "en");
  const speeches = stateOfTheUnion().flatMap(({ party, year, text }) =>
    text.match(/.{1,1000}(?:\s|$)/gs).map((part) => ({ group: party, year, text: plain(part) })),
  );
  const entries = english.map(({ category, text }) => ({
    group: category,
    year: 2020,
    text: plain(text),
  }));
  const fifth = new Set(english.filter((_, row) => row % 5 === 0).map(({ id }) => id));
  const sizes = {
    small: [entries.filter((_, row) => row % 5 === 0), articles.filter(({ id }) => fifth.has(id))],
    large: [[...speeches, ...entries], articles],
  };
  for (const [size, [rows, sides]] of Object.entries(sizes)) {
    const aligned = JSON.stringify(sides.map(({ id, language, text }) => ({ id, language, text })));
    const files = { ...(await inEveryFormat(rows, browser)), "aligned.json": aligned };
    fs.mkdirSync(path.join(root, folders[size]), { recursive: true });
    for (const [name, content] of Object.entries(files)) {
      // A server would unzip a name that ends in .gz.
      fs.writeFileSync(path.join(root, folders[size], name.replace(/\.gz$/, ".gzip")), content);
    }
  }
  return folders;
}
