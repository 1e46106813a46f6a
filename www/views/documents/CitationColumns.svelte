<script lang="ts">
  import { toggleItem } from "../../components/lists.js";
  import type { DocumentTable } from "../document-table.js";
  import { getViewContext } from "../view-context.js";

  const { table }: { table: DocumentTable } = $props();
  const { state: view } = getViewContext();

  const columns = $derived(table.citationColumns);
</script>

{#if table.citableColumns.length > 1}
  <details>
    <summary>Citations</summary>
    <div class="row" role="group" aria-label="Columns in a citation">
      <span class="small muted">Cite these columns, in the order that you tick them:</span>
      {#each table.citableColumns as name (name)}
        <label class="check">
          <input
            type="checkbox"
            checked={columns.includes(name)}
            disabled={columns.length === 1 && columns.includes(name)}
            onchange={() => (view.citationColumns = toggleItem(columns, name))}
          />
          <bdi>{name}</bdi>
        </label>
      {/each}
    </div>
  </details>
{/if}
