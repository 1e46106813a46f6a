<script lang="ts">
  import type { Crosstab, CrosstabRow } from "polytopic";
  import Scroller from "../../../components/controls/Scroller.svelte";
  import { formatCount, formatPercent } from "../../../components/format.js";

  interface Props {
    crosstab: Crosstab;
    onpick: (row: CrosstabRow, columnIndex: number) => void;
  }
  const { crosstab, onpick }: Props = $props();
</script>

<Scroller label="Counts">
  <table>
    <thead>
      <tr>
        <th scope="col">Topic</th>
        {#each crosstab.columns as { label, total }, index (index)}
          <th scope="col" class="number">
            <bdi class="clip group">{label}</bdi>
            <span class="total">n = {formatCount(total)}</span>
          </th>
        {/each}
      </tr>
    </thead>
    <tbody>
      {#each crosstab.rows as row, rowIndex (rowIndex)}
        <tr class={[row.kind, { nested: row.kind === "topic" && row.theme !== undefined }]}>
          <th scope="row"><bdi>{row.label}</bdi></th>
          {#each row.cells as { count, share, low, high }, index (index)}
            <td class="number">
              <button class="link" disabled={count === 0} onclick={() => onpick(row, index)}>
                {formatCount(count)}
              </button>
              <span class="share">{formatPercent(share)}</span>
              <span class="interval muted">{(low * 100).toFixed(0)}–{formatPercent(high, 0)}</span>
            </td>
          {/each}
        </tr>
      {/each}
    </tbody>
  </table>
</Scroller>

<style>
  th,
  td {
    padding: 0.25rem 0.7rem;
    vertical-align: baseline;
  }

  tbody th {
    position: sticky;
    inset-inline-start: 0;
    min-width: min(14rem, 36vw);
    background: var(--surface);
    font-weight: 400;
    overflow-wrap: anywhere;
  }

  .theme > * {
    font-weight: 600;
  }

  .nested th {
    padding-inline-start: 1.7rem;
  }

  :is(.unclear, .none) th {
    color: var(--muted);
    font-style: italic;
  }

  .group {
    display: block;
    max-width: 12rem;
    margin-inline-start: auto;
  }

  .total {
    font-weight: 400;
  }

  button {
    justify-content: end;
    min-width: 1.5rem;
    min-height: 1.5rem;
    font-weight: 600;
  }

  .share,
  .interval {
    display: inline-block;
    width: 3.6rem;
  }

  .interval {
    width: 4rem;
    font-size: 0.8rem;
    font-weight: 400;
  }

  @media (max-width: 40rem) {
    .interval {
      display: block;
      width: auto;
    }

    th,
    td {
      padding-inline: 0.35rem;
    }
  }
</style>
