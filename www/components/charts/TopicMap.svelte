<script lang="ts">
  import { formatPercent } from "../format.js";
  import { getColour } from "./palette.js";

  interface Props {
    points: { id: number; x: number; y: number; share: number; name: string }[];
    selected?: number | undefined;
    onpick?: (id: number) => void;
    width: number;
  }
  const { points, selected, onpick, width }: Props = $props();

  const height = $derived(Math.min(560, width * 0.9));
  const circles = $derived.by(() => {
    const getRadius = (share: number) => Math.max(3, Math.sqrt(share) * height * 0.2);
    const margin = Math.max(...points.map((point) => getRadius(point.share))) + 6;
    const measureRange = (values: number[]) => {
      const [min, max] = [Math.min(...values), Math.max(...values)];
      return { middle: (min + max) / 2, span: max - min || 1e-9 };
    };
    const xRange = measureRange(points.map((point) => point.x));
    const yRange = measureRange(points.map((point) => point.y));
    // One scale for both axes, since the distances are what the map shows.
    const scale = Math.min((width - 2 * margin) / xRange.span, (height - 2 * margin) / yRange.span);
    return points
      .toSorted((a, b) => b.share - a.share)
      .map((point) => ({
        ...point,
        x: width / 2 + (point.x - xRange.middle) * scale,
        y: height / 2 - (point.y - yRange.middle) * scale,
        radius: getRadius(point.share),
      }));
  });
</script>

<svg
  viewBox="0 0 {width} {height}"
  {width}
  {height}
  role="img"
  aria-label="Map of the topics"
  font-size="12"
  fill="currentColor"
>
  {#each circles as { id, x, y, radius, name, share } (id)}
    {const tint = $derived(getColour(id === selected ? 1 : 0))}
    <!-- The list beside the map offers the same to the keyboard. -->
    <circle
      cx={x}
      cy={y}
      r={radius}
      fill={tint}
      fill-opacity={id === selected ? 0.5 : 0.2}
      stroke={tint}
      cursor="pointer"
      role="presentation"
      onclick={() => onpick?.(id)}
    >
      <title>{name}, {formatPercent(share)}</title>
    </circle>
  {/each}
  {#each circles as { id, x, y } (id)}
    <text {x} {y} dy="0.34em" text-anchor="middle" font-weight="600" pointer-events="none">
      {id + 1}
    </text>
  {/each}
</svg>
