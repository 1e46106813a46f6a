<script lang="ts">
  import { scaleLinear } from "d3-scale";
  import { truncateText } from "../format.js";
  import { getColour } from "./palette.js";
  import type { Axis, Point } from "./series.js";

  interface Bar extends Omit<Point, "x"> {
    name: string;
    colourIndex?: number;
    /** Draws a dot at the value, in place of a bar from zero. */
    dot?: "filled" | "hollow";
    isSelected?: boolean;
    /** The value as text, at the end of its row. */
    valueLabel?: string;
  }

  interface Props {
    title: string;
    bars: Bar[];
    axis: Axis;
    /** A line under the axis, which a saved figure keeps. */
    note?: string;
    width: number;
  }
  const { title, bars, axis, note, width }: Props = $props();

  const TOP = 34;
  const ROW_HEIGHT = 28;
  const CHARACTER_WIDTH = 6.8;

  const maxNameLength = $derived(Math.max(...bars.map((bar) => bar.name.length)));
  const left = $derived(Math.min(width * 0.42, maxNameLength * CHARACTER_WIDTH + 24));
  const right = $derived(width - (bars.some((bar) => bar.valueLabel) ? 54 : 22));
  const baseline = $derived(TOP + bars.length * ROW_HEIGHT);
  const height = $derived(baseline + (note ? 62 : 44));
  const toX = $derived(
    scaleLinear(
      [
        Math.min(0, ...bars.map((bar) => bar.low ?? bar.y)),
        Math.max(0, ...bars.map((bar) => bar.high ?? bar.y)) ||
          Number(bars.every(({ y }) => y === 0)),
      ],
      [left, right],
    ).nice(),
  );
</script>

<svg
  viewBox="0 0 {width} {height}"
  {width}
  {height}
  role="img"
  aria-label={title}
  font-size="12"
  fill="currentColor"
>
  <text y="16" font-size="15" font-weight="600" data-full-text={title}>
    {truncateText(title, width / 8)}
  </text>
  {#each bars as { isSelected }, index (index)}
    {#if isSelected}<rect
        class="selected-row"
        y={TOP + index * ROW_HEIGHT}
        {width}
        height={ROW_HEIGHT}
        rx="4"
        fill="none"
      />{/if}
  {/each}
  {#each toX.ticks(Math.max(3, (right - left) / 80)) as tick (tick)}
    <line
      x1={toX(tick)}
      x2={toX(tick)}
      y1={TOP}
      y2={baseline}
      stroke="currentColor"
      opacity={tick === 0 ? 0.45 : 0.1}
    />
    <text x={toX(tick)} y={baseline + 17} text-anchor="middle" opacity="0.75">
      {axis.format(tick)}
    </text>
  {/each}
  <text x={(left + right) / 2} y={baseline + 38} text-anchor="middle" opacity="0.75">
    {axis.label}
  </text>
  {#if note}<text x={(left + right) / 2} y={baseline + 56} text-anchor="middle" opacity="0.75">
      {note}
    </text>{/if}
  {#each bars as bar, index (index)}
    {const colour = $derived(getColour(bar.colourIndex ?? 0))}
    <!-- The table beneath a chart offers the same to the keyboard. -->
    <g
      transform="translate(0 {TOP + (index + 0.5) * ROW_HEIGHT})"
      cursor={bar.onpick && "pointer"}
      role="presentation"
      onclick={bar.onpick}
    >
      <title>{bar.description}</title>
      <text x={left - 8} dy="0.34em" text-anchor="end" data-full-text={bar.name}>
        {truncateText(bar.name, (left - 16) / CHARACTER_WIDTH)}
      </text>
      <rect y={-ROW_HEIGHT / 2} {width} height={ROW_HEIGHT} fill="none" pointer-events="all" />
      {#if bar.valueLabel}<text x={width - 2} dy="0.34em" text-anchor="end">
          {bar.valueLabel}
        </text>{/if}
      {#if !bar.dot}
        <rect
          x={toX(Math.min(0, bar.y))}
          y="-9"
          width={Math.abs(toX(bar.y) - toX(0))}
          height="18"
          rx="2"
          fill={colour}
        />{/if}
      {#if bar.low !== undefined && bar.high !== undefined}
        <path
          d="M{toX(bar.low)} -4v8m0 -4H{toX(bar.high)}m0 -4v8"
          fill="none"
          stroke="currentColor"
        />
      {/if}
      {#if bar.dot}
        <circle
          class={{ hollow: bar.dot === "hollow" }}
          cx={toX(bar.y)}
          r="4.5"
          fill={bar.dot === "filled" ? colour : "#fff"}
          stroke={colour}
          stroke-width="1.5"
        />
      {/if}
    </g>
  {/each}
</svg>

<style>
  /* A saved figure keeps the white of the attribute. */
  .hollow {
    fill: var(--surface);
  }
</style>
