<script lang="ts">
  import type { Period, TrendCell } from "polytopic";
  import Figure from "../../components/charts/Figure.svelte";
  import { COLOUR_COUNT } from "../../components/charts/palette.js";
  import Chip from "../../components/controls/Chip.svelte";
  import { getFeedback } from "../../components/feedback.js";
  import { downloadFile } from "../../components/files.js";
  import { formatList, pluralize } from "../../components/format.js";
  import { toggleItem } from "../../components/lists.js";
  import { createInputQuery } from "../../components/query.svelte.js";
  import type { DocumentSource } from "../analysis-source.js";
  import TopicSelect from "../TopicSelect.svelte";
  import { findVariable } from "../variables/variables.js";
  import {
    getSelectedTopicId,
    getTopicName,
    getViewContext,
    openTopicDocuments,
  } from "../view-context.js";
  import AdjustedCurves from "./AdjustedCurves.svelte";
  import Adjustments from "./Adjustments.svelte";
  import { getCellName, getTrendOptions, groupTrendCells } from "./groups.js";
  import { writeTrendMethods } from "./methods.js";
  import MethodsText from "./MethodsText.svelte";
  import Pending from "./Pending.svelte";
  import { getControls, getSampling, listComparable } from "./sampling.js";
  import TrendChart from "./TrendChart.svelte";
  import TrendTable from "./TrendTable.svelte";

  interface Props {
    /** Its table must have dates or a group column. */
    documents: DocumentSource;
    emptyRows: ReadonlySet<number>;
  }
  const { documents, emptyRows }: Props = $props();
  const context = getViewContext();
  const feedback = getFeedback();
  const { source, state: view } = $derived(context);
  const { table } = $derived(documents);

  const MAX_LISTED_GROUPS = 40;
  const PERIOD_NAMES: Record<Period | "auto", string> = {
    auto: "Automatic periods",
    day: "By day",
    week: "By week",
    month: "By month",
    quarter: "By quarter",
    year: "By year",
    "five-years": "By five years",
    decade: "By decade",
    century: "By century",
  };

  const topicId = $derived(getSelectedTopicId(context));
  const allTopics = $derived(
    source.topics.map(({ id, key }, index) => ({ id, key, index, name: getTopicName(source, id) })),
  );
  const comparedTopics = $derived(
    (view.comparedTopicKeys ?? []).flatMap((key) =>
      allTopics.filter((topic) => topic.key === key && topic.id !== topicId),
    ),
  );
  const topics = $derived([...allTopics.filter(({ id }) => id === topicId), ...comparedTopics]);
  const otherTopics = $derived(allTopics.filter((topic) => !topics.includes(topic)));
  const fileName = $derived(`topic-${topics.map(({ id }) => id + 1).join("-")}-trend`);

  const period = $derived.by(() => {
    if (!table.hasDates) return undefined;
    if (view.trendPeriod !== "none") return view.trendPeriod;
    return table.groupColumns.length > 0 ? undefined : "auto";
  });
  const groupColumn = $derived(
    table.groupColumns.find((name) => name === view.trendGroupColumn) ??
      (period ? undefined : table.groupColumns[0]),
  );
  const { cluster, weights } = $derived(getSampling(table.variables, view));
  const result = createInputQuery(
    () => ({ documents, grouping: { period, groupColumn }, sampling: { cluster, weights } }),
    async ({ documents, grouping, sampling }) => {
      const options = {
        ...getTrendOptions(documents.table, grouping),
        cluster: sampling.cluster?.values,
        weights: sampling.weights?.values,
      };
      return { grouping, sampling, options, trends: await documents.getTrends(options) };
    },
  );
  const current = $derived(result.value);

  const groups = $derived(current ? groupTrendCells(current.trends) : []);
  const listedGroups = $derived(groups.slice(0, MAX_LISTED_GROUPS));
  const maxDrawnCount = $derived(
    Math.max(
      1,
      Math.floor((current?.trends.period ? COLOUR_COUNT : MAX_LISTED_GROUPS) / topics.length),
    ),
  );
  const drawnGroups = $derived.by(() => {
    const { column, names = [] } = view.trendGroups ?? {};
    const ticked = listedGroups.filter(
      ({ name }) => column === current?.grouping.groupColumn && names.includes(name),
    );
    return (ticked.length > 0 ? ticked : listedGroups).slice(0, maxDrawnCount);
  });
  const title = $derived.by(() => {
    const numbers = formatList(topics.map(({ id }) => String(id + 1)));
    const topicName = topics.length > 1 ? `Topics ${numbers}` : getTopicName(source, topicId);
    const column = current?.grouping.groupColumn;
    if (column === undefined) return topicName;
    return drawnGroups.length === 1
      ? `${topicName}, ${column}: ${drawnGroups[0]?.name}`
      : `${topicName}, by ${column}`;
  });

  const date = $derived(period && table.variables.find(({ kind }) => kind === "date"));
  const groupVariable = $derived(findVariable(table.variables, groupColumn));
  const candidates = $derived(
    date
      ? listComparable(table.variables).filter((other) => other !== date && other !== groupVariable)
      : [],
  );
  const controls = $derived(getControls(candidates, view));
  const curveInput = $derived.by(() => {
    if (!date || controls.length === 0) return undefined;
    const levels = drawnGroups.map(({ name }) => name);
    const grouping = groupVariable && { variable: groupVariable, levels };
    const { factorChoices } = view;
    return { documents, emptyRows, cluster, weights, date, controls, factorChoices, grouping };
  });

  function toggleGroup(name: string) {
    const names = toggleItem(
      maxDrawnCount === 1 ? [] : drawnGroups.map((group) => group.name),
      name,
    );
    view.trendGroups = { column: current?.grouping.groupColumn, names };
  }

  function toggleComparison(key: string) {
    view.comparedTopicKeys = toggleItem(
      comparedTopics.map((topic) => topic.key),
      key,
    );
  }

  function openCell(cell: TrendCell, topicIndex: number) {
    if (!current) return;
    const { grouping, trends } = current;
    openTopicDocuments(context, source.topics[topicIndex]?.id ?? topicId, {
      ...grouping,
      period: trends.period,
      name: getCellName(cell),
    });
  }

  const saveTable = () =>
    feedback.runTask("Writing the table", async () => {
      const [name, topicIds] = [`${fileName}.csv`, topics.map(({ id }) => id)];
      const file = current && (await documents.exportTrends(topicIds, current.options));
      if (file) downloadFile(name, file);
    });
