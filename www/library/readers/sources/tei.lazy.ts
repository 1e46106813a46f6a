// TEI P4 and P5. A play or a debate has a row for each speech, and a corpus one for each text.
import { collapseWhitespace, findYear } from "./fields.js";
import type { Attributes, MarkupHandler, TextCollector, TextRules } from "./markup.lazy.js";
import type { Fields, SourceInput, SourceOutput } from "./types.js";
import { findXmlEncoding } from "./xml-encoding.js";

const RULES: TextRules = {
  blocks:
    "p ab div head lg item row opener closer salute signed dateline trailer castItem titlePart",
  hidden: "",
  deferred: "note",
  replacements: { l: "\n", lb: "\n", cell: " ", gap: " ", space: " ", stage: " ", s: " " },
};
/** Not the author's running text: deletions, variant readings, running heads, descriptions. */
const HIDDEN = new Set(["del", "rdg", "fw", "figDesc", "desc", "speaker", "binaryObject"]);
/** In a `choice`, these have a corrected alternative. */
const UNCORRECTED = new Set(["sic", "abbr", "orig"]);
/** The header's elements that date the text itself, best first. */
const DATE_ANCESTORS = ["correspAction", "creation", "origDate", "setting", "sourceDesc"];

export default async function readTei(input: SourceInput): Promise<SourceOutput> {
  const markup = await input.importMarkup();
  const handler = new TeiHandler(new markup.TextCollector(RULES));
  const xml = await input.readRawText(findXmlEncoding(input.bytes));
  // The whitespace around such a break is not part of the text.
  const joined = xml.replace(/-?\s{0,200}<[lpc]b\s[^<>]{0,200}break="no"[^<>]{0,200}>\s*/g, "");
  markup.parseXml(input.path, joined, handler);

  const { documents } = handler;
  const sumLengths = (parts: Fields[]) =>
    parts.reduce((sum, { text = "" }) => sum + text.length, 0);
  const allParts = documents.flatMap(({ parts }) => parts);
  const speeches = allParts.filter(({ speaker }) => speaker !== undefined);
  if (!input.isWholeFile && sumLengths(speeches) * 2 > sumLengths(allParts)) {
    const records = documents.flatMap(({ fields, parts }) =>
      parts.map((part) => ({ ...part, ...fields })),
    );
    return { records, roles: { text: ["text"], date: "date", group: "speaker" } };
  }
  const texts = documents.map(({ fields, parts }) => ({
    text: parts.map(({ text }) => text).join("\n\n"),
    fields,
  }));
  if (texts.length === 1 && texts[0]) return texts[0];
  const records = texts.map(({ text, fields }) => ({ text, ...fields }));
  return { records, roles: { text: ["text"], date: "date" } };
}

class TeiHandler implements MarkupHandler {
  readonly documents: { fields: Fields; parts: Fields[] }[] = [];

  readonly #collector: TextCollector;
  /** For each element name, the number of such elements that are open. */
  readonly #openCounts = new Map<string, number>();
  readonly #stack: { name: string; attributes: Attributes; isHidden: boolean }[] = [];
  #fields: Fields = {};
  #dateRank = Infinity;
  #parts: Fields[] = [];
  #speaker: string | undefined;
  /** The open element whose text is a field's value. */
  #capture: { depth: number; text: string } | undefined;

  constructor(collector: TextCollector) {
    this.#collector = collector;
  }

  open(name: string, attributes: Attributes): void {
    const parent = this.#stack.at(-1);
    const isHidden =
      parent?.isHidden === true ||
      HIDDEN.has(name) ||
      (parent?.name === "choice" && UNCORRECTED.has(name));
    this.#stack.push({ name, attributes, isHidden });
    this.#openCounts.set(name, (this.#openCounts.get(name) ?? 0) + 1);

    if (name === "teiHeader") [this.#fields, this.#dateRank] = [{}, Infinity];
    const isField = this.#isInside("teiHeader")
      ? ["title", "author", "date", "origDate"].includes(name)
      : name === "speaker";
    if (isField) this.#capture ??= { depth: this.#stack.length, text: "" };
    if (name === "sp" || name === "u") {
      this.#endPart();
      this.#speaker = attributes.who?.replaceAll("#", "") ?? "";
    }
    if (this.#isInside("text") && !isHidden) this.#collector.open(name);
    if (name === "w" && attributes.join !== "left") this.text(" ");
  }

  text(text: string): void {
    if (this.#capture) this.#capture.text += text;
    const element = this.#stack.at(-1);
    if (this.#isInside("text") && !element?.isHidden && element?.name !== "choice")
      this.#collector.text(text);
  }

  close(name: string): void {
    const { attributes = {}, isHidden } = this.#stack.at(-1) ?? {};
    if (this.#capture?.depth === this.#stack.length) {
      this.#setField(name, collapseWhitespace(this.#capture.text), attributes);
      this.#capture = undefined;
    } else if (this.#capture) {
      // `forename` and `surname` often have no space between them.
      if (name.endsWith("name")) this.#capture.text += " ";
    }
    if (this.#isInside("text") && !isHidden) this.#collector.close(name);
    this.#stack.pop();
    this.#openCounts.set(name, (this.#openCounts.get(name) ?? 1) - 1);

    if (name === "sp" || name === "u") this.#endPart();
    if (name === "text" && !this.#isInside("text")) {
      this.#endPart();
      this.documents.push({ fields: this.#fields, parts: this.#parts });
      this.#parts = [];
    }
  }

  #setField(name: string, value: string, attributes: Attributes): void {
    if (name === "speaker") {
      this.#speaker ||= value.replace(/[.:]$/, "");
    } else if (name === "title" || name === "author") {
      if (this.#isInside("titleStmt")) this.#fields[name] ||= value;
    } else {
      const rank = DATE_ANCESTORS.findIndex((ancestor) => this.#isInside(ancestor));
      const date = attributes.when ?? attributes.from ?? attributes.notBefore ?? findYear(value);
      if (date && rank >= 0 && rank < this.#dateRank)
        [this.#fields.date, this.#dateRank] = [date, rank];
    }
  }

  #endPart(): void {
    const text = this.#collector.takeText();
    if (text) this.#parts.push({ speaker: this.#speaker, text });
    this.#speaker = undefined;
  }

  #isInside(name: string): boolean {
    return Boolean(this.#openCounts.get(name));
  }
}
