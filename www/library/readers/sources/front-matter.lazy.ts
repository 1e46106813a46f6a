// Markdown with YAML or TOML front matter, whose keys become columns.
import { parse as parseToml } from "smol-toml";
import { parse as parseYaml } from "yaml";
import type { SourceInput, SourceOutput } from "./types.js";

const FRONT_MATTER = /^(---|\+\+\+)[ \t]*\n([^]{0,20000}?\n)(?:\1|\.\.\.)[ \t]*(?:\n|$)/;

export default async function readFrontMatter(input: SourceInput): Promise<SourceOutput> {
  const text = (await input.readRawText()).replace(/\r\n?/g, "\n");
  const [block = "", fence, source = ""] = FRONT_MATTER.exec(text) ?? [];
  const values = parseValues(source, fence === "+++");
  if (!values) return { text };
  return {
    // Blank lines keep the line numbers that are in the ids.
    text: block.replace(/[^\n]/g, "") + text.slice(block.length),
    fields: Object.fromEntries(Object.entries(values).map(([key, value]) => [key, toCell(value)])),
  };
}

/** Returns `undefined` unless `source` is a mapping, since `---` is also a horizontal rule. */
function parseValues(source: string, isToml: boolean): object | undefined {
  try {
    // The failsafe schema keeps `007` and `no` as they are written.
    const values: unknown = isToml
      ? parseToml(source)
      : parseYaml(source, { schema: "failsafe", uniqueKeys: false, logLevel: "error" });
    return typeof values === "object" && values !== null && !Array.isArray(values)
      ? values
      : undefined;
  } catch {
    return undefined;
  }
}

function toCell(value: unknown): string | undefined {
  if (Array.isArray(value)) return value.map(toCell).join("; ");
  if (value instanceof Date) return value.toISOString();
  return typeof value === "string" ? value : value === null ? undefined : JSON.stringify(value);
}
