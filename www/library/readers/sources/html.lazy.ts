import sniffEncoding from "html-encoding-sniffer";
import type { SourceInput, SourceOutput } from "./types.js";
import { findXmlEncoding } from "./xml-encoding.js";

export default async function readHtml(input: SourceInput): Promise<SourceOutput> {
  const defaultEncoding = findXmlEncoding(input.bytes) ?? "utf-8";
  const html = await input.readRawText(sniffEncoding(input.bytes, { defaultEncoding }));
  return { text: (await input.importMarkup()).extractHtmlText(input.path, html) };
}
