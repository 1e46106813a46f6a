// Runs in the worker. Reads each file with its reader, and sends its rows to the caller.
import { setFileUrls } from "../engine/assets.js";
import type { Task } from "../engine/task.js";
import type * as wasm from "../generated/reader.js";
import type { Cell, FileReceipt, SetAside } from "../table/types.js";
import { selectExportedTexts } from "./account-exports.js";
import { readWithCore, type CoreBindings, type CoreInput, type CoreRows } from "./core-reader.js";
import { checkEncoding, decode, readAllText } from "./decode.js";
import { areNamedLanguages } from "./directory-languages.js";
import { unpackRows, type ReadEvent, type RowsEvent } from "./events.js";
import { expandArchives, importArchives, type FailedFile } from "./expand.js";
import { joinMetadata, METADATA_NAME } from "./metadata.js";
import {
  createDateResolver,
  createOriginResolver,
  findLanguageDirectories,
  type LanguageDirectories,
} from "./origins.js";
import { prefetch } from "./prefetch.js";
import {
  isCompoundFile,
  MAX_DOCUMENT_MEGABYTES,
  prepareFile,
  WORKBOOK_FORMAT,
  type PreparedFile,
} from "./prepare-file.js";
import { SourcePool } from "./source-pool.js";
import {
  createTooLargeError,
  createUnreadableError,
  describeReadError,
  fromBytes,
  readAllBytes,
  type NamedBlob,
  type Source,
} from "./source.js";
import { isSourceFormat } from "./sources/formats.js";
import type { Fields } from "./sources/types.js";
import type { FileOptions } from "./types.js";
import { findWordLists, selectWordList } from "./word-lists.js";
import type { WorkbookReader } from "./workbook-reader.js";

/** The caller's heap must hold it all, in strings of up to two bytes a character. */
const MAX_CHARACTERS = 1.5e9;
/** Small files are reported together, up to one of these limits. */
const EVENT_CHARACTERS = 1 << 19;
const EVENTS = 1000;
const EVENT_MILLISECONDS = 100;
/** Enough that a long file at the head of the queue leaves no worker idle. */
const PENDING_FILES_PER_WORKER = 8;
const LANGUAGE_SAMPLE_FILES = 5;
const LANGUAGE_SAMPLE_CHARACTERS = 5000;
const DATE_COLUMN = /date|year|time|created|published|datum|jahr|fecha/i;
/** A field such as a title or a description is not modelled with the text. */
const TEXT_ROLES = { text: ["text"] };

export type ReadTask = Task<{ events: ReadEvent[]; totalFiles: number }>;

/** A lazy module has its own copy of every module that it imports, so it is given the worker's state. */
export interface WorkerState extends CoreBindings {
  fileUrls: Record<string, string>;
  maxWorkers: number;
  workbookReader: WorkbookReader;
}

/** A file, or one sheet of a workbook. */
interface Part {
  path: string;
  sheet?: string | undefined;
  fields?: Fields | undefined;
  /** It overrides what the core detects. */
  receipt?: Partial<FileReceipt>;
}

export async function readFiles(
  task: ReadTask,
  blobs: NamedBlob[],
  options: FileOptions,
  state: WorkerState,
): Promise<void> {
  setFileUrls(state.fileUrls);
  checkEncoding(options.encoding);
  new state.Reader("", toCoreOptions(options), 1).free();
  const found = await expandArchives(blobs);
  const { files, setAside } =
    options.setAside === false ? { files: found, setAside: [] } : selectExportedTexts(found);
  const reader = new FileSetReader(task, files, options, state);
  try {
    await reader.run(setAside);
  } finally {
    reader.close();
  }
}

function toCoreOptions({
  format,
  split,
  separator,
  header,
  languages,
  setAside,
}: FileOptions): wasm.ReadOptions {
  const isCoreFormat = !isSourceFormat(format) && !WORKBOOK_FORMAT.test(format ?? "");
  return {
    format: isCoreFormat ? (format as wasm.Format) : undefined,
    split,
    separator,
    header,
    languages,
    setAside,
  };
}

