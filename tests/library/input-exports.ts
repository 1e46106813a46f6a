// A small export in each format, with the rows that it should give.
import type { FileFormat } from "polytopic";
import { zip } from "./input-files.js";

interface Export {
  format: FileFormat;
  content: string | Uint8Array;
  rows: Record<string, string>[];
  setAside?: Record<string, number>;
}

const toRows = (texts: string[], fields = {}) => texts.map((text) => ({ text, ...fields }));

const REFERENCE = {
  title: "Tides in the Müller estuary",
  abstract: "Silt rose by 5% in a year.",
  authors: "Author, A.; Author, B.",
  year: "2019",
  source: "Coastal Studies",
  keywords: "silt; tides",
};
const ARTICLE = {
  date: "2019-03-04",
  source: "The Gazette",
  author: "Reporter A",
  section: "News",
  title: "Fares rise in March 2019",
  text: "Fares will rise.\n\nIN the town, people object.",
};
const ARTICLES = { rows: [ARTICLE, ARTICLE], setAside: { "article headers and footers": 2 } };
const TURNS = [
  { start: "00:00:01", speaker: "Speaker 1", text: "Oars & sails are here." },
  { start: "00:01:05", speaker: "Speaker 2", text: "Note: the keel too." },
];
const CHAT = [
  { date: "2022-12-28T09:15:00", sender: "A", text: "We need:\noars" },
  { date: "2023-01-02T21:05:00", sender: "B", text: "And sails" },
  { date: "2023-01-02T21:06:00", sender: "A", text: "Yes" },
];

