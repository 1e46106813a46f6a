// Project Gutenberg: the book between its START and END lines.
import { GUTENBERG_START } from "./detect.js";
import type { SourceInput, SourceOutput } from "./types.js";

const END =
  /^[ \t]*(?:\*{3} ?END OF (?:THE|THIS) (?:COPYRIGHTED )?|End of (?:the |this )?)Project Gutenberg/im;
const CREDITS =
  /^\s*(?:Produced by|E-?text prepared by|Transcribed from|This e-?(?:text|book) was (?:produced|prepared) by)[^]{0,600}?\n\s*\n/i;

export default async function readGutenberg(input: SourceInput): Promise<SourceOutput> {
  const text = await input.readText();
  const [header = "", ...books] = text.split(GUTENBERG_START);
  const getField = (name: string) =>
    new RegExp(`^ *${name} ?: *(.+)`, "m").exec(header)?.[1]?.trim();
  // The release date is that of the e-book, so it is not a date column.
  const fields = { title: getField("Title"), author: getField("Authors?") };
  if (books.length === 0 || !input.setAside("Project Gutenberg headers and licences", header))
    return { text, fields };
  const bodies = books.map((book) => book.split(END, 1)[0]?.replace(CREDITS, "").trim());
  return { text: bodies.join("\n\n"), fields };
}
