// A workbook of one sheet, written row by row. The libraries for this hold every cell in memory,
// and compress in blob: workers, which a strict content security policy forbids.
import { strToU8, Zip, ZipDeflate } from "fflate";
import type { WorkbookCell } from "./workbook-cells.js";

export { WorkbookColumns } from "./workbook-cells.js";

const SCHEMAS = "http://schemas.openxmlformats.org";
const MAIN = `${SCHEMAS}/spreadsheetml/2006/main`;
const RELATIONS = `${SCHEMAS}/officeDocument/2006/relationships`;
const TYPES = "application/vnd.openxmlformats-officedocument.spreadsheetml";
const DECLARATION = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>';

const CENTRAL_HEADER_SIGNATURE = 0x02014b50;
const DATA_DESCRIPTOR_FLAG = 8;
/** Ids below this are the built-in number formats. */
const FIRST_FORMAT_ID = 164;

function createRelationshipsXml(targets: Record<string, string>): string {
  const relationships = Object.entries(targets).map(
    ([type, target], index) =>
      `<Relationship Id="rId${index + 1}" Type="${RELATIONS}/${type}" Target="${target}"/>`,
  );
  return `<Relationships xmlns="${SCHEMAS}/package/2006/relationships">${relationships.join("")}</Relationships>`;
}

/** Style 0 is the default, and style `n` has the `n`th of `formats`. */
function createStylesXml(formats: string[]): string {
  const getId = (index: number) => FIRST_FORMAT_ID + index;
  const codes = formats.map(
    (code, index) => `<numFmt numFmtId="${getId(index)}" formatCode="${code}"/>`,
  );
  const styles = [0, ...formats.map((_, index) => getId(index))].map(
    (id) =>
      `<xf numFmtId="${id}" fontId="0" fillId="0" borderId="0" xfId="0" applyNumberFormat="1"/>`,
  );
  return `<styleSheet xmlns="${MAIN}">
    ${codes.length > 0 ? `<numFmts count="${codes.length}">${codes.join("")}</numFmts>` : ""}
    <fonts count="1"><font><sz val="11"/><name val="Calibri"/></font></fonts>
    <fills count="2"><fill><patternFill patternType="none"/></fill>
      <fill><patternFill patternType="gray125"/></fill></fills>
    <borders count="1"><border><left/><right/><top/><bottom/><diagonal/></border></borders>
    <cellStyleXfs count="1"><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/></cellStyleXfs>
    <cellXfs count="${styles.length}">${styles.join("")}</cellXfs>
    <cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>`;
}

const FIXED_PARTS = {
  "[Content_Types].xml": `<Types xmlns="${SCHEMAS}/package/2006/content-types">
    <Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>
    <Override PartName="/xl/workbook.xml" ContentType="${TYPES}.sheet.main+xml"/>
    <Override PartName="/xl/styles.xml" ContentType="${TYPES}.styles+xml"/>
    <Override PartName="/xl/worksheets/sheet1.xml" ContentType="${TYPES}.worksheet+xml"/></Types>`,
  "_rels/.rels": createRelationshipsXml({ officeDocument: "xl/workbook.xml" }),
  "xl/_rels/workbook.xml.rels": createRelationshipsXml({
    worksheet: "worksheets/sheet1.xml",
    styles: "styles.xml",
  }),
};

function createWorkbookXml(sheetName: string): string {
  return `<workbook xmlns="${MAIN}" xmlns:r="${RELATIONS}">
    <sheets><sheet name="${sheetName}" sheetId="1" r:id="rId1"/></sheets></workbook>`;
}

const FROZEN_HEADER = `<sheetViews><sheetView workbookViewId="0">
  <pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/></sheetView></sheetViews>`;

/** A date that is wider than its column is shown as ####. */
const COLUMN_WIDTH = `<sheetFormatPr defaultColWidth="22" defaultRowHeight="15"/>`;

