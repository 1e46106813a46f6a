<script lang="ts">
  import { scaleLinear, scaleUtc } from "d3-scale";
  import { truncateText } from "../format.js";
  import { getColour, getDashArray } from "./palette.js";
  import type { Axis, Point, Series } from "./series.js";

  interface Props {
    title: string;
    series: Series[];
    /** With "time", x is in milliseconds since 1970. */
    x: Axis | "time";
    y: Axis;
    fromZero?: boolean;
    dots?: boolean;
    width: number;
    height?: number;
  }
  const {
    title,
    series,
    x,
    y,
    fromZero = false,
    dots = true,
    width,
    height = 380,
  }: Props = $props();

  const LEFT = 62;
  const RIGHT = 22;
  const BOTTOM = 44;

  const legend = $derived.by(() => {
    let [left, top] = [LEFT, 42];
    return series
      .filter(({ name }) => name)
      .map(({ name }) => {
        const text = truncateText(name, Math.min(44, (width - LEFT) / 8));
        const span = 46 + text.length * 6.8;
        if (left > LEFT && left + span > width) [left, top] = [LEFT, top + 20];
        left += span;
        return { name, text, left: left - span, top };
      });
  });
  const top = $derived((legend.at(-1)?.top ?? 20) + 20);
  const totalHeight = $derived(height + top - 40);
  const baseline = $derived(totalHeight - BOTTOM);

  const points = $derived(series.flatMap((line) => line.points));
  const getExtent = (values: number[]) => [Math.min(...values), Math.max(...values)] as const;
  const xExtent = $derived(getExtent(points.map((point) => point.x)));
  const toX = $derived(scaleLinear(xExtent, [LEFT + 8, width - RIGHT]));
  const toY = $derived.by(() => {
    const [min] = getExtent(points.map((point) => point.low ?? point.y));
    const [, max] = getExtent(points.map((point) => point.high ?? point.y));
    const domain = fromZero ? [Math.min(0, min), max || 1] : [min, max];
    return scaleLinear(domain, [baseline, top]).nice(5);
  });
  const xTicks = $derived.by(() => {
    const tickCount = Math.max(2, width / 110);
    if (x !== "time") {
      return toX
        .ticks(tickCount)
        .filter((value) => x.isContinuous || Number.isInteger(value))
        .map((value) => ({ value, text: x.format(value) }));
    }
    const time = scaleUtc().domain(xExtent);
    const ticks = time.ticks(tickCount);
    const allContain = (part: string) => ticks.every((tick) => tick.toISOString().includes(part));
    const length = allContain("-01-01T00") ? 4 : allContain("-01T00") ? 7 : 10;
    return ticks
      .filter((tick) => tick.getUTCHours() === 0)
      .map((tick) => ({ value: Number(tick), text: tick.toISOString().slice(0, length) }));
  });

  /** Splits the points that satisfy `predicate` into contiguous segments. */
  function splitAtGaps(line: Point[], predicate: (point: Point) => boolean): Point[][] {
    const segments: Point[][] = [[]];
    for (const point of line) {
      if (point.afterGap || !predicate(point)) segments.push([]);
      if (predicate(point)) segments.at(-1)?.push(point);
    }
    return segments.filter((segment) => segment.length > 0);
  }

  const formatPoints = (line: Point[], getY: (point: Point) => number | undefined) =>
    line
      .map((point) => `${toX(point.x).toFixed(1)},${toY(getY(point) ?? point.y).toFixed(1)}`)
      .join(" ");
</script>

<svg
  viewBox="0 0 {width} {totalHeight}"
  {width}
  height={totalHeight}
  role="img"
  aria-label={title}
  font-size="12"
  fill="currentColor"
>
  <text y="16" font-size="15" font-weight="600" data-full-text={title}>
    {truncateText(title, width / 8)}
  </text>
  {#each legend as entry, index (index)}
    <g transform="translate({entry.left} {entry.top})">
      <line
        x2="24"
        stroke={getColour(index)}
        stroke-width="2.5"
        stroke-dasharray={getDashArray(index)}
      />
      <text x="30" dy="0.34em" data-full-text={entry.name}>{entry.text}</text>
    </g>
  {/each}
  {#each toY.ticks(5) as tick (tick)}
    <line
      x1={LEFT}
      x2={width - RIGHT}
      y1={toY(tick)}
      y2={toY(tick)}
      stroke="currentColor"
      opacity="0.1"
    />
    <text x={LEFT - 8} y={toY(tick)} dy="0.34em" text-anchor="end" opacity="0.75">
      {y.format(tick)}
    </text>
  {/each}
  <line
    x1={LEFT}
    x2={width - RIGHT}
    y1={baseline}
    y2={baseline}
    stroke="currentColor"
    opacity="0.45"
  />
  {#each xTicks as { value, text } (value)}
    <line
      x1={toX(value)}
      x2={toX(value)}
      y1={baseline}
      y2={baseline + 5}
      stroke="currentColor"
      opacity="0.45"
    />
    <text x={toX(value)} y={baseline + 19} text-anchor="middle" opacity="0.75">{text}</text>
  {/each}
  <text x={(LEFT + width - RIGHT) / 2} y={totalHeight - 5} text-anchor="middle" opacity="0.75">
    {x === "time" ? "Date" : x.label}
  </text>
  <text
    transform="translate(12 {(top + baseline) / 2}) rotate(-90)"
    text-anchor="middle"
    opacity="0.75"
  >
    {y.label}
  </text>

  {#each series as { points: line }, index (index)}
    {#each splitAtGaps(line, (point) => point.low !== undefined) as segment (segment)}
      <polygon
        points="{formatPoints(segment, (point) => point.high)} {formatPoints(
          segment.toReversed(),
          (point) => point.low,
        )}"
        fill={getColour(index)}
        stroke={getColour(index)}
        stroke-width={segment.length === 1 ? 5 : 0}
        stroke-linejoin="round"
        opacity="0.14"
      />
    {/each}
  {/each}
  {#each series as { points: line }, index (index)}
    <g fill="none" stroke={getColour(index)} stroke-linejoin="round">
      <!-- Only this faint line crosses the periods without documents. -->
      <polyline points={formatPoints(line, (point) => point.y)} opacity="0.3" />
      {#each splitAtGaps(line, () => true) as segment (segment)}
        <polyline
          points={formatPoints(segment, (point) => point.y)}
          stroke-width="2.2"
          stroke-dasharray={getDashArray(index)}
        />
      {/each}
    </g>
    {#each dots ? line : [] as point (point.x)}
      <!-- The table beneath a chart offers the same to the keyboard. -->
      <circle
        cx={toX(point.x)}
        cy={toY(point.y)}
        r="3"
        fill={getColour(index)}
        stroke="transparent"
        stroke-width="14"
        cursor={point.onpick && "pointer"}
        role="presentation"
        onclick={point.onpick}
      >
        <title>{point.description}</title>
      </circle>
    {/each}
  {/each}
</svg>
