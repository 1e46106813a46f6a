// The script of the worker that reads workbooks.
import { getParentPort } from "../engine/host.js";
import { messageOf } from "../errors.js";
import { initSync, Workbook } from "../generated/xlsx.js";

export interface WorkbookRequest {
  module: WebAssembly.Module;
  bytes: Uint8Array<ArrayBuffer>;
  /** The one sheet to read, in any letter case. By default, every visible sheet is read. */
  sheetName: string | undefined;
}

export interface Worksheet {
  name: string;
  /** UTF-8, for `Reader.forWorksheet`. */
  lines: Uint8Array<ArrayBuffer>;
}

export type WorkbookResponse = { sheets: Worksheet[]; allNames: string[] } | { error: string };

function readWorkbook({ module, bytes, sheetName }: WorkbookRequest) {
  initSync({ module });
  const workbook = new Workbook(bytes);
  const allNames = workbook.listSheets(true);
  const names =
    sheetName === undefined
      ? workbook.listSheets(false)
      : allNames.filter((name) => name.toLowerCase() === sheetName.toLowerCase());
  const sheets = names.map((name) => ({ name, lines: workbook.readSheet(name) }) as Worksheet);
  workbook.free();
  return { sheets, allNames };
}

const port = getParentPort();
port.addEventListener("message", ({ data }: MessageEvent<WorkbookRequest>) => {
  try {
    const response = readWorkbook(data);
    port.postMessage(
      response,
      response.sheets.map(({ lines }) => lines.buffer),
    );
  } catch (error) {
    port.postMessage({ error: messageOf(error) });
  }
});
