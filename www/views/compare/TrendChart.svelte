<script lang="ts">
  import type { TrendCell } from "polytopic";
  import BarChart from "../../components/charts/BarChart.svelte";
  import LineChart from "../../components/charts/LineChart.svelte";
  import { formatPercent, pluralize } from "../../components/format.js";
  import { getCellName, getSeriesName, type Group, type TrendTopic } from "./groups.js";
  import { SHARE_AXIS, toSharePoint } from "./predictions.js";

  interface Props {
    groups: Group[];
    topics: TrendTopic[];
    title: string;
    width: number;
    height?: number;
    onpick?: (cell: TrendCell, topicIndex: number) => void;
  }
  const { groups, topics, title, width, height, onpick }: Props = $props();

  const MAX_DOTS = 400;

  const cells = $derived(groups.flatMap((group) => group.cells));

  const getName = (topic: TrendTopic, group: string) =>
    getSeriesName(topic, group, topics.length, groups.length);

  function toPoint(cell: TrendCell, { index, name }: TrendTopic) {
    const point = toSharePoint(cell, index);
    return {
      ...point,
      description: `${topics.length > 1 ? `${name}, ` : ""}${getCellName(cell)}: ${formatPercent(point.y)}, ${pluralize(cell.documents, "document")}`,
      onpick: onpick && (() => onpick(cell, index)),
    };
  }

  const getSeries = () =>
    topics.flatMap((topic) =>
      groups.map(({ name, cells }) => ({
        name: getName(topic, name),
        points: cells.map((cell, index) => ({
          ...toPoint(cell, topic),
          x: cell.start ?? 0,
          afterGap: cells[index - 1]?.end !== cell.start,
        })),
      })),
    );

  /** The groups are in order of the first topic's share. */
  function getBars() {
    const getShare = ({ mean }: TrendCell) => mean[topics[0]?.index ?? 0] ?? 0;
    return cells
      .toSorted((first, second) => getShare(second) - getShare(first))
      .flatMap((cell) =>
        topics.map((topic, colourIndex) => ({
          name: getName(topic, cell.group ?? ""),
          colourIndex,
          ...toPoint(cell, topic),
        })),
      );
  }
</script>

{#if cells[0]?.time !== undefined}
  <LineChart
    {title}
    series={getSeries()}
    x="time"
    y={SHARE_AXIS}
    fromZero
    dots={cells.length * topics.length <= MAX_DOTS}
    {width}
    {height}
  />
{:else}
  <BarChart {title} bars={getBars()} axis={SHARE_AXIS} {width} />
{/if}
