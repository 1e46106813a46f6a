// Reads workbooks in a worker of their own. Terminating it stops a long parse at once, and returns
// its memory; a trap in it leaves the engine intact.
import { readAsset } from "../engine/assets.js";
import { spawn, type Thread } from "../engine/load.js";
import { PolytopicError } from "../errors.js";
import type { SetAside } from "../table/types.js";
import { selectDataSheets } from "./sheet-selection.js";
import { createUnreadableError } from "./source.js";
import type { FileOptions } from "./types.js";
import type { WorkbookRequest, WorkbookResponse, Worksheet } from "./xlsx.lazy.js";

let compiledModule: WebAssembly.Module | undefined;

/** Reads one workbook at a time. Call `close` afterwards. */
export class WorkbookReader {
  #thread: Thread<WorkbookRequest> | undefined;
  #pending: { resolve(response: WorkbookResponse): void; reject(error: unknown): void } | undefined;

  constructor(private readonly signal: AbortSignal) {
    signal.addEventListener("abort", () => this.#pending?.reject(signal.reason));
  }

  /** Returns the sheet `sheetName`, or else the visible sheets that hold the data. */
  async read(
    path: string,
    bytes: Uint8Array<ArrayBuffer>,
    options: FileOptions,
  ): Promise<{ sheets: Worksheet[]; setAside: SetAside[] }> {
    const sheetName = options.sheet?.toString();
    const module = (compiledModule ??= await WebAssembly.compile(await readAsset("xlsx.wasm")));
    const { sheets, allNames } = await this.#send({ module, bytes, sheetName }).catch(
      (error: unknown) => {
        this.close();
        throw error;
      },
    );
    if (sheetName !== undefined && sheets.length === 0) {
      const names = allNames.map((name) => `"${name}"`).join(", ");
      throw new PolytopicError(
        "invalid-option",
        `${path}: there is no sheet "${sheetName}"; the sheets are ${names}`,
      );
    }
    const filled = sheets.filter(({ lines }) => sheetName !== undefined || lines.length > 0);
    if (filled.length === 0) throw createUnreadableError(path, "every visible sheet is empty");
    const selected = options.setAside === false ? filled : selectDataSheets(filled);
    const others = filled.filter((sheet) => !selected.includes(sheet));
    const entry = {
      what: "sheets with other columns",
      count: others.length,
      example: others[0]?.name,
    };
    return { sheets: selected, setAside: others.length > 0 ? [entry] : [] };
  }

  close(): void {
    this.#thread?.terminate();
    this.#thread = undefined;
  }

  async #send(request: WorkbookRequest) {
    this.signal.throwIfAborted();
    const response = await new Promise<WorkbookResponse>((resolve, reject) => {
      this.#pending = { resolve, reject };
      this.#thread ??= spawn(
        "assets/xlsx.js",
        (message: WorkbookResponse) => this.#pending?.resolve(message),
        (error) => this.#pending?.reject(new PolytopicError("asset-unavailable", error.message)),
      );
      this.#thread.post(request, [request.bytes.buffer]);
    });
    if ("error" in response) throw new Error(response.error);
    return response;
  }
}
