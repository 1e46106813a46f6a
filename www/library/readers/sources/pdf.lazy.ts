import { restoreHost } from "./pdf-host.js";
import { getDocument, type PDFPageProxy } from "pdfjs-dist/legacy/build/pdf.mjs";
// It registers itself, so that PDF.js runs in this worker and starts no other.
import "pdfjs-dist/legacy/build/pdf.worker.mjs";
import { createUnreadableError } from "../source.js";
import { joinLines, type Line } from "./pdf-paragraphs.js";
import { selectBodyLines } from "./pdf-body.js";
import type { SourceInput, SourceOutput } from "./types.js";

restoreHost();

export default async function readPdf(input: SourceInput): Promise<SourceOutput> {
  class BinaryDataFactory {
    /** Chinese, Japanese and Korean PDFs may name a character map in place of embedding it. */
    fetch({ kind, filename }: { kind: string; filename: string }) {
      return kind === "cMapUrl"
        ? input.readAssetEntry("pdf-character-maps.bin", filename)
        : Promise.reject(new Error("only text is read"));
    }
  }
  const loading = getDocument({
    // PDF.js detaches the buffer.
    data: input.bytes.slice(),
    BinaryDataFactory,
    verbosity: 0,
    useWorkerFetch: false,
    useSystemFonts: false,
    disableFontFace: true,
  });
  try {
    const pdf = await loading.promise;
    const pages = [];
    for (let page = 1; page <= pdf.numPages; page++)
      pages.push(await extractLines(await pdf.getPage(page)));
    return { text: joinLines(selectBodyLines(input, pages)) };
  } catch (error) {
    if (!(error instanceof Error) || error.name !== "PasswordException") throw error;
    throw createUnreadableError(input.path, "the PDF has a password; save a copy without one");
  } finally {
    await loading.destroy();
  }
}

async function extractLines(page: PDFPageProxy): Promise<Line[]> {
  const [, bottom = 0, , top = 1] = page.view;
  const lines: Line[] = [];
  let line: Line | undefined;
  for (const item of (await page.getTextContent()).items.filter((item) => "str" in item)) {
    const [scaleX = 1, skewY = 0, , , x = 0, y = 0] = item.transform as number[];
    const scale = Math.hypot(scaleX, skewY) || 1;
    const [cosine, sine] = [scaleX / scale, skewY / scale];
    const isDiagonal = Math.abs(cosine * sine) > 0.2;
    // Along and across the direction of the text, which is rotated on a landscape page.
    const [left, baseline] = [x * cosine + y * sine, y * cosine - x * sine];
    if (item.str !== "") {
      if (!line || line.isDiagonal !== isDiagonal) {
        const pageFraction = (y - bottom) / (top - bottom);
        line = { text: "", left, right: left, baseline, height: 0, pageFraction, isDiagonal };
        lines.push(line);
      }
      // A footnote's raised number may start the line.
      if (item.height > line.height) Object.assign(line, { height: item.height, baseline });
      line.text += item.str;
      line.right = left + item.width;
    }
    if (item.hasEOL) line = undefined;
  }
  page.cleanup();
  return lines.filter(({ text }) => text.trim() !== "");
}