export const EXPORTS: Record<string, Export> = {
  "a.ris": {
    format: "ris",
    content: `Provider: A database\n\nTY  - JOUR\nT1  - Tides in the\nMüller estuary\nAU  - Author, A.\nAU  - Author, B.
Y1  - 2019/05/01/\nJO  - Coastal Studies\nN2  - Silt rose by 5% in a year. © 2019 A Press.\nKW  - silt\ntides\nAD  - A university\nER  -
TY  - BOOK\nTI  - Dunes\nER  - \n`,
    rows: [
      { ...REFERENCE, type: "JOUR" },
      { title: "Dunes", type: "BOOK" },
    ],
    setAside: { "copyright notices": 1 },
  },
  "savedrecs.txt": {
    format: "web-of-science",
    content: `FN Clarivate Analytics Web of Science\nVR 1.0\nPT J\nAU Author, A.\n   Author, B.\nTI Tides in the Müller\n   estuary
SO Coastal Studies\nDT Article\nDE silt; tides\nAB Silt rose by 5% in a year.\nCR Author C, 2001\n   Author D, 2002\nPY 2019\nER\n\nEF`,
    rows: [{ ...REFERENCE, type: "Article" }],
  },
  "a.bib": {
    format: "bibtex",
    content: String.raw`% Exported
@String{cs = "Coastal"}
@ARTICLE{Key with spaces,
  Author = {Author, A. and
    Author, B.}, title = "{Tides} in the M{\"u}ller \emph{estuary}",
  funding_text 1 = {title = {x}}, journal = CS # { Studies}, year = 2019,
  abstract = {{Silt rose by 5% in a~year.}}, keywords = {silt; tides}
}
@book{unbalanced, date = {2020-01-02}, title = {Dunes {
@misc(last, title = {Fran\c{c}ais \& na\"{\i}ve Stra\ss e})`,
    rows: [
      { ...REFERENCE, type: "article" },
      { title: "Dunes", year: "2020", type: "book" },
      { title: "Français & naïve Straße", type: "misc" },
    ],
  },
  "teams.vtt": {
    format: "vtt",
    content: `WEBVTT\n\nNOTE a remark\n\nSTYLE\n::cue { color: red }\n\nab-12/0\n0:0:1.0 --> 0:0:2.5 align:start\n<v Speaker 1>Oars &amp; <i>sails</i></v>
\n00:03.000 --> 00:04.000\n<v.loud Speaker 1>are\nhere. [Laughter]\n\n01:05.000 --> 01:06.000\n<v Speaker 2>Note: the keel too.</v>\n`,
    rows: TURNS,
    setAside: { "descriptions of sounds": 1 },
  },
  "zoom.vtt": {
    format: "vtt",
    content: `WEBVTT\n\n1\n00:00:01.000 --> 00:00:02.000\nSpeaker 1: Oars & sails\n\n2\n00:00:03.000 --> 00:00:04.000\nare here.
\n3\n00:01:05.000 --> 00:01:06.000\nSpeaker 2: Note: the keel too.\n`,
    rows: TURNS,
  },
  "automatic.vtt": {
    format: "vtt",
    content: `WEBVTT\nKind: captions\n\n00:00:01.000 --> 00:00:02.000\n \noars<00:00:01.500><c> and</c>\n\n00:00:02.000 --> 00:00:02.010\noars and\n \n
00:00:02.010 --> 00:00:03.000\noars and\nlong<00:00:02.500><c> sails</c>\n`,
    rows: [{ start: "00:00:01", text: "oars and long sails" }],
  },
  "a.srt": {
    format: "srt",
    content: `1\n00:00:01,000 --> 00:00:02,000\n{\\an8}<font color="red">Listen: the tide</font>\n2\n00:00:03,000 --> 00:00:04,000\nturned in\n1999\n\n3\n00:00:05,000 --> 00:00:06,000\nagain.`,
    rows: [{ start: "00:00:01", text: "Listen: the tide turned in 1999 again." }],
  },
  "android.txt": {
    format: "whatsapp",
    content: `28.12.22, 09:14 - A hat den Betreff zu „Boote: 2023“ geändert\n28.12.22, 09:15 - A: We need:\noars\n28.12.22, 09:16 - B: <Medien ausgeschlossen>
02.01.23, 21:04 - B: Diese Nachricht wurde gelöscht\n02.01.23, 21:05 - B: IMG-1.jpg (Datei angehängt)\nAnd sails\n02.01.23, 21:06 - A: Yes <Diese Nachricht wurde bearbeitet.>\n`,
    rows: CHAT,
    setAside: { "system messages": 2, "media placeholders": 2 },
  },
  "ios.txt": {
    format: "whatsapp",
    content: `[12/28/22, 9:14:00 AM] Boats: \u200eMessages and calls are end-to-end encrypted.\n[12/28/22, 9:15:00 AM] ~\u202fA: We need:\noars
\u200e[12/28/22, 9:16:00 AM] B: \u200eimage omitted\n[1/2/23, 9:05:00 PM] B: And sails\n[1/2/23, 9:06:00 PM] A: Yes \u200e<This message was edited>\n`,
    rows: CHAT,
    setAside: { "system messages": 1, "media placeholders": 1 },
  },
  "message_1.json": {
    format: "meta",
    content: JSON.stringify({
      participants: [],
      messages: [
        { sender_name: "B", timestamp_ms: 4e3, content: "Liked a message" },
        { sender_name: "B", timestamp_ms: 3e3, photos: [{ uri: "1.jpg" }] },
        { sender_name: "B", timestamp_ms: 2e3, content: "déjà" },
        { sender_name: "\xc3\x85", timestamp_ms: 1e3, content: "caf\xc3\xa9 l\xe2\x80\x99eau" },
      ],
      title: "Boats",
    }),
    rows: [
      { date: "1970-01-01T00:00:01", sender: "Å", thread: "Boats", text: "café l’eau" },
      { date: "1970-01-01T00:00:02", sender: "B", thread: "Boats", text: "déjà" },
    ],
    setAside: { "system messages": 1, "messages and posts without text": 1 },
  },
  "your_posts_1.json": {
    format: "meta",
    content: JSON.stringify([
      { timestamp: 60, data: [{ post: "caf\xc3\xa9" }], title: "A posted" },
    ]),
    rows: [{ date: "1970-01-01T00:01:00", text: "café" }],
  },
  "tweets.js": {
    format: "twitter",
    content: `window.YTD.tweets.part0 = [{ "tweet": { "id_str": "1", "created_at": "Wed Oct 10 20:19:24 +0000 2018", "full_text": "Oars &amp; sails" } }]`,
    rows: [{ date: "2018-10-10T20:19:24", type: "tweet", text: "Oars & sails" }],
  },
  "a.mbox": {
    format: "mbox",
    content: `From a@example.org Sat Dec 31 23:30:00 2022\nFrom: A <a@example.org>\nSubject: =?ISO-8859-1?Q?Caf=E9?=\nDate: Sat, 31 Dec 2022 23:30:00 -0800 (PST)
Content-Type: text/plain; charset=windows-1252\nContent-Transfer-Encoding: quoted-printable\n\nThe caf=E9 is=\n n=92t open.\n\nFrom now on, ask.\n>From me.\n\n--=20\nA\n
From - Sun Jan 01 10:00:00 2023\nFrom: b@example.org\nSubject: Re: AW: [boats] Oars\n\nOn Sat, 31 Dec 2022 at 23:30, A <
a@example.org> wrote:\n> The café\n\nIt opens at noon.\n\nKind regards,\nB\nHead of boats\n
From c@example.org Sun Jan  1 11:00:00 2023\nFrom: c@example.org\n\nThanks!\nThe key is under the mat.\n\nVon: B\nGesendet: Sonntag\nAn: C\n\nIt opens.\n`,
    rows: [
      {
        date: "2022-12-31T23:30:00",
        sender: "a@example.org",
        subject: "Café",
        text: "The café is n’t open.\n\nFrom now on, ask.\nFrom me.",
      },
      { sender: "b@example.org", subject: "Oars", text: "It opens at noon." },
      { sender: "c@example.org", text: "Thanks!\nThe key is under the mat." },
    ],
    setAside: { signatures: 2, "quoted replies": 2 },
  },
  "a.eml": {
    format: "eml",
    content: `From: a@example.org\nTo: B <b@example.org>\nDate: 1 Jan 23 10:00 EST\nMIME-Version: 1.0\nContent-Type: multipart/mixed; boundary=x\n\n--x\nContent-Type: text/html\n
<style>p{}</style><p>Oars &amp; sails<img src="logo.png"></p><div class="gmail_quote">Keels</div>\n--x
Content-Type: application/pdf\nContent-Disposition: attachment; filename=plan.pdf\nContent-Transfer-Encoding: base64\n\nAAAA\n--x--\n`,
    rows: [
      {
        date: "2023-01-01T10:00:00",
        sender: "a@example.org",
        recipients: "b@example.org",
        attachments: "plan.pdf",
        text: "Oars & sails",
      },
    ],
    setAside: { "quoted replies": 1 },
  },
  "uni.txt": {
    format: "nexis",
    content:
      "Job Number: 1\n\nDocuments (2)\n\n1. Fares\n\nClient/Matter: -None-\n\n" +
      `${ARTICLE.title}\n\nThe Gazette\n\nMarch 4, 2019 Monday 9:50 PM GMT\n\nCopyright 2019 A Press All Rights Reserved\n\nSection:\u00a0News; Pg. 4\n\nLength:\u00a09 words
\nByline:\u00a0Reporter A\n\nBody\n\n${ARTICLE.text}\n\nClassification\n\nSubject: FERRIES (90%)\n\nLoad-Date:\u00a0March 5, 2019\n\nEnd of Document\n\n`.repeat(
        2,
      ),
    ...ARTICLES,
  },
  "classic.txt": {
    format: "nexis",
    content:
      "Download Request: Selected Items: 1-2\n\n" +
      `     Dokument 1 von 2\n\n     The Gazette\n\n     Montag 4. März 2019\n     Edition 1\n\n${ARTICLE.title}\n\nAUTOR: Reporter A\n\nRUBRIK: News; S. 4
\nLENGTH: 9 words\n\n${ARTICLE.text}\n\nUPDATE: 5. März 2019\n\nSPRACHE: GERMAN\n\n     Copyright 2019 A Press\n\n`.repeat(
        2,
      ),
    ...ARTICLES,
  },
  "factiva.txt": {
    format: "factiva",
    content:
      `News\n\n${ARTICLE.title}\n\nBy Reporter A\n\n1,009 words\n\n4 March 2019\n\n09:50\n\nThe Gazette\n\nGAZ\n\nEnglish\n\n© 2019 A Press
\n${ARTICLE.text}\n\nA Press Ltd\n\nDocument GAZ0000020190305ef3400001\n\n`.repeat(2) +
      "Search Summary\n\nText ferry",
    ...ARTICLES,
  },
  "codes.txt": {
    format: "factiva",
    content:
      `SE News\n\nHD ${ARTICLE.title}\n\nBY Reporter A\n\nWC 9 words\n\nPD 4 March 2019\n\nSN The Gazette\n\nSC GAZ\n\nLP\n\nFares will rise.\n\nTD
\nIN the town, people object.\n\nIN i74 : Shipping\n\nPUB A Press\n\nAN Document GAZ0000020190305ef3400001\n\n`.repeat(
        2,
      ),
    ...ARTICLES,
  },
  "letter.xml": {
    format: "tei",
    content: `<?xml version="1.0"?><!DOCTYPE TEI [<!ENTITY ship "schooner">]><TEI><teiHeader><titleStmt><title>A letter</title><author><forename>Author</forename><surname>A</surname></author></titleStmt>
<publicationStmt><date when="2020"/></publicationStmt><creation><date when="1851-05-01"/></creation></teiHeader><text><body><p>The &ship; <choice> <sic>sald</sic> <corr>sailed</corr> </choice><note>A gloss</note> to the har-
<lb break="no"/>bour<del>s</del> caf&eacute;.</p><lg><l>Oars</l><l>Sails</l></lg></body></text></TEI>`,
    rows: toRows(["The schooner sailed to the harbour café.", "Oars\nSails", "A gloss"], {
      title: "A letter",
      author: "Author A",
      date: "1851-05-01",
    }),
  },
  "play.xml": {
    format: "tei",
    content: `<TEI><teiHeader/><text><sp><speaker>Captain.</speaker><p>Raise the sails.</p></sp><u who="#mate"><w>Aye</w><w>aye</w></u></text></TEI>`,
    rows: [
      { speaker: "Captain", text: "Raise the sails." },
      { speaker: "mate", text: "Aye aye" },
    ],
  },
  "pg1.txt": {
    format: "gutenberg",
    content: `The Project Gutenberg EBook of Tides\n\nTitle: Tides\n\nAuthor: Author A\n\n*** START OF THIS PROJECT GUTENBERG EBOOK TIDES,\nA TALE ***\n\nProduced by volunteers\n
Oars and\nsails.\n\nKeels.\n\nEnd of Project Gutenberg's Tides\n\n*** END OF THIS PROJECT GUTENBERG EBOOK ***\n\nThe licence.\n`,
    rows: toRows(["Oars and\nsails.", "Keels."], { title: "Tides", author: "Author A" }),
    setAside: { "Project Gutenberg headers and licences": 1 },
  },
  "a.rtf": {
    format: "rtf",
    content: new TextEncoder().encode(
      String.raw`{\rtf1\ansi\ansicpg1252{\fonttbl{\f0 Times;}{\f1\fcharset204 Arial;}{\f2\fcharset128 Mincho;}}{\info{\title T}}{\*\generator G}{\header Page}
Caf\'e9 l\'92eau {\b bo}at\-s{\*\footnote A note}{\pict\bin2 }}}\par {\f1\'ec\'ee\'f0\'e5} {\f2\'8aC} \u8364?\uc0\u-10179\u-8704  {\field{\*\fldinst HYPERLINK "x"}{\fldrslt \{link\}}}}`,
    ),
    rows: toRows(["Café l’eau boats", "море 海 €😀 {link}", "A note"]),
  },
  "a.docx": {
    format: "docx",
    content: zip({
      "_rels/.rels": `<Relationships><Relationship Type="x/officeDocument" Target="/word/document2.xml"/></Relationships>`,
      "word/document2.xml": `<w:body><w:p><w:pPr><w:tabs><w:tab/></w:tabs></w:pPr><w:t>Oars</w:t><w:br w:type="page"/><w:fldSimple><w:t>and</w:t></w:fldSimple>
<w:instrText>PAGE</w:instrText><w:del><w:delText>no</w:delText></w:del><w:tab/><w:ruby><w:rt><w:t>うみ</w:t></w:rt><w:rubyBase><w:t>海</w:t></w:rubyBase></w:ruby></w:p>
<mc:Choice><w:p><w:t>A box</w:t></w:p></mc:Choice><mc:Fallback><w:p><w:t>A box</w:t></w:p></mc:Fallback></w:body>`,
      "word/footnotes.xml": "<w:footnotes><w:p><w:t>A note</w:t></w:p></w:footnotes>",
    }),
    rows: toRows(["Oars\nand 海", "A box", "A note"]),
  },
  "a.odt": {
    format: "odt",
    content: zip({
      "content.xml": `<office:text><text:h>Tides</text:h><text:p>Oars<text:note><text:note-citation>1</text:note-citation><text:note-body><text:p>A note</text:p></text:note-body></text:note><text:s/>and<office:annotation><text:p>Why?</text:p></office:annotation> sa<text:span>ils</text:span></text:p></office:text>`,
    }),
    rows: toRows(["Tides", "Oars and sails", "A note"]),
  },
  "a.epub": {
    format: "epub",
    content: zip({
      "META-INF/container.xml": `<container><rootfile full-path="book/a.opf"/></container>`,
      "book/a.opf": `<package><dc:title>Tides</dc:title><dc:date>1901-01-01</dc:date><item id="a" href="../a%20b.xhtml" media-type="application/xhtml+xml"/>
<item id="b" href="b.xhtml" media-type="application/xhtml+xml"/><itemref idref="b"/><itemref idref="a"/></package>`,
      "a b.xhtml": "<html><head><title>Tides</title></head><p>Sails</p></html>",
      "book/b.xhtml": "<html><head><title/></head><p>Oars</p></html>",
    }),
    rows: toRows(["Oars", "Sails"], { title: "Tides", year: "1901" }),
  },
  "a.html": {
    format: "html",
    content: Uint8Array.from(`<meta charset="windows-1251"><p>\xec\xee\xf0\xe5`, (character) =>
      character.charCodeAt(0),
    ),
    rows: toRows(["море"]),
  },
};
