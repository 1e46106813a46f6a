// Small files of each kind, made on the spot.
import { strToU8, zipSync } from "fflate";

export function file(name: string, content: string | Uint8Array): File {
  return new File([content as string | Uint8Array<ArrayBuffer>], name);
}

export function zip(files: Record<string, string | Uint8Array>): Uint8Array {
  const bytes = (content: string | Uint8Array) =>
    typeof content === "string" ? strToU8(content) : content;
  return zipSync(
    Object.fromEntries(Object.entries(files).map(([name, content]) => [name, bytes(content)])),
  );
}

/** A Word file with a paragraph for each string, in which `\n` is a line break. */
export function docx(...paragraphs: string[]): Uint8Array {
  const run = (text: string) =>
    `<w:p><w:r><w:t>${text.replaceAll("\n", "</w:t><w:br/><w:t>")}</w:t></w:r></w:p>`;
  const namespace = "http://schemas.openxmlformats.org/wordprocessingml/2006/main";
  return zip({
    "word/document.xml": `<w:document xmlns:w="${namespace}"><w:body>${paragraphs.map(run).join("")}</w:body></w:document>`,
  });
}

const HELVETICA = "/Subtype /Type1 /BaseFont /Helvetica";

/** A font that embeds nothing, so that its text can be read only with a predefined character map. */
export const JAPANESE_FONT =
  "/Subtype /Type0 /BaseFont /HeiseiMin-W3 /Encoding /90ms-RKSJ-H /DescendantFonts [<< /Type /Font " +
  "/Subtype /CIDFontType0 /BaseFont /HeiseiMin-W3 /FontDescriptor << /Type /FontDescriptor /FontName /HeiseiMin-W3 /Flags 6 >> " +
  "/CIDSystemInfo << /Registry (Adobe) /Ordering (Japan1) /Supplement 2 >> >>]";

/** A one-page PDF with a line for each PDF string, such as `(words)`. */
export function pdf(lines: string[], font = HELVETICA): string {
  return createPdf(
    [`BT /F 12 Tf 14 TL 72 700 Td ${lines.map((line) => `${line} '`).join(" ")} ET`],
    font,
  );
}

/** A PDF with a page for each content stream. Its font is named `/F`. */
export function createPdf(contents: string[], font = HELVETICA): string {
  const kids = contents.map((_, index) => `${3 + 2 * index} 0 R`).join(" ");
  const objects = [
    "<< /Type /Catalog /Pages 2 0 R >>",
    `<< /Type /Pages /Kids [${kids}] /Count ${contents.length} >>`,
    ...contents.flatMap((content, index) => [
      `<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Contents ${4 + 2 * index} 0 R /Resources << /Font << /F << /Type /Font ${font} >> >> >> >>`,
      `<< /Length ${content.length} >>\nstream\n${content}\nendstream`,
    ]),
  ];
  const body = objects.map((object, place) => `${place + 1} 0 obj\n${object}\nendobj\n`);
  return `%PDF-1.4\n${body.join("")}trailer\n<< /Root 1 0 R >>\n%%EOF\n`;
}

/**
 * A workbook from each sheet's `<row>` elements. Style 1 is a date and time, 2 a time of day,
 * 3 a duration, and 4 a five-digit code. A sheet whose name starts with "Hidden" is hidden.
 */
export function createWorkbook(sheets: Record<string, string>): Uint8Array {
  const relations = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
  const listSheets = (format: (name: string, id: number) => string) =>
    Object.keys(sheets)
      .map((name, index) => format(name, index + 1))
      .join("");
  const styles = [0, 22, 21, 46, 164].map((id) => `<xf numFmtId="${id}"/>`).join("");
  return zip({
    "_rels/.rels": `<Relationships><Relationship Id="r1" Type="${relations}/officeDocument" Target="xl/workbook.xml"/></Relationships>`,
    "xl/workbook.xml": `<workbook xmlns:r="${relations}"><sheets>${listSheets((name, id) => `<sheet name="${name}" sheetId="${id}" state="${name.startsWith("Hidden") ? "hidden" : "visible"}" r:id="r${id}"/>`)}</sheets></workbook>`,
    "xl/_rels/workbook.xml.rels": `<Relationships>${listSheets((_, id) => `<Relationship Id="r${id}" Type="${relations}/worksheet" Target="worksheets/sheet${id}.xml"/>`)}</Relationships>`,
    "xl/styles.xml": `<styleSheet><numFmts><numFmt numFmtId="164" formatCode="00000"/></numFmts><cellXfs>${styles}</cellXfs></styleSheet>`,
    ...Object.fromEntries(
      Object.values(sheets).map((rows, index) => [
        `xl/worksheets/sheet${index + 1}.xml`,
        `<worksheet><sheetData>${rows}</sheetData></worksheet>`,
      ]),
    ),
  });
}
