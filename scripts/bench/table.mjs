/** Prints `{ column: { row: text } }` as a Markdown table. */
export function printTable(title, columns) {
  const rows = new Set(Object.values(columns).flatMap(Object.keys));
  const line = (cells) => console.log(`| ${cells.join(" | ")} |`);
  console.log();
  line([title, ...Object.keys(columns)]);
  line(["---", ...Object.keys(columns).map(() => "--:")]);
  for (const row of rows) line([row, ...Object.values(columns).map((cells) => cells[row] ?? "")]);
}
