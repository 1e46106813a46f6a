<script lang="ts">
  import type { DocumentTable } from "../document-table.js";
  import { getLanguageName, truncateText } from "../../components/format.js";

  const { table, document }: { table: DocumentTable; document: number } = $props();
</script>

<div class="texts">
  {#each table.getTexts(document) as { language, text } (language)}
    <div>
      <h3 class="small muted">{getLanguageName(language ?? "")}</h3>
      <p class="text" dir="auto" lang={language}>{truncateText(text, 900)}</p>
    </div>
  {/each}
</div>

<style>
  .texts {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(14rem, 1fr));
    gap: 1.2rem;
  }

  p {
    font-size: 0.98rem;
  }
</style>
