<script lang="ts">
  import { formatCount } from "../format.js";

  interface Props {
    /** The first item shown, from 0. */
    start: number;
    size: number;
    total: number;
    noun: string;
  }
  let { start = $bindable(), size, total, noun }: Props = $props();
</script>

{#if total > size}
  <div class="row small" role="group" aria-label="Pages of {noun}">
    <button
      class="compact"
      disabled={start === 0}
      onclick={() => (start = Math.max(0, start - size))}
    >
      Previous
    </button>
    <button class="compact" disabled={start + size >= total} onclick={() => (start += size)}>
      Next
    </button>
    <span class="muted">
      {formatCount(start + 1)}{size > 1 ? `–${formatCount(Math.min(total, start + size))}` : ""} of {formatCount(
        total,
      )}
      {noun}
    </span>
  </div>
{/if}
