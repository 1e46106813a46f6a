// One HTML file that opens from disk or from any static host. It has no script, and loads nothing.
import { loadModel, type SaveOptions, type TopicDescription } from "polytopic";
import { flushSync, mount, unmount, type Component } from "svelte";
import { serializeSvg, type Redactor } from "../../../components/charts/figure.js";
import TopicMap from "../../../components/charts/TopicMap.svelte";
import { selectExcerpt } from "../../../components/excerpt.js";
import { formatPercent, getLanguageName } from "../../../components/format.js";
import { DEFAULT_RELEVANCE } from "../../../project/engine.js";
import { yieldToEventLoop } from "../../../project/event-loop.js";
import type { HistoryEntry } from "../../../project/history.js";
import type { LoadedModel } from "../../../project/loaded-model.js";
import type { DocumentTable } from "../../../views/document-table.js";
import { citePassage } from "../../../views/documents/quotation.js";
import { groupTrendCells } from "../../../views/compare/groups.js";
import { writeTrendMethods } from "../../../views/compare/methods.js";
import TrendChart from "../../../views/compare/TrendChart.svelte";
import { formatTopicName } from "../../../views/view-context.js";
import { describeUnsupportedCategories } from "../unsupported-categories.js";
import { Markup, markup } from "./markup.js";
import { writeMethodsParagraph } from "./methods.js";
import STYLE from "./report.css?raw";

const CHART_WIDTH = 720;

export interface ReportOptions {
  title: string;
  credit: string | undefined;
  table: DocumentTable | undefined;
  /** With their citations. */
  hasQuotations: boolean;
  /** Charts over time, which disclose the distribution of the documents' dates. */
  hasTrends: boolean;
  sharingOptions: SaveOptions;
  redact: Redactor;
}

export async function writeReport(
  loadedModel: LoadedModel,
  entry: HistoryEntry,
  options: ReportOptions,
): Promise<Blob> {
  const { model, analysis } = loadedModel;
  const { table, redact } = options;
  // Only aligned documents can be quoted in one language for every topic.
  const language = model.summary.aligned ? model.summary.languages[0] : undefined;
  // Every word and label comes from this copy, which lacks the omitted words.
  const shared = await loadModel(await model.save(options.sharingOptions));
  const topics = await shared
    .topics({ words: 15, relevance: DEFAULT_RELEVANCE })
    .finally(() => shared.dispose());
  const names = topics.map(({ id, label, labelled, words }) =>
    redact(
      formatTopicName(
        id,
        labelled ? label : "",
        words.map(({ word }) => word),
      ),
    ),
  );
  const points = (await model.topicMap()).map((point, index) => ({
    ...point,
    name: names[index] ?? "",
  }));
  const diagnostics = await analysis?.diagnostics();
  const examples = options.hasQuotations
    ? await analysis?.examples({ count: 2, passages: true, language })
    : undefined;
  const trends =
    options.hasTrends && table?.hasDates ? await analysis?.trends(table.times) : undefined;

  const sections: Markup[] = [];
  for (const [topicIndex, topic] of topics.entries()) {
    const words = topic.words.map(({ word }) => word);
    const quotations =
      table &&
      examples?.[topicIndex]?.map(
        (hit) =>
          markup`<blockquote dir="auto">${selectExcerpt(redact(table.getPassage(hit, language).text), words, 500)}<br><small>${redact(citePassage(table, hit, language))}</small></blockquote>`,
      );
    const coherence = diagnostics?.[topicIndex]?.npmi.toFixed(2);
    const chart =
      !!trends?.cells.length &&
      (await renderChart(TrendChart, {
        groups: groupTrendCells(trends),
        topics: [{ index: topicIndex, name: "" }],
        title: "Over time",
        width: CHART_WIDTH,
        height: 220,
      }));
    sections.push(markup`<section><h3>${topic.labelled ? names[topicIndex] : topic.label}</h3>
<small>${formatPercent(topic.share)} of the text${coherence && ` · coherence ${coherence}`}${topic.stability !== undefined && ` · stability ${formatPercent(topic.stability, 0)}`}</small>
${renderWordLists(topic, redact)}${quotations}${chart}</section>\n`);
  }

  const unsupportedText = redact(describeUnsupportedCategories(model.summary));
  const title = redact(options.title);
  const page = markup`<!doctype html>
<html lang="en"><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${title}</title><style>${new Markup(STYLE)}</style>
<main><h1>${title}</h1>
<h2>Map</h2><p>Topics with similar words lie close together. A circle's area is its share.</p>
${await renderChart(TopicMap, { points, width: CHART_WIDTH })}
<h2>Topics</h2>${unsupportedText && markup`<p>${unsupportedText}</p>`}${sections}
<h2>Methods</h2><p>${writeMethodsParagraph(entry, loadedModel, redact)}</p>
${trends && markup`<p>For the charts over time: ${writeTrendMethods(trends, undefined, { cluster: undefined, weights: undefined })}</p>`}
${options.credit && markup`<p><small>Texts: ${redact(options.credit)}</small></p>`}
</main></html>
`;
  return new Blob([page.source], { type: "text/html;charset=utf-8" });
}

/** The text in `props` must already be redacted. */
async function renderChart<Props extends Record<string, unknown>>(
  chart: Component<Props>,
  props: Props,
): Promise<Markup> {
  // Rendering a hundred charts in one task would block the page.
  await yieldToEventLoop();
  const target = document.createElement("div");
  const mounted = mount(chart, { target, props });
  flushSync();
  const svg = serializeSvg(target.querySelector("svg") as SVGSVGElement, String);
  await unmount(mounted);
  return new Markup(svg);
}

function renderWordLists({ words, languages }: TopicDescription, redact: Redactor): Markup[] {
  const codes = languages.length > 0 ? languages.map(({ language }) => language) : [undefined];
  return codes.map((language) => {
    const list = words.filter((word) => word.language === language).map(({ word }) => word);
    return markup`<p dir="auto">${language && markup`<small>${getLanguageName(language)}</small> `}${redact(list.join(" · "))}</p>`;
  });
}
