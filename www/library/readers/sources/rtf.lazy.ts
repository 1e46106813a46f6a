// Rich Text Format 1.9.1. The parsers on npm need Node's streams and buffers.
import { createTooLargeError, createUnreadableError } from "../source.js";
import type { SourceInput, SourceOutput } from "./types.js";

const MAX_DEPTH = 2000;
/** A control word with its parameter, a run of escaped bytes, a control symbol, a brace, or text. */
const TOKEN = /\\([a-zA-Z]{1,32})(-?\d{1,10})? ?|\\'([\da-fA-F]{2})|\\([^])|([{}])|([^\\{}\r\n]+)/g;
/** Destinations that are not running text. So is any that starts with `\*`. */
const HIDDEN = new Set(
  (
    "fonttbl colortbl stylesheet info pict object header headerl headerr headerf footer footerl " +
    "footerr footerf fldinst listtext pntext nonshppict xe tc deleted sp shprslt"
  ).split(" "),
);
const CHARACTERS = new Map(
  Object.entries({
    ...Object.fromEntries(["par", "sect", "page", "row", "\n", "\r"].map((word) => [word, "\n\n"])),
    ...Object.fromEntries(
      ["cell", "nestcell", "tab", "emspace", "enspace", "~"].map((word) => [word, " "]),
    ),
    line: "\n",
    emdash: "—",
    endash: "–",
    bullet: "•",
    lquote: "‘",
    rquote: "’",
    ldblquote: "“",
    rdblquote: "”",
    zwnj: "\u200c",
    zwj: "\u200d",
    _: "-",
  }),
);
/** By `\fcharset`. */
const CHARSET_CODE_PAGES: Record<number, number> = {
  0: 1252,
  77: 10000,
  128: 932,
  129: 949,
  134: 936,
  136: 950,
  161: 1253,
  162: 1254,
  163: 1258,
  177: 1255,
  178: 1256,
  186: 1257,
  204: 1251,
  222: 874,
  238: 1250,
};
/** The code pages whose label is not `windows-N`. */
const ENCODINGS: Record<number, string> = {
  866: "ibm866",
  932: "shift_jis",
  936: "gbk",
  949: "euc-kr",
  950: "big5",
  10000: "macintosh",
  65001: "utf-8",
};

interface Group {
  destination: "body" | "notes" | "hidden";
  font: number | undefined;
  /** `\uc`: the number of characters after a `\u` that stand in for it. */
  fallbackLength: number;
}

export default function readRtf({ path, bytes }: SourceInput): SourceOutput {
  // UTF-16 code units that equal the bytes. No encoding label gives that for 0x80 to 0x9f.
  const rtf = new TextDecoder("utf-16le").decode(Uint16Array.from(bytes));
  if (!rtf.slice(0, 100).includes("{\\rtf"))
    throw createUnreadableError(path, 'it does not start with "{\\rtf"; choose another format');
  return { text: new RtfParser(path).parse(rtf) };
}

class RtfParser {
  readonly #texts = { body: "", notes: "", hidden: "" };
  readonly #fontCodePages = new Map<number | undefined, number | undefined>();
  readonly #decoders = new Map<number, TextDecoder>();
  readonly #stack: Group[] = [];
  #group: Group = { destination: "body", font: undefined, fallbackLength: 1 };
  #defaultFont: number | undefined;
  #codePage = 1252;
  /** Bytes that are not decoded yet, since a character may have several. */
  #pendingBytes = "";
  #skipCount = 0;

  constructor(private readonly path: string) {}

  parse(rtf: string): string {
    const tokens = new RegExp(TOKEN);
    tokens.lastIndex = rtf.indexOf("{");
    for (let match; (match = tokens.exec(rtf));) {
      const [, word, parameter, hex, symbol, brace, text] = match;
      if (hex) this.#addBytes(String.fromCharCode(parseInt(hex, 16)));
      else if (text) this.#addBytes(text);
      else if (symbol && "\\{}".includes(symbol)) this.#addBytes(symbol);
      else if (word === "bin") tokens.lastIndex += Math.max(0, Number(parameter ?? 0));
      else {
        this.#decodePendingBytes();
        if (brace) this.#crossBrace(brace);
        else this.#applyControl(word ?? symbol ?? "", Number(parameter ?? 1));
        if (this.#stack.length === 0) break;
      }
    }
    this.#decodePendingBytes();
    const paragraphs = `${this.#texts.body}\n\n${this.#texts.notes}`.split("\n\n");
    return paragraphs
      .map((paragraph) => paragraph.trim())
      .filter(Boolean)
      .join("\n\n");
  }

  #crossBrace(brace: string): void {
    this.#skipCount = 0;
    if (brace === "}") this.#group = this.#stack.pop() ?? this.#group;
    else if (this.#stack.push({ ...this.#group }) > MAX_DEPTH)
      throw createTooLargeError(this.path, "the nesting of groups", "2,000 levels");
  }

  #applyControl(word: string, parameter: number): void {
    const group = this.#group;
    this.#skipCount = 0;
    if (word === "*" || (HIDDEN.has(word) && parameter !== 0)) group.destination = "hidden";
    else if (word === "f") group.font = parameter;
    else if (word === "plain") group.font = undefined;
    else if (word === "deff") this.#defaultFont = parameter;
    else if (word === "fcharset")
      this.#fontCodePages.set(group.font, CHARSET_CODE_PAGES[parameter]);
    else if (word === "ansicpg" && parameter > 0) this.#codePage = parameter;
    else if (word === "mac") this.#codePage = 10000;
    else if (word === "uc") group.fallbackLength = Math.max(0, parameter);
    else if (word === "u") {
      // The parameter is a signed 16-bit number.
      this.#write(String.fromCharCode(parameter));
      this.#skipCount = group.fallbackLength;
    } else if (
      word === "shptxt" ||
      (word === "footnote" && this.#stack.at(-1)?.destination === "body")
    ) {
      group.destination = "notes";
      this.#write("\n\n");
    } else this.#write(CHARACTERS.get(word) ?? "");
  }

  #addBytes(bytes: string): void {
    if (this.#group.destination !== "hidden") this.#pendingBytes += bytes.slice(this.#skipCount);
    this.#skipCount = Math.max(0, this.#skipCount - bytes.length);
  }

  #decodePendingBytes(): void {
    const bytes = this.#pendingBytes;
    this.#pendingBytes = "";
    if (!/[\x80-\xff]/.test(bytes)) return this.#write(bytes);
    const fontCodePage = this.#fontCodePages.get(this.#group.font ?? this.#defaultFont);
    // Writers mark their default font as ANSI whatever the document's code page.
    const codePage = fontCodePage && fontCodePage !== 1252 ? fontCodePage : this.#codePage;
    const decoder =
      this.#decoders.get(codePage) ?? new TextDecoder(ENCODINGS[codePage] ?? `windows-${codePage}`);
    this.#decoders.set(codePage, decoder);
    const array = Uint8Array.from(bytes, (byte) => byte.charCodeAt(0));
    this.#write(decoder.decode(array, { stream: true }));
  }

  #write(text: string): void {
    if (this.#group.destination !== "hidden") this.#texts[this.#group.destination] += text;
  }
}
