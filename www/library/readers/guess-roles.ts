// Asks the core for the columns' roles, and for the cells that are no answers.
import type * as wasm from "../generated/polytopic.js";
import { findColumnIndex, getColumnCells, MAX_NON_ANSWER_LENGTH } from "../table/cells.js";
import { getTextColumns, withGuessedAlignment } from "../table/roles.js";
import type { Cell, ColumnRoles, ColumnStore } from "../table/types.js";
import { call } from "./call.js";
import { createColumnSamples } from "./column-samples.js";

/** Returns the distinct cells of the columns `names` that only say that there is no answer. */
export async function findNonAnswers(store: ColumnStore, names: string[]): Promise<string[]> {
  const shortTexts = [...new Set(names)]
    .flatMap((name) => getColumnCells(store, name).filter(isShortText))
    .filter((text) => !text.includes("\0"));
  const indices = await call("findNonAnswers", [new TextEncoder().encode(shortTexts.join("\0"))]);
  return [...new Set(Array.from(indices, (index) => shortTexts[index] as string))];
}

function isShortText(cell: Cell): cell is string {
  return typeof cell === "string" && cell.length <= MAX_NON_ANSWER_LENGTH;
}

export async function guessRoles(
  store: ColumnStore,
): Promise<{ roles: ColumnRoles; textCandidateColumns: string[] }> {
  const samples = createColumnSamples(store.columns, store.cells);
  const formats = new Set(store.files.filter(({ rows }) => rows > 0).map(({ format }) => format));
  const format = (["mr-lda", "mallet"] satisfies wasm.Format[]).find((candidate) =>
    formats.has(candidate),
  );
  const { unused, translations, ...guess } = await call("guessRoles", [samples, format]);
  const roles: ColumnRoles = {
    ...guess,
    translations: translations.length > 0 ? Object.fromEntries(translations) : undefined,
    ...findPrescribedRoles(store),
  };
  return {
    roles: withGuessedAlignment(store, roles),
    textCandidateColumns: [...new Set([...getTextColumns(roles), ...guess.text, ...unused])],
  };
}

/** The roles that the files' formats prescribe, if every file that has rows prescribes some. */
function findPrescribedRoles({ files, columns }: ColumnStore): Partial<ColumnRoles> {
  const prescribed = files.filter(({ rows }) => rows > 0).map(({ roles }) => roles);
  if (prescribed.includes(undefined)) return {};
  const findColumns = (role: "text" | "id" | "date" | "group") =>
    [...new Set(prescribed.flatMap((roles) => roles?.[role] ?? []))].flatMap(
      (name) => columns[findColumnIndex(columns, name)] ?? [],
    );
  const roles: Partial<ColumnRoles> = {};
  const text = findColumns("text");
  if (text.length > 0) Object.assign(roles, { text, translations: undefined });
  for (const role of ["id", "date", "group"] as const) {
    const [name] = findColumns(role);
    if (name !== undefined) roles[role] = name;
  }
  return roles;
}
