import { readTable } from "polytopic";
import { expect, test } from "vitest";
import { createOutline, describePosition, joinFacts } from "../../www/views/citation.js";
import { DocumentTable } from "../../www/views/document-table.js";

test.each([
  [
    ["Jimmy Carter", "Jimmy Carter, 1981", "Democratic", "1981-01-16"],
    "Jimmy Carter, Democratic, 1981-01-16",
  ],
  [["Jimmy Carter", "Jimmy Carter, 1981", "1981"], "Jimmy Carter, 1981"],
  [["Jimmy Carter", "Jimmy Carter, last address"], "Jimmy Carter, last address"],
  [["Smith, John", "John Smith", ""], "John Smith"],
  [["War and Peace", "War", "Tolstoy", "Tolstoy"], "War and Peace, War, Tolstoy"],
  [["Anna", "Annapolis"], "Anna, Annapolis"],
])("the facts of %j are each cited once", (values, expected) => {
  expect(joinFacts(values)).toBe(expected);
});

test.each([
  ["\n\none\nstill one\n\ntwo\n \n\nthree\n\n", "two", "paragraph 2 of 3"],
  ["one\r\nstill one\r\n\r\ntwo\r\n\r\nthree", "one\r\n\r\ntwo", "paragraphs 1–2 of 3"],
  ["one\r\ntwo\r\nthree\r\n", "three", "line 3 of 3"],
  ["one two six ten", "six", "54% into the text"],
  ["one two", "one", "at the start"],
])("the position in %j", (text, passage, expected) => {
  const start = text.indexOf(passage);
  expect(describePosition(createOutline(text), start, start + passage.length)).toBe(expected);
});

test("a citation has the chosen columns in order, or else the row", async () => {
  const csv =
    "book,chapter,verse,text\nRuth,3,3,Wash yourself and get dressed\n,,,And he went to lie down there";
  const table = (await readTable(new File([csv], "a.csv"))).withRoles({
    text: "text",
    id: null,
    group: null,
    date: null,
  });
  const cite = (columns, row) => new DocumentTable(table, () => columns).getCitation(row);
  expect(cite(["book", "chapter", "verse", "gone"], 0)).toBe("Ruth, chapter 3, verse 3");
  expect(cite(["book"], 1)).toBe("Row 2");
  expect(cite(undefined, 0)).toBe("Row 1");
});
