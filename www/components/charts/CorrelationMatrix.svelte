<script lang="ts">
  import { truncateText } from "../format.js";
  import { getColour } from "./palette.js";

  interface Props {
    title: string;
    /** The rows and the columns, in order. */
    topics: { id: number; name: string }[];
    /** `values[i][j]` is the correlation of `topics[i]` and `topics[j]`. */
    values: number[][];
    selected: number;
    onpick: (id: number) => void;
    width: number;
  }
  const { title, topics, values, selected, onpick, width }: Props = $props();

  const TOP = 34;
  const MAX_CELL_SIZE = 44;
  const MIN_LABELLED_CELL_SIZE = 36;

  const cellSize = $derived(Math.min(MAX_CELL_SIZE, (width * 0.66) / topics.length));
  const side = $derived(cellSize * topics.length);
  const left = $derived(Math.min(width - side, 240));
  const fontSize = $derived(Math.min(12, cellSize * 0.72));
  const height = $derived(TOP + side + 46);
  const maxValue = $derived(
    Math.max(0.1, ...values.flatMap((row, index) => row.toSpliced(index, 1).map(Math.abs))),
  );
  const formatValue = (value: number) => value.toFixed(2).replace("-", "−");
</script>

<!-- A circle or a square, so that colour is not the only cue to the sign. -->
{#snippet mark(value: number, size: number)}
  <rect
    x={-size / 2}
    y={-size / 2}
    width={size}
    height={size}
    rx={value > 0 ? size / 2 : 0}
    fill={getColour(value > 0 ? 0 : 1)}
    opacity={value > 0 ? 0.8 : 0.45}
  />
{/snippet}

<svg
  viewBox="0 0 {width} {height}"
  {width}
  {height}
  role="img"
  aria-label={title}
  font-size={fontSize}
  fill="currentColor"
>
  <text y="16" font-size="15" font-weight="600" data-full-text={title}>
    {truncateText(title, width / 8)}
  </text>
  {#each topics as { id, name }, row (id)}
    <!-- The list of topics beside the chart offers the same to the keyboard. -->
    <g
      transform="translate({left} {TOP + (row + 0.5) * cellSize})"
      cursor="pointer"
      role="presentation"
      onclick={() => onpick(id)}
    >
      <rect
        class={{ "selected-row": id === selected }}
        x={-left}
        y={-cellSize / 2}
        width={left + side}
        height={cellSize}
        fill="none"
        pointer-events="all"
      />
      <text x="-6" dy="0.34em" text-anchor="end" data-full-text={name}>
        {truncateText(name, (left - 14) / (fontSize * 0.57))}
      </text>
      {#each values[row] ?? [] as value, column (column)}
        <g transform="translate({(column + 0.5) * cellSize} 0)">
          {#if column === row}
            <text dy="0.34em" text-anchor="middle" opacity="0.75">{id + 1}</text>
          {:else}
            <title>Topics {id + 1} and {(topics[column]?.id ?? 0) + 1}: {formatValue(value)}</title>
            {@render mark(value, (cellSize - 2) * Math.sqrt(Math.abs(value) / maxValue))}
            {#if cellSize >= MIN_LABELLED_CELL_SIZE}
              <text dy="0.34em" text-anchor="middle" font-size="11">{formatValue(value)}</text>
            {/if}
          {/if}
        </g>
      {/each}
    </g>
    <text x={left + (row + 0.5) * cellSize} y={TOP + side + 14} text-anchor="middle" opacity="0.75">
      {id + 1}
    </text>
  {/each}
  {#each ["Together", "Apart"] as label, index (label)}
    <g transform="translate({8 + index * 84} {height - 10})" font-size="12">
      {@render mark(index === 0 ? 1 : -1, 11)}
      <text x="11" dy="0.34em">{label}</text>
    </g>
  {/each}
  <text x="156" y={height - 10} dy="0.34em" font-size="12" opacity="0.75">
    Largest mark: {formatValue(maxValue)}
  </text>
</svg>
