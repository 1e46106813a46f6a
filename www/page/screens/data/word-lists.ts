import { readDictionary, type FileInput } from "polytopic";

/** Reads a typed list or a file of words, which commas, line ends or spaces separate. */
export async function readWordList(input: FileInput): Promise<string[]> {
  return (await readDictionary(input, { format: "words" })).flatMap(({ words }) => words);
}

/** A lone phrase is quoted, since its spaces would otherwise separate words. */
export function formatWordList(words: readonly string[] = []): string {
  return words.length === 1 && /\s/.test(words[0] ?? "") ? `"${words[0]}"` : words.join(", ");
}
