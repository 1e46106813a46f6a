<script lang="ts">
  import { truncateText } from "../../components/format.js";
  import type { DocumentTable } from "../document-table.js";
  import { getViewContext } from "../view-context.js";

  const { table, isInUse }: { table: DocumentTable; isInUse: boolean } = $props();
  const { state: view } = getViewContext();

  const MAX_CHOICES = 300;

  const hasColumn = $derived(table.groupColumns.includes(view.filterColumn));
  const choices = $derived(
    [...new Set(hasColumn ? table.getGroups(view.filterColumn) : [])]
      .filter((cell) => cell !== undefined)
      .slice(0, MAX_CHOICES)
      .sort(),
  );
</script>

{#if table.groupColumns.length > 0 || table.hasDates}
  <details>
    <summary>Filters{isInUse ? " (in use)" : ""}</summary>
    <div class="row fields">
      {#if table.groupColumns.length > 0}
        <label class="field">
          <span>Column</span>
          <select bind:value={view.filterColumn} onchange={() => (view.filterValue = undefined)}>
            <option value="">None</option>
            {#each table.groupColumns as name (name)}<option>{name}</option>{/each}
          </select>
        </label>
      {/if}
      {#if hasColumn}
        <label class="field">
          <span>Value</span>
          <select bind:value={view.filterValue}>
            <option value={undefined}>Any</option>
            {#each choices as choice (choice)}<option value={choice}>
                {truncateText(choice, 60)}
              </option>{/each}
          </select>
        </label>
      {/if}
      {#if table.hasDates}
        <label class="field">
          <span>From</span><input
            type={table.times.years ? "number" : "date"}
            bind:value={view.filterFrom}
          />
        </label>
        <label class="field">
          <span>To</span><input
            type={table.times.years ? "number" : "date"}
            bind:value={view.filterTo}
          />
        </label>
      {/if}
    </div>
  </details>
{/if}
