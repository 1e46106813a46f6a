<script lang="ts">
  const { values, label }: { values: number[]; label: string } = $props();

  const line = $derived.by(() => {
    const max = Math.max(...values) || 1;
    const formatPoint = (value: number, index: number) =>
      `${((index / (values.length - 1)) * 100).toFixed(1)},${(27 - (value / max) * 25).toFixed(1)}`;
    return values.map(formatPoint).join(" ");
  });
</script>

<svg viewBox="0 0 100 28" preserveAspectRatio="none" role="img" aria-label={label}>
  <polygon points="0,28 {line} 100,28" fill="currentColor" opacity="0.13" />
  <polyline
    points={line}
    fill="none"
    stroke="currentColor"
    stroke-width="1.5"
    stroke-linejoin="round"
    vector-effect="non-scaling-stroke"
  />
</svg>

<style>
  svg {
    display: block;
    width: 100%;
    height: 2.1rem;
    color: var(--accent);
  }
</style>