class FileSetReader {
  readonly #pool: SourcePool;
  readonly #sources: Source[];
  readonly #wordLists: Source[];
  /** The files that describe others and have no rows, with their receipts. */
  readonly #auxiliaryFiles = new Map<unknown, Partial<FileReceipt>>();
  readonly #metadataByPath = new Map<string, Fields>();
  #resolveOrigin = createOriginResolver([], undefined);
  #resolveDate = createDateResolver([]);
  /** It concerns no one part, and goes into the next receipt without an error. */
  #unreportedSetAside: SetAside[] = [];
  #events: ReadEvent[] = [];
  #characters = 0;
  #lastFlush = { characters: 0, time: performance.now() };

  constructor(
    private readonly task: ReadTask,
    private readonly files: (Source | FailedFile)[],
    private readonly options: FileOptions,
    private readonly state: WorkerState,
  ) {
    this.#pool = new SourcePool(state.maxWorkers, task.signal);
    this.#sources = files.filter((file) => "chunks" in file);
    this.#wordLists = findWordLists(this.#sources, options.format);
  }

  async run(setAside: SetAside[]): Promise<void> {
    this.#unreportedSetAside = setAside;
    await this.#joinMetadataFiles();
    const paths = this.files
      .filter((file) => !this.#auxiliaryFiles.has(file))
      .map(({ path }) => path);
    this.#resolveOrigin = createOriginResolver(paths, await this.#findLanguageDirectories(paths));
    this.#resolveDate = createDateResolver(paths.map((path) => this.#resolveOrigin(path).id));

    // A word list is text, unless a file of counts has claimed it by then.
    const wordLists = new Set<unknown>(this.#wordLists);
    await this.#readAll(this.files.filter((file) => !wordLists.has(file)));
    await this.#readAll(this.#wordLists);
    this.#flush();
  }

  close(): void {
    this.#pool.close();
    this.state.workbookReader.close();
  }

  async #readAll(files: (Source | FailedFile)[]): Promise<void> {
    const prepare = async (file: Source | FailedFile) => {
      if ("error" in file) throw file.error;
      return this.#auxiliaryFiles.has(file)
        ? undefined
        : prepareFile(file, this.options, this.#pool);
    };
    const maxPending = PENDING_FILES_PER_WORKER * this.state.maxWorkers;
    for (const [file, preparation] of prefetch(files, maxPending, prepare)) {
      await this.#recordErrors(file.path, async () => {
        const prepared = await preparation;
        if (prepared) await this.#read(file.path, prepared);
        else this.#emit({ receipt: { name: file.path, ...this.#auxiliaryFiles.get(file) } });
      });
    }
  }

  /** A file or sheet that fails goes into the receipt, and the others go on. */
  async #recordErrors(name: string, read: () => Promise<void>): Promise<void> {
    try {
      await read();
    } catch (error) {
      if (error instanceof WebAssembly.RuntimeError || this.#characters > MAX_CHARACTERS)
        throw error;
      const description = describeReadError(name, error);
      // The file is not the cause, and a table without it would be silently incomplete.
      if (description.code === "out-of-memory") throw error;
      this.#emit({ receipt: { name, error: description } });
    }
    await this.task.pause();
  }

