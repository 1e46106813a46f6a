// Exports a rendered chart. Charts use only presentation attributes, so they need no style sheet.
import { truncateText } from "../format.js";

const PNG_SCALE = 3;
const TITLE_LINE_HEIGHT = 20;
const TITLE_CHARACTER_WIDTH = 8;
const INVALID_XML_CHARACTERS = /[\p{Cc}\p{Cs}\ufffe\uffff]/gu;

/** Replaces the words that a file must not contain. */
export type Redactor = (text: string) => string;

function setAttributes(element: Element, attributes: object): void {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
}

function createElement(name: string, attributes: object): Element {
  const element = document.createElementNS("http://www.w3.org/2000/svg", name);
  setAttributes(element, attributes);
  return element;
}

/** Serializes the chart in dark on white, whatever the theme. `redact` receives all of its text. */
export function serializeSvg(chart: SVGSVGElement, redact: Redactor): string {
  const copy = chart.cloneNode(true) as SVGSVGElement;
  const { width, height } = chart.viewBox.baseVal;
  setAttributes(copy, {
    width,
    height,
    color: "#1d2326",
    "font-family": "Helvetica, Arial, sans-serif",
    "aria-label": redact(chart.getAttribute("aria-label") ?? ""),
  });
  copy.prepend(createElement("rect", { width, height, fill: "#fff" }));
  for (const element of copy.querySelectorAll<SVGElement>("text, title")) {
    // Truncation can leave part of a word, which `redact` would not find.
    const { fullText } = element.dataset;
    const text = element.textContent ?? "";
    const isTruncatedMatch = fullText !== undefined && redact(fullText) !== fullText;
    element.textContent = isTruncatedMatch
      ? truncateText(redact(fullText), text.length)
      : redact(text);
    delete element.dataset.fullText;
  }
  return new XMLSerializer()
    .serializeToString(copy)
    .replace(INVALID_XML_CHARACTERS, " ")
    .replaceAll("<!---->", "");
}

/** Replaces the chart's heading, which repeats its accessible name, or adds one above the chart. */
export function setChartTitle(chart: SVGSVGElement, title: string): void {
  const { width, height } = chart.viewBox.baseVal;
  const previous = [...chart.querySelectorAll<SVGElement>("text")].find(
    ({ dataset }) => dataset.fullText === chart.getAttribute("aria-label"),
  );
  previous?.remove();
  const lines = wrapText(title, width / TITLE_CHARACTER_WIDTH);
  const offset = (lines.length - (previous ? 1 : 0)) * TITLE_LINE_HEIGHT;
  const content = createElement("g", { transform: `translate(0 ${offset})` });
  content.append(...chart.childNodes);
  chart.append(content);
  for (const [index, line] of lines.entries()) {
    const y = 16 + index * TITLE_LINE_HEIGHT;
    const heading = createElement("text", { y, "font-size": 15, "font-weight": 600 });
    chart.appendChild(heading).textContent = line;
  }
  setAttributes(chart, { viewBox: `0 0 ${width} ${height + offset}`, "aria-label": title });
}

function wrapText(text: string, lineLength: number): string[] {
  const length = Math.max(1, Math.floor(lineLength));
  return text.match(new RegExp(`\\S.{0,${length - 1}}(?=\\s|$)|\\S{1,${length}}`, "gu")) ?? [];
}

/** Enlarges the drawing area to `size`, in pixels. A chart that exceeds it is scaled down. */
export function setChartSize(chart: SVGSVGElement, size: { width: number; height: number }): void {
  const { width, height } = chart.viewBox.baseVal;
  const scale = Math.min(1, size.width / width, size.height / height);
  const content = createElement("g", {
    transform: `translate(${(size.width - width * scale) / 2} 0) scale(${scale})`,
  });
  content.append(...chart.childNodes);
  chart.append(content);
  chart.setAttribute("viewBox", `0 0 ${size.width} ${size.height}`);
}

export async function rasterizeSvg(svg: Blob): Promise<Blob> {
  const image = new Image();
  image.src = URL.createObjectURL(svg);
  await image.decode().finally(() => URL.revokeObjectURL(image.src));
  const canvas = new OffscreenCanvas(image.width * PNG_SCALE, image.height * PNG_SCALE);
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas.convertToBlob();
}
