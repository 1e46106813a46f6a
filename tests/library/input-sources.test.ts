import { readTable, type ReadTableOptions } from "polytopic";
import { describe, expect, test } from "vitest";
import { docx, file, zip } from "./input-files.js";
import { EXPORTS } from "./input-exports.js";

/** The format, the rows by column name without their ids, and the counts of what was set aside. */
async function read(name: string, content: string | Uint8Array, options?: ReadTableOptions) {
  const table = await readTable(file(name, content), options);
  const [{ format, setAside = [] }] = table.receipt.files as [(typeof table.receipt.files)[0]];
  const rows = table.rows().map((cells) => {
    const entries = cells.map((cell, index) => [table.columns[index], cell]);
    return Object.fromEntries(entries.filter(([name, cell]) => name !== "id" && cell !== null));
  });
  const counts = Object.fromEntries(setAside.map(({ what, count }) => [what, count]));
  return { format, rows, setAside: counts, roles: table.roles };
}

const readTexts = async (...args: Parameters<typeof read>) =>
  (await read(...args)).rows.map(({ text }) => text);

describe.each(Object.entries(EXPORTS))("%s", (name, { format, content, rows, setAside = {} }) => {
  test("gives its rows and says what was set aside", async () => {
    const result = await read(name, content);
    expect([result.format, result.rows, result.setAside]).toEqual([format, rows, setAside]);
  });

  if (typeof content !== "string" || /\.(json|html)$/.test(name)) return;

  test("is recognized by content, with Windows line endings and a byte-order mark", async () => {
    const result = await read("export.txt", `\ufeff${content.replaceAll("\n", "\r\n")}`);
    expect([result.format, result.rows]).toEqual([format, rows]);
  });

  test("is kept whole as plain text", async () => {
    const result = await read("export.txt", content, { format: "text", split: "file" });
    expect(result.rows).toEqual([{ text: content.replace(/^\n+|\n+$/g, "") }]);
  });
});

test("the roles come from the format, so that authors and recipients are not modelled", async () => {
  const getRoles = async (name: string) => (await read(name, EXPORTS[name]!.content)).roles;
  expect(await getRoles("a.ris")).toMatchObject({ text: ["title", "abstract"], date: "year" });
  expect(await getRoles("a.mbox")).toMatchObject({ text: ["subject", "text"], group: "sender" });
  expect(await getRoles("a.epub")).toMatchObject({ text: ["text"] });
});

test("setAside: false keeps quoted replies, signatures and system messages", async () => {
  const mail = await read("a.mbox", EXPORTS["a.mbox"]!.content, { setAside: false });
  expect(mail.rows[1].text).toMatch(/wrote:\n> The café[^]*Head of boats/);
  const chat = await read("a.txt", EXPORTS["android.txt"]!.content, { setAside: false });
  expect([mail.setAside, chat.setAside, chat.rows.length]).toEqual([{}, {}, 6]);
});

test.each([
  ["1/2/23, 3:04\u202fPM - ", "1/13/23, 12:05\u202fAM - "],
  ["2/1/2023, 3:04 p. m. - ", "13/1/2023, 12:05 a. m. - "],
  ["[02.01.23, 15:04:00] ", "[13.01.23, 00:05:00] "],
  ["02-01-2023 15:04 - ", "13-01-2023 00:05 - "],
  ["02/01/23 15.04 - ", "13/01/23 00.05 - "],
  ["2023/1/2 下午3:04 - ", "2023/1/13 上午12:05 - "],
  ["2023. 1. 2. 오후 3:04 - ", "2023. 1. 13. 오전 12:05 - "],
  ["٢\u200f/١\u200f/٢٠٢٣، ٣:٠٤ م - ", "١٣\u200f/١\u200f/٢٠٢٣، ١٢:٠٥ ص - "],
])("reads WhatsApp's timestamp %s", async (first, second) => {
  const { rows } = await read("_chat.txt", `${first}A: oars\n${second}B: sails\n`);
  expect(rows).toEqual([
    { date: "2023-01-02T15:04:00", sender: "A", text: "oars" },
    { date: "2023-01-13T00:05:00", sender: "B", text: "sails" },
  ]);
});

test.each(["uni.txt", "classic.txt", "factiva.txt", "codes.txt"])(
  "finds the articles of %s inside DOCX, RTF and HTML",
  async (name) => {
    const { content, rows, format } = EXPORTS[name]!;
    const paragraphs = (content as string).split(/\n{2,}/);
    const rtfBody = paragraphs.join("\\par ").replaceAll("\n", "\\line ");
    const containers = {
      "a.docx": docx(...paragraphs),
      "a.doc": `{\\rtf1\\ansi ${rtfBody.replace(/[\x80-\xff]/g, (character) => `\\u${character.charCodeAt(0)}?`)}}`,
      "a.html": paragraphs.map((text) => `<p>${text.replaceAll("\n", "<br>")}</p>`).join("\n"),
    };
    for (const [containerName, container] of Object.entries(containers))
      expect(await read(containerName, container), containerName).toMatchObject({ format, rows });
    expect((await read("a.docx", containers["a.docx"], { format: "text" })).format).toBe("docx");
    expect((await read("a.docx", containers["a.docx"], { format })).rows).toEqual(rows);
  },
);

