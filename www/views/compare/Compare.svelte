<script lang="ts">
  import Segments from "../../components/controls/Segments.svelte";
  import { createInputQuery } from "../../components/query.svelte.js";
  import type { DocumentSource } from "../analysis-source.js";
  import { getViewContext } from "../view-context.js";
  import Differences from "./Differences.svelte";
  import { listComparable } from "./sampling.js";
  import Trends from "./Trends.svelte";

  /** Its table must have a column to compare by. */
  const { documents }: { documents: DocumentSource } = $props();
  const { state: view } = getViewContext();
  const { table } = $derived(documents);

  const emptyRows = createInputQuery(
    () => documents,
    (source) => source.findEmptyRows(),
  );
  const comparable = $derived(listComparable(table.variables));
  const hasTrends = $derived(table.hasDates || table.groupColumns.length > 0);
  const layout = $derived.by(() => {
    if (!hasTrends) return "differences";
    if (comparable.length === 0) return "trends";
    // A project from before this screen had a layout opens on the chart that it had set up.
    const hasTrendSettings =
      view.trendGroupColumn ??
      view.comparedTopicKeys ??
      view.trendGroups ??
      view.trendPeriod !== "auto";
    const hasOnlyDates = comparable.every(({ kind }) => kind === "date");
    return view.compareLayout ?? (hasTrendSettings || hasOnlyDates ? "trends" : "differences");
  });
</script>

{#if hasTrends && comparable.length > 0}
  <Segments
    label="View"
    bind:value={() => layout, (value) => (view.compareLayout = value)}
    options={{ differences: "Differences", trends: table.hasDates ? "Trends" : "Shares" }}
  />
{/if}
{#if emptyRows.value}
  {#if layout === "differences"}
    <Differences {documents} emptyRows={emptyRows.value} />
  {:else}
    <Trends {documents} emptyRows={emptyRows.value} />
  {/if}
{/if}
