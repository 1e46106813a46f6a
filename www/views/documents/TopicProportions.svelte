<script lang="ts">
  import { formatPercent } from "../../components/format.js";
  import { getTopicName, getViewContext } from "../view-context.js";

  const { proportions, certainty }: { proportions: Float32Array; certainty?: number | undefined } =
    $props();
  const context = getViewContext();

  const largest = $derived(
    context.source.topics
      .map(({ id }, index) => ({ id, proportion: proportions[index] ?? 0 }))
      .sort((a, b) => b.proportion - a.proportion)
      .filter(({ proportion }, rank) => rank < 5 && (rank === 0 || proportion >= 0.01)),
  );
</script>

<ol class="plain small" aria-label="Largest topics">
  {#each largest as { id, proportion } (id)}
    <li>
      <span class="clip">{getTopicName(context.source, id)}</span>
      <progress value={proportion} aria-hidden="true"></progress>
      <span class="number">{formatPercent(proportion, 0)}</span>
    </li>
  {/each}
</ol>
{#if certainty !== undefined}
  <p class="small muted">The starts agree on this document to {formatPercent(certainty, 0)}.</p>
{/if}

<style>
  li {
    display: grid;
    grid-template-columns: minmax(0, 17rem) minmax(4rem, 1fr) 2.6rem;
    align-items: center;
    gap: 0.7rem;
    line-height: 1.8;
  }
</style>