test.each([
  "From: The treasurer\nTo: All members\nDate: 3 May 2021\nSubject: Fees\n\nFees will rise.",
  "From: a@example.org\nSubject: Oars\nMime-Version: 1.0\nLines: 1\n\nA post without its date.",
  "From the harbour at 10:30 in 1901 we sailed.\nIt was cold.",
  "[2023-01-05 10:00:00] INFO: started\n[2023-01-05 10:00:01] ERROR: failed\n[2023-01-05 10:00:02] INFO: stopped",
  "12/03/2021, 09:00 - Walked to the pier.\n13/03/2021, 09:30 - Note: it rained.",
  "@harbour {what a day}\n@pier (so windy)",
  "1\nThe first chapter.\n\n2\nThe second chapter --> the end.",
  "Project Gutenberg marks each book with *** START OF THE PROJECT GUTENBERG EBOOK *** lines.",
  "Title\n\nBody\n\nThe minutes were read.\n\nEnd of Document",
  "TY - thank you, they wrote.\nER - the emergency room.",
  "WEBVTT is a format for captions.\nIt has cues.",
  "The essay has\n500 words\nand cites Document 12.",
])("does not take %j for an export", async (text) => {
  const table = await readTable(file("a.txt", text), { split: "file" });
  expect([table.receipt.files[0]?.format, table.column("text")]).toEqual(["text", [text]]);
});

test("a table whose cell quotes an export stays a table", async () => {
  const csv = `id,text\n1,"${EXPORTS["uni.txt"]!.content}"\n`;
  expect((await read("a.csv", csv)).format).toBe("csv");
});

test("captions without speakers are joined into rows of whole sentences", async () => {
  const cue = (index: number) =>
    `${index}\n00:00:${index},000 --> 00:00:${index},900\n${index % 2 ? "and the tide came in." : "The boats lay on the sand"}\n`;
  const srt = Array.from({ length: 50 }, (_, index) => cue(index + 10)).join("\n");
  const texts = await readTexts("a.srt", srt);
  expect(texts).toEqual(Array(2).fill(expect.stringMatching(/^The boats.*came in\.$/)));
  expect(await readTexts("a.srt", srt, { split: "file" })).toEqual([texts.join("\n\n")]);
});

test("an account's archive gives its texts, and counts its other files", async () => {
  const archives = [
    zip({
      "data/tweets.js": EXPORTS["tweets.js"]!.content,
      "data/like.js": "",
      "index.html": "Hi",
    }),
    zip({ "_chat.txt": EXPORTS["ios.txt"]!.content, "1.jpg": "\0\0", "2.opus": "\0\0" }),
    zip({
      "messages/inbox/a_1/message_1.json": EXPORTS["message_1.json"]!.content,
      "messages/inbox/a_1/photos/1.jpg": "",
      "ads/interests.json": '["boats"]',
    }),
  ];
  for (const archive of archives) {
    const { receipt } = await readTable(file("a.zip", archive));
    expect(receipt.files).toHaveLength(1);
    expect(receipt.files[0]?.setAside?.at(-1)).toMatchObject({
      what: "other files of the export",
      count: 2,
    });
  }
});

test("a file with a source's extension and other content gets a message", async () => {
  for (const name of ["a.ris", "a.bib", "a.srt", "a.eml", "a.rtf", "a.tei", "a.epub", "a.odt"])
    await expect(readTable(file(name, "Oars and sails")), name).rejects.toMatchObject({
      code: "invalid-input",
      message: expect.stringContaining(name),
    });
});

test("refuses deep nesting and entity expansion, and fetches no external entity", async () => {
  const createTei = (declarations: string, body: string) =>
    `<!DOCTYPE TEI [${declarations}]><TEI><teiHeader/><text><p>${body}</p></text></TEI>`;
  const nested = [..."bcdefghij"].map(
    (name, index) => `<!ENTITY ${name} "${`&${"abcdefghi"[index]};`.repeat(10)}">`,
  );
  const cases = [
    ["a.html", "<div>".repeat(1e5), "nesting"],
    ["a.xml", createTei("", "<hi>".repeat(1e5)), "nesting"],
    ["a.rtf", `{\\rtf1 ${"{".repeat(1e5)}`, "nesting"],
    ["a.xml", createTei(`<!ENTITY a "oar">${nested.join("")}`, "&j;"), "entities"],
    ["a.xml", createTei(`<!ENTITY a "${"x".repeat(5e4)}">`, "&a;".repeat(5e4)), "entities"],
  ] as const;
  for (const [name, content, cause] of cases)
    await expect(readTable(file(name, content))).rejects.toMatchObject({
      code: "too-large",
      message: expect.stringContaining(cause),
    });
  const external = createTei(`<!ENTITY a SYSTEM "${import.meta.url}">`, "oars&a;");
  expect(await readTexts("a.xml", external)).toEqual(["oars"]);
});
