<script lang="ts">
  const { text = "Estimating…" }: { text?: string } = $props();
</script>

<p class="muted">{text}</p>

<style>
  /* Keeps the scroll position while the results are replaced. */
  p {
    min-height: 100vh;
  }
</style>
