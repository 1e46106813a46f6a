// Text from HTML and XML. Nothing that a document refers to is fetched.
import { decodeHTMLStrict } from "entities/decode";
import { Parser } from "htmlparser2";
import { createTooLargeError } from "../source.js";

/** The parser's cost for each tag grows with the depth. */
const MAX_DEPTH = 2000;
/** What declared entities may add to a document, besides its own length. */
const MAX_EXPANSION_CHARACTERS = 1 << 20;
const ENTITY_REFERENCE = /&(?!(?:lt|gt|amp|quot|apos);)([\w.-]{1,64});/g;

export type Attributes = Record<string, string | undefined>;

/** Elements are named without their namespace prefix. */
export interface MarkupHandler {
  open?(name: string, attributes: Attributes): void;
  close?(name: string): void;
  text?(text: string): void;
}

/** Lists of element names, separated by spaces. */
export interface TextRules {
  blocks: string;
  hidden: string;
  /** Notes, whose text follows that of the whole document. */
  deferred?: string;
  /** If given, only these elements have text. */
  literal?: string;
  /** The text that an element stands for. */
  replacements: Record<string, string>;
}

const HTML_RULES: TextRules = {
  blocks:
    "p div section article header footer main aside h1 h2 h3 h4 h5 h6 title ul ol li dl dt dd " +
    "table tr blockquote pre hr figure figcaption address form details summary caption center",
  hidden: "script style template noscript svg nav select button iframe rt xml",
  replacements: { br: "\n", td: " ", th: " " },
};

export const decodeEntities: (text: string) => string = decodeHTMLStrict;

export function parseXml(path: string, xml: string, handler: MarkupHandler): void {
  parseMarkup(path, expandEntities(path, xml), handler, true);
}

/** Returns the text of `xml`, with a blank line between blocks. */
export function extractXmlText(path: string, xml: string, rules: TextRules): string {
  const collector = new TextCollector(rules);
  parseXml(path, xml, collector);
  return collector.takeText();
}

/** Returns the visible text of `html`, without the elements named in `alsoHidden`. */
export function extractHtmlText(path: string, html: string, alsoHidden = ""): string {
  const hidden = `${HTML_RULES.hidden} ${alsoHidden}`;
  const collector = new TextCollector({ ...HTML_RULES, hidden });
  parseMarkup(path, html, collector, false);
  return collector.takeText();
}

export class TextCollector implements MarkupHandler {
  readonly #kinds = new Map<string, "blocks" | "hidden" | "deferred" | "literal">();
  readonly #replacements: Map<string, string>;
  readonly #depths = { blocks: 0, hidden: 0, deferred: 0, literal: 0, pre: 0 };
  #body = [""];
  #notes = [""];

  constructor(private readonly rules: TextRules) {
    for (const kind of ["blocks", "hidden", "deferred", "literal"] as const)
      for (const name of rules[kind]?.split(" ") ?? []) this.#kinds.set(name, kind);
    this.#replacements = new Map(Object.entries(rules.replacements));
  }

  open(name: string): void {
    this.#crossBoundary(name, 1);
    this.#write(this.#replacements.get(name) ?? "");
  }

  close(name: string): void {
    this.#crossBoundary(name, -1);
  }

  text(text: string): void {
    if (this.rules.literal && this.#depths.literal === 0) return;
    // Lone spaces are left alone: replacing each would take most of the time.
    this.#write(this.#depths.pre > 0 ? text : text.replace(/[ \t\r\n]{2,}|[\t\r\n]/g, " "));
  }

  /** Returns the text since the last call. */
  takeText(): string {
    const blocks = this.#body.concat(this.#notes).map((block) => block.trim());
    [this.#body, this.#notes] = [[""], [""]];
    return blocks.filter(Boolean).join("\n\n");
  }

  #crossBoundary(name: string, step: number): void {
    const kind = this.#kinds.get(name);
    if (kind) this.#depths[kind] += step;
    if (name === "pre") this.#depths.pre += step;
    const blocks = kind === "deferred" ? this.#notes : this.#getBlocks();
    if ((kind === "blocks" || kind === "deferred") && this.#depths.hidden === 0 && blocks.at(-1))
      blocks.push("");
  }

  #write(text: string): void {
    const blocks = this.#getBlocks();
    if (text && this.#depths.hidden === 0) blocks[blocks.length - 1] += text;
  }

  #getBlocks(): string[] {
    return this.#depths.deferred > 0 ? this.#notes : this.#body;
  }
}

function parseMarkup(path: string, markup: string, handler: MarkupHandler, xmlMode: boolean): void {
  let depth = 0;
  const getLocalName = (name: string) => name.slice(name.indexOf(":") + 1);
  new Parser(
    {
      onopentag(name, attributes) {
        if (++depth > MAX_DEPTH)
          throw createTooLargeError(path, "the nesting of elements", "2,000 levels");
        handler.open?.(getLocalName(name), attributes);
      },
      onclosetag(name) {
        depth--;
        handler.close?.(getLocalName(name));
      },
      ontext: (text) => handler.text?.(text),
    },
    { xmlMode, recognizeSelfClosing: true },
  ).end(markup);
}

/** Replaces the entities that `xml` declares, and HTML's. External entities become empty. */
function expandEntities(path: string, xml: string): string {
  const declarations = xml.matchAll(/<!ENTITY\s+([\w.-]+)\s+(?:"([^"]*)"|'([^']*)')?/g);
  const values = new Map(
    Array.from(declarations, ([, name, double, single]) => [name, double ?? single ?? ""]),
  );
  let remainingCharacters = xml.length + MAX_EXPANSION_CHARACTERS;
  const expand = (text: string, depth: number): string =>
    text.replace(ENTITY_REFERENCE, (reference, name: string) => {
      const value = values.get(name);
      if (value === undefined) return decodeHTMLStrict(reference);
      remainingCharacters -= value.length + 1;
      if (remainingCharacters < 0 || depth > 20)
        throw createTooLargeError(path, "the expansion of XML entities", "its own size plus 1 MB");
      return expand(value, depth + 1);
    });
  return expand(xml, 0);
}
