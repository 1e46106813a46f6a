<script lang="ts">
  import type { Snippet } from "svelte";

  const { label, height, children }: { label: string; height?: string; children: Snippet } =
    $props();
</script>

<!-- It takes the focus so that the keyboard can scroll it. -->
<!-- svelte-ignore a11y_no_noninteractive_tabindex -->
<div class="scroll" style:--height={height} role="group" aria-label={label} tabindex="0">
  {@render children()}
</div>