  async #read(path: string, prepared: PreparedFile): Promise<void> {
    if ("rows" in prepared) {
      const { columns, rows, ...receipt } = prepared;
      this.#emitRows({ path }, { columns, rows, split: "line" });
      return this.#emitReceipt({ name: path, ...receipt });
    }
    for (const [part, input] of await this.#listParts(path, prepared, this.options)) {
      await this.#recordErrors(path, async () => {
        const layout = await this.#parse(input, (batch) => this.#emitRows(part, batch));
        const roles = layout.split ? { roles: TEXT_ROLES } : {};
        this.#emitReceipt({ name: input.name, ...layout, ...roles, ...part.receipt });
      });
    }
  }

  /** The texts that the core is to read for one file. */
  async #listParts(
    path: string,
    prepared: Exclude<PreparedFile, { rows: unknown }>,
    fileOptions: FileOptions,
  ): Promise<[Part, CoreInput][]> {
    const fileCount = this.files.length;
    const input = { name: path, options: toCoreOptions(fileOptions), fileCount };
    if ("stream" in prepared) {
      const readVocabulary =
        this.#wordLists.length > 0 ? () => this.#readVocabulary(path) : undefined;
      const text = decode(prepared.stream, fileOptions.encoding);
      return [[{ path }, { ...input, text, readVocabulary }]];
    }
    if ("workbook" in prepared) {
      const { sheets, setAside } = await this.#readWorkbook(prepared.workbook, fileOptions);
      this.#unreportedSetAside.push(...setAside);
      return sheets.map(({ name, lines }) => {
        const sheet = sheets.length > 1 ? name : undefined;
        const text = decode(fromBytes(path, lines));
        return [
          { path, sheet, receipt: { format: "xlsx" } },
          {
            ...input,
            name: sheet === undefined ? path : `${path}, sheet ${sheet}`,
            text,
            isWorksheet: true,
          },
        ];
      });
    }
    const { text, fields, ...receipt } = prepared;
    // A lone document is a corpus of its paragraphs, which these formats mark.
    const split = fileOptions.split ?? (fileCount === 1 ? "paragraph" : "file");
    const format = receipt.format === "markdown" ? "markdown" : "text";
    return [
      [
        { path, fields, receipt },
        { ...input, text: [text], options: { ...input.options, format, split } },
      ],
    ];
  }

  async #readWorkbook(source: Source, options: FileOptions) {
    const { path } = source;
    const bytes = await readAllBytes(source, MAX_DOCUMENT_MEGABYTES);
    const mayBeEncrypted = isCompoundFile(bytes);
    if (!mayBeEncrypted) await (await importArchives()).listZip(path, bytes);
    return this.state.workbookReader.read(path, bytes, options).catch((error: Error) => {
      if (!mayBeEncrypted || error.name !== "Error") throw error;
      throw createUnreadableError(
        path,
        "it has a password, or is damaged; save it as XLSX without one",
      );
    });
  }

  #parse(input: CoreInput, onRows: (batch: CoreRows) => void): Promise<wasm.DetectedFormat> {
    return readWithCore(this.state, input, onRows, () => this.task.pause());
  }

  #readVocabulary(path: string): Promise<string> {
    const wordList = selectWordList(this.#wordLists, path);
    this.#auxiliaryFiles.set(wordList, { format: "vocabulary" });
    return readAllText(wordList, this.options.encoding);
  }

  /** A table that matches no file, or that fails here, is later read like any other file. */
  async #joinMetadataFiles(): Promise<void> {
    const tables = this.#sources.filter(({ path }) => METADATA_NAME.test(path));
    const paths = this.#sources.map(({ path }) => path).filter((path) => !METADATA_NAME.test(path));
    for (const table of paths.length > 0 ? tables : []) {
      const directory = table.path.slice(0, table.path.lastIndexOf("/") + 1);
      const { columns, cells } = await this.#readCells(table).catch(() => ({
        columns: [],
        cells: [],
      }));
      const scope =
        tables.length === 1 ? paths : paths.filter((path) => path.startsWith(directory));
      const join = joinMetadata(columns, cells, scope);
      if (!join) continue;
      for (const [path, fields] of join.fieldsByPath)
        this.#metadataByPath.set(path, { ...this.#metadataByPath.get(path), ...fields });
      const [example] = join.unmatchedKeys;
      const unmatched = {
        what: "metadata rows that name no file",
        count: join.unmatchedKeys.length,
        example,
      };
      this.#auxiliaryFiles.set(table, {
        format: "metadata",
        ...(example && { setAside: [unmatched] }),
      });
    }
  }

  /** The columns of a table's first sheet, whatever the options say of the other files. */
  async #readCells(source: Source): Promise<{ columns: string[]; cells: Cell[][] }> {
    const options = { encoding: this.options.encoding, header: true };
    const table = { columns: [] as string[], cells: [] as Cell[][] };
    const prepared = await prepareFile(source, options, this.#pool);
    const [part] = "rows" in prepared ? [] : await this.#listParts(source.path, prepared, options);
    if (!part) return table;
    await this.#parse(part[1], ({ columns, rows }) => {
      const rowCount = table.cells[0]?.length ?? 0;
      table.columns = columns;
      table.cells = columns.map(
        (_, index) => table.cells[index] ?? Array<Cell>(rowCount).fill(null),
      );
      unpackRows({ columns, rows, labels: [] }, table.cells);
    });
    return table;
  }

  async #findLanguageDirectories(paths: string[]): Promise<LanguageDirectories | undefined> {
    const directories = findLanguageDirectories(paths, this.state.parseLanguageName);
    const samples = new Map<string, string>();
    for (const [name, language] of directories?.languages ?? []) {
      const sources = this.#sources.filter(
        ({ path }) => path.split("/")[directories?.depth ?? 0] === name,
      );
      const texts = sources
        .slice(0, LANGUAGE_SAMPLE_FILES)
        .map((source) => this.#readSample(source).catch(() => ""));
      samples.set(language, (await Promise.all(texts)).join("\n"));
    }
    return directories && areNamedLanguages(samples, this.state.getStopWords)
      ? directories
      : undefined;
  }

  async #readSample(source: Source): Promise<string> {
    const prepared = await prepareFile(source, this.options, this.#pool);
    if ("workbook" in prepared) return "";
    const text =
      "stream" in prepared
        ? String((await decode(prepared.stream, this.options.encoding).next()).value)
        : ("rows" in prepared ? prepared.rows : prepared).text;
    return text.slice(0, LANGUAGE_SAMPLE_CHARACTERS);
  }

  /** Adds the columns that say where the rows came from, and those of the file's metadata. */
  #emitRows({ path, sheet, fields }: Part, { columns: ownColumns, rows, split }: CoreRows): void {
    const { id, directory, language } = this.#resolveOrigin(path);
    const columns = [...ownColumns];
    const labels: RowsEvent["labels"] = [];
    const hasColumn = (name: string) =>
      columns.some((column) => column.toLowerCase() === name.toLowerCase());
    const add = (name: string, text: string | undefined, numbered = false) => {
      if (!text || hasColumn(name)) return;
      columns.push(name);
      labels.push({ text, numbered });
    };
    if (split) add("id", id, split !== "file");
    if (this.files.length - this.#auxiliaryFiles.size > 1 && split !== "file") add("from file", id);
    add("sheet", sheet);
    add("folder", directory);
    if (!hasColumn("lang")) add("language", language);
    const metadata = { ...fields, ...this.#metadataByPath.get(path) };
    for (const [name, text] of Object.entries(metadata))
      add(hasColumn(name) ? `metadata ${name}` : name, text);
    if (!columns.some((column) => DATE_COLUMN.test(column)))
      for (const [name, text] of Object.entries(this.#resolveDate(id))) add(name, text);

    this.#characters += rows.text.length;
    if (this.#characters > MAX_CHARACTERS)
      throw createTooLargeError(path, "the text of all files", "1.5 billion characters");
    this.#emit({ columns, rows, labels });
  }

  #emitReceipt({ setAside: own = [], ...receipt }: Omit<FileReceipt, "rows">): void {
    const setAside = [...own, ...this.#unreportedSetAside.splice(0)];
    this.#emit({ receipt: setAside.length > 0 ? { ...receipt, setAside } : receipt });
  }

  #emit(event: ReadEvent): void {
    this.#events.push(event);
    if (
      this.#characters - this.#lastFlush.characters >= EVENT_CHARACTERS ||
      this.#events.length >= EVENTS ||
      ("receipt" in event && performance.now() - this.#lastFlush.time >= EVENT_MILLISECONDS)
    )
      this.#flush();
  }

  #flush(): void {
    this.task.progress({ events: this.#events, totalFiles: this.files.length });
    this.#events = [];
    this.#lastFlush = { characters: this.#characters, time: performance.now() };
  }
}
