<script lang="ts">
  import { getTopicName, getViewContext } from "./view-context.js";

  let { value = $bindable(), label = "Topic" }: { value: number; label?: string } = $props();
  const context = getViewContext();
</script>

<label class="field">
  <span>{label}</span>
  <select bind:value>
    {#each context.source.topics as { id } (id)}
      <option value={id}>{getTopicName(context.source, id)}</option>
    {/each}
  </select>
</label>

<style>
  select {
    width: 20rem;
  }
</style>
