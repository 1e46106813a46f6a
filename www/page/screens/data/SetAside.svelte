<script lang="ts">
  import type { Table } from "polytopic";
  import { formatCount, formatList, truncateText } from "../../../components/format.js";

  interface Props {
    table: Table;
    onrestore: (roles: { keepNonAnswers?: boolean; excludedRows?: number[] }) => void;
    /** Reads the files again with the option `setAside`. It is absent once they are gone. */
    onreread: ((setAside: boolean) => void) | undefined;
    isReadWhole: boolean;
  }
  const { table, onrestore, onreread, isReadWhole }: Props = $props();

  const { setAside } = $derived(table.receipt);
  const { excludedRows = [], keepNonAnswers } = $derived(table.roles);
  const nonAnswers = $derived(setAside.filter(({ what }) => what === "non-answers"));
  const fileParts = $derived(setAside.filter((entry) => !nonAnswers.includes(entry)));
</script>

{#snippet line(entries: typeof setAside, restore: (() => void) | undefined)}
  {#if entries.length > 0}
    <p class="muted">
      Set aside: {formatList(
        entries.map(
          ({ what, count, example }) =>
            `${what} (${formatCount(count)}${example ? `, such as “${truncateText(example, 40)}”` : ""})`,
        ),
      )}.
      {#if restore}<button class="link" onclick={restore}>Take back</button>{/if}
    </p>
  {/if}
{/snippet}

{@render line(fileParts, onreread && (() => onreread(false)))}
{@render line(nonAnswers, () => onrestore({ keepNonAnswers: true }))}
{@render line(excludedRows.length > 0 ? [{ what: "rows", count: excludedRows.length }] : [], () =>
  onrestore({ excludedRows: [] }),
)}
{#if isReadWhole && onreread}
  <p class="muted">
    The files are read whole. <button class="link" onclick={() => onreread(true)}>Undo</button>
  </p>
{:else if keepNonAnswers}
  <p class="muted">
    Non-answers such as “N/A” are modelled.
    <button class="link" onclick={() => onrestore({ keepNonAnswers: false })}>Undo</button>
  </p>
{/if}
