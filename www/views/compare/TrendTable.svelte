<script lang="ts">
  import type { TrendCell, Trends } from "polytopic";
  import { formatCount, formatPercent, truncateText } from "../../components/format.js";
  import Pager from "../../components/controls/Pager.svelte";
  import Scroller from "../../components/controls/Scroller.svelte";
  import { getCellName, type TrendTopic } from "./groups.js";
  import { formatShareInterval } from "./predictions.js";

  interface Props {
    trends: Trends;
    topics: TrendTopic[];
    /** The name of the column that gives the groups. */
    groupColumn: string | undefined;
    onpick: (cell: TrendCell, topicIndex: number) => void;
  }
  const { trends, topics, groupColumn, onpick }: Props = $props();

  const PAGE_SIZE = 60;
  let start = $state(0);
  const isComparison = $derived(topics.length > 1);
</script>

<Scroller label="Shares" height="26rem">
  <table>
    <thead>
      <tr>
        {#if trends.period}<th>Period</th>{/if}
        {#if groupColumn !== undefined}<th>{groupColumn}</th>{/if}
        <th class="number">Documents</th>
        {#each topics as { index, name } (index)}
          <th class="number"><bdi>{isComparison ? truncateText(name, 28) : "Mean share"}</bdi></th>
          <th class="number">95% interval</th>
          <th><span class="visually-hidden">Passages</span></th>
        {/each}
      </tr>
    </thead>
    <tbody>
      {#each trends.cells.slice(start, start + PAGE_SIZE) as cell (cell)}
        <tr>
          {#if trends.period}<td>{cell.time}</td>{/if}
          {#if groupColumn !== undefined}<td><bdi>{cell.group}</bdi></td>{/if}
          <td class="number">{formatCount(cell.documents)}</td>
          {#each topics as { index, name } (index)}
            <td class="number">{formatPercent(cell.mean[index] ?? 0)}</td>
            <td class="number muted">
              {formatShareInterval(cell, index)}
            </td>
            <td class="number">
              <button
                class="link"
                aria-label="Read {getCellName(cell)}{isComparison ? `: ${name}` : ''}"
                onclick={() => onpick(cell, index)}
              >
                Read →
              </button>
            </td>
          {/each}
        </tr>
      {/each}
    </tbody>
  </table>
</Scroller>
<Pager bind:start size={PAGE_SIZE} total={trends.cells.length} noun="rows" />
