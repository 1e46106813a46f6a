<script lang="ts">
  import type { Snippet } from "svelte";

  const { title, lead, children }: { title: string; lead: string; children?: Snippet } = $props();
</script>

<div class="row spread">
  <div class="grow">
    <h1 tabindex="-1">{title}</h1>
    <p class="muted">{lead}</p>
  </div>
  {#if children}<div class="row">{@render children()}</div>{/if}
</div>
