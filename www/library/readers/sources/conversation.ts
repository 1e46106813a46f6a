// The rows of a chat or a transcript.
import type { Fields, SourceInput, SourceOutput } from "./types.js";

/** `group` is the column that names who wrote or said each record's `text`. */
export function toConversation(
  { isWholeFile }: SourceInput,
  records: Fields[],
  group: string,
): SourceOutput {
  if (isWholeFile) return { text: records.map(({ text }) => text).join("\n\n") };
  return { records, roles: { text: ["text"], date: "date", group } };
}
