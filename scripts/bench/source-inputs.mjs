// The benchmark's texts as each kind of export and document that has a source.
import { strToU8, zipSync } from "fflate";

const zipTexts = (entries) =>
  zipSync(Object.fromEntries(Object.entries(entries).map(([name, text]) => [name, strToU8(text)])));

/** Returns the content of each file by name. The texts must have no markup or line breaks. */
export function createSourceFiles(rows) {
  const join = (format) => rows.map(format).join("");
  const toJson = (format) => JSON.stringify(rows.map(format));
  const paragraphs = join(({ text }) => `<p>${text}</p>\n`);
  const timing = "00:00:01.000 --> 00:00:02.000";
  return {
    "a.rtf": `{\\rtf1\\ansi ${join(({ text }) => `${escapeRtf(text)}\\par\n`)}}`,
    "a.odt": zipTexts({ "content.xml": `<text>${paragraphs}</text>` }),
    "a.epub": zipTexts({
      "META-INF/container.xml": `<rootfile full-path="a.opf"/>`,
      "a.opf": `<item id="a" href="a.html" media-type="application/xhtml+xml"/><itemref idref="a"/>`,
      "a.html": paragraphs,
    }),
    "a.tei": `<TEI><teiHeader/><text>${paragraphs}</text></TEI>`,
    "a.gutenberg": `*** START OF THE PROJECT GUTENBERG EBOOK A ***\n${join(({ text }) => `${text}\n\n`)}`,
    "a.ris": join(({ year, text }) => `TY  - JOUR\nPY  - ${year}\nAB  - ${text}\nER  - \n`),
    "a.ciw": join(({ year, text }) => `PT J\nPY ${year}\nAB ${text}\nER\n`),
    "a.bib": join(({ year, text }) => `@article{a,\n year = ${year},\n abstract = {${text}}\n}\n`),
    "a.vtt": `WEBVTT\n\n${join(({ text }, row) => `${timing}\n<v Speaker ${row % 2}>${text}\n\n`)}`,
    "a.srt": join(({ text }, row) => `${row + 1}\n${timing.replaceAll(".", ",")}\n${text}\n\n`),
    "a.whatsapp": join(({ group, text }) => `28/12/2022, 09:15 - ${group}: ${text}\n`),
    "a.meta.json": `{"participants":[],"messages":${toJson(({ group, text }) => ({ sender_name: group, timestamp_ms: 0, content: text }))}}`,
    "a.tweets.js": `window.YTD.tweets.part0 = ${toJson(({ text }) => ({ tweet: { full_text: text } }))}`,
    "a.mbox": join(
      ({ text }) =>
        `From a@example.org Mon Nov 14 09:12:00 2022\nFrom: a@example.org\nDate: 14 Nov 2022 09:12:00 +0000\n\n${text}\n\n`,
    ),
    "a.nexis": join(
      ({ group, year, text }) =>
        `Title\n${group}\nMarch 4, ${year}\nLength: 9 words\nBody\n${text}\nEnd of Document\n`,
    ),
    "a.factiva": join(
      ({ group, year, text }) =>
        `Title\n9 words\n4 March ${year}\n${group}\n(c) ${year}\n${text}\nDocument GAZ0000020190305ef3400001\n`,
    ),
  };
}

function escapeRtf(text) {
  return text.replace(/[\\{}\x80-\uffff]/g, (character) => `\\u${character.charCodeAt(0)}?`);
}