export class Workbook {
  readonly #parts: Uint8Array[] = [];
  readonly #zip = new Zip((error, part) => {
    if (error) throw error;
    this.#parts.push(part);
  });
  readonly #sheet: ZipDeflate;
  readonly #columnNames: string[];
  readonly #formats: string[] = [];
  #rowCount = 0;

  constructor(header: string[], sheetName = "Documents") {
    const parts = { ...FIXED_PARTS, "xl/workbook.xml": createWorkbookXml(sheetName) };
    for (const [path, xml] of Object.entries(parts)) {
      this.#open(path).push(strToU8(DECLARATION + xml), true);
    }
    this.#columnNames = header.map((_, column) => formatColumnName(column));
    this.#sheet = this.#open("xl/worksheets/sheet1.xml");
    this.#sheet.push(
      strToU8(
        `${DECLARATION}<worksheet xmlns="${MAIN}">${FROZEN_HEADER}${COLUMN_WIDTH}<sheetData>`,
      ),
    );
    this.add([header]);
  }

  add(rows: WorkbookCell[][]): void {
    const xml = rows.map((cells) => {
      const row = ++this.#rowCount;
      const written = cells.map((cell, column) =>
        this.#createCellXml(`${this.#columnNames[column]}${row}`, cell),
      );
      return `<row r="${row}">${written.join("")}</row>`;
    });
    this.#sheet.push(strToU8(xml.join("")));
  }

  finish(): Uint8Array[] {
    this.#sheet.push(strToU8("</sheetData></worksheet>"), true);
    this.#open("xl/styles.xml").push(strToU8(DECLARATION + createStylesXml(this.#formats)), true);
    this.#zip.end();
    markDataDescriptors(this.#parts.at(-1) as Uint8Array);
    return this.#parts;
  }

  /** A string becomes a text cell, which a spreadsheet never evaluates. */
  #createCellXml(address: string, cell: WorkbookCell): string {
    switch (typeof cell) {
      case "undefined":
        return "";
      case "number":
        return `<c r="${address}"><v>${cell}</v></c>`;
      case "boolean":
        return `<c r="${address}" t="b"><v>${Number(cell)}</v></c>`;
      case "string":
        return `<c r="${address}" t="inlineStr"><is><t xml:space="preserve">${escapeXml(cell)}</t></is></c>`;
      default: {
        const style = this.#formats.indexOf(cell.format) + 1 || this.#formats.push(cell.format);
        return `<c r="${address}" s="${style}"><v>${cell.value}</v></c>`;
      }
    }
  }

  #open(path: string): ZipDeflate {
    const file = new ZipDeflate(path, { level: 1 });
    this.#zip.add(file);
    return file;
  }
}

/**
 * fflate sets the data descriptor flag in the local headers but not in the central directory, and
 * strict readers refuse the mismatch.
 */
function markDataDescriptors(centralDirectory: Uint8Array): void {
  const view = new DataView(centralDirectory.buffer, centralDirectory.byteOffset);
  const read = (offset: number) => view.getUint16(offset, true);
  for (let start = 0; view.getUint32(start, true) === CENTRAL_HEADER_SIGNATURE;) {
    view.setUint16(start + 8, read(start + 8) | DATA_DESCRIPTOR_FLAG, true);
    // The fixed fields, then the name, the extra field and the comment.
    start += 46 + read(start + 28) + read(start + 30) + read(start + 32);
  }
}

function formatColumnName(column: number): string {
  const last = String.fromCharCode(65 + (column % 26));
  return column < 26 ? last : formatColumnName(Math.floor(column / 26) - 1) + last;
}

/** XML can't hold most control characters, so the format encodes them as `_x0007_`. */
function escapeXml(text: string): string {
  const encode = (character: string) =>
    `_x${character.charCodeAt(0).toString(16).toUpperCase().padStart(4, "0")}_`;
  return text
    .replace(/_(?=x[\dA-Fa-f]{4}_)|[^\t\n\r -\uFFFD]/g, encode)
    .replace(/[&<>\r]/g, (character) => `&#${character.charCodeAt(0)};`);
}