</script>

<div class="card stack">
  <div class="row fields">
    <TopicSelect bind:value={() => topicId, (id) => context.navigate("compare", id)} />
    <label class="field comparison">
      <span>Compare with</span>
      <select
        disabled={topics.length >= COLOUR_COUNT || otherTopics.length === 0}
        onchange={({ currentTarget }) => {
          toggleComparison(currentTarget.value);
          currentTarget.value = "";
        }}
      >
        <option value="">Another topic…</option>
        {#each otherTopics as { key, name } (key)}<option value={key}>{name}</option>{/each}
      </select>
    </label>
    {#if table.hasDates}
      <label class="field">
        <span>Over time</span>
        <select bind:value={() => period ?? "none", (value) => (view.trendPeriod = value)}>
          {#each Object.entries(PERIOD_NAMES) as [value, name] (value)}<option {value}>
              {name}
            </option>{/each}
          {#if table.groupColumns.length > 0}<option value="none">All dates together</option>{/if}
        </select>
      </label>
    {/if}
    {#if table.groupColumns.length > 0}
      <label class="field">
        <span>Group by</span>
        <select bind:value={() => groupColumn, (name) => (view.trendGroupColumn = name)}>
          {#if period}<option value={undefined}>Nothing</option>{/if}
          {#each table.groupColumns as name (name)}<option>{name}</option>{/each}
        </select>
      </label>
    {/if}
    {#if comparedTopics.length > 0}
      <div class="row chips">
        {#each comparedTopics as { key, name } (key)}<Chip
            text={name}
            onremove={() => toggleComparison(key)}
          />{/each}
      </div>
    {/if}
  </div>
  <Adjustments variables={table.variables} compared={groupVariable} {candidates} {controls} />
  {#if result.error}<p class="note error" role="alert">{result.error}</p>{/if}
</div>

{#if current?.trends.cells.length}
  {const { trends, grouping, sampling } = $derived(current)}
  {#if curveInput}<AdjustedCurves input={curveInput} {topics} {title} {fileName} />{/if}
  <div class="card stack">
    {#if groups.length > Math.min(2, maxDrawnCount)}
      <div class="row small" role="group" aria-label="Groups to draw">
        {#each listedGroups as group (group.name)}
          {const isDrawn = $derived(drawnGroups.includes(group))}
          <label class="check">
            <input
              type={maxDrawnCount === 1 ? "radio" : "checkbox"}
              checked={isDrawn}
              disabled={maxDrawnCount > 1 && drawnGroups.length === (isDrawn ? 1 : maxDrawnCount)}
              onchange={() => toggleGroup(group.name)}
            />
            <bdi>{group.name}</bdi>
          </label>
        {/each}
        {#if groups.length > listedGroups.length}<span class="muted">
            The table has {pluralize(groups.length - listedGroups.length, "smaller group")} too.
          </span>{/if}
      </div>
    {/if}
    <Figure
      name={fileName}
      createRedactor={() => context.createRedactor()}
      caption="The mean share in a document, with its 95% interval. Each source document counts once.{curveInput
        ? ' It takes no controls.'
        : ''}{trends.skipped > 0
        ? ` Left out for want of words or of a value: ${pluralize(trends.skipped, 'document')}.`
        : ''} Click to read the passages."
    >
      {#snippet children(width)}
        <TrendChart groups={drawnGroups} {topics} {title} {width} onpick={openCell} />
      {/snippet}
    </Figure>
    <MethodsText text={writeTrendMethods(trends, grouping.groupColumn, sampling)} />
  </div>
  <div class="card stack tight">
    <div class="row spread">
      <h2>The numbers</h2>
      <button class="compact" onclick={saveTable}>Save table as CSV</button>
    </div>
    {#key trends}<TrendTable
        {trends}
        {topics}
        groupColumn={grouping.groupColumn}
        onpick={openCell}
      />{/key}
  </div>
{:else if current}
  <p class="note">No document has both words and a value in the chosen columns.</p>
{:else if !result.error}
  <Pending />
{/if}

<style>
  .comparison {
    width: 11rem;
  }

  .chips {
    flex-basis: 100%;
  }
</style>
