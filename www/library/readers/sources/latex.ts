// The LaTeX in bibliographies, as plain text.
import { collapseWhitespace } from "./fields.js";

/** Each accent's command, and at the same index its combining character. */
const ACCENT_COMMANDS = "`'^~=u.\"rHvdck";
const COMBINING_MARKS =
  "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0323\u0327\u0328";
const ACCENT = /\\([`'^~=."]|[urHvdck](?![a-zA-Z])) ?(?:\{(\\[ij]|\p{L}) ?\}|(\\[ij]\b ?|\p{L}))/gu;
const SYMBOLS = new Map(
  (
    "ss:ß ae:æ AE:Æ oe:œ OE:Œ o:ø O:Ø aa:å AA:Å l:ł L:Ł i:ı dh:ð th:þ dj:đ alpha:α beta:β gamma:γ " +
    "delta:δ kappa:κ mu:μ copyright:© textcopyright:© textendash:– textemdash:— textquoteright:’ " +
    "textquotesingle:' ldots:… TeX:TeX LaTeX:LaTeX"
  )
    .split(" ")
    .map((pair) => pair.split(":") as [string, string]),
);

export function convertLatex(latex: string): string {
  const text = latex
    .replace(ACCENT, (_, command: string, braced?: string, bare?: string) => {
      const letter = (braced ?? bare ?? "").replace("\\", "").trim();
      return `${letter}${COMBINING_MARKS[ACCENT_COMMANDS.indexOf(command)]}`.normalize();
    })
    .replace(/\\(?:cite\w*|ref|label)\{[^{}]*\}/g, "")
    .replace(/\\([a-zA-Z]+) ?|\\([^])|[{}$]|~|-{2,3}/g, (match, word?: string, symbol?: string) => {
      if (word) return SYMBOLS.get(word) ?? (match.endsWith(" ") ? " " : "");
      if (symbol) return "&%$#_{}".includes(symbol) ? symbol : symbol === "-" ? "" : " ";
      return match === "~" ? " " : match.startsWith("-") ? "–" : "";
    });
  return collapseWhitespace(text);
}
