<script lang="ts">
  import Figure from "../../components/charts/Figure.svelte";
  import LineChart from "../../components/charts/LineChart.svelte";
  import { formatList } from "../../components/format.js";
  import { createInputQuery } from "../../components/query.svelte.js";
  import { convertYearToTime } from "../variables/variables.js";
  import { getViewContext } from "../view-context.js";
  import { estimateCurves, type CurveInput } from "./curves.js";
  import { getSeriesName, type TrendTopic } from "./groups.js";
  import { describeSample, writeCurveMethods } from "./methods.js";
  import MethodsText from "./MethodsText.svelte";
  import { SHARE_AXIS, toSharePoint } from "./predictions.js";

  interface Props {
    input: CurveInput;
    topics: TrendTopic[];
    /** The title and file name of the chart without controls. */
    title: string;
    fileName: string;
  }
  const { input, topics, title, fileName }: Props = $props();
  const context = getViewContext();

  const result = createInputQuery(() => input, estimateCurves);
</script>

<section class="card stack tight" aria-label="Adjusted curves">
  {#if result.value}
    {const { regression, sample, curves, areParallel } = $derived(result.value)}
    <Figure
      name="{fileName}-adjusted"
      createRedactor={() => context.createRedactor()}
      caption="Smooth curves from “{regression.options.formula}”, with 95% intervals.{areParallel
        ? ' They are parallel by assumption, since the data cannot give each group its own shape.'
        : ''} {describeSample(regression, sample, { namesLevels: true })}"
    >
      {#snippet children(width)}
        <LineChart
          title="{title}, adjusted for {formatList(input.controls.map(({ name }) => name))}"
          series={topics.flatMap((topic) =>
            curves.map(({ group, points }) => ({
              name: getSeriesName(topic, group, topics.length, curves.length),
              points: points.map(({ year, shares }) => ({
                x: convertYearToTime(year),
                ...toSharePoint(shares, topic.index),
              })),
            })),
          )}
          x="time"
          y={SHARE_AXIS}
          fromZero
          dots={false}
          {width}
        />
      {/snippet}
    </Figure>
    <MethodsText text={writeCurveMethods(regression, sample, input.grouping !== undefined)} />
  {:else if result.error}
    <p class="note error" role="alert">{result.error}</p>
  {:else}
    <p class="muted">Estimating…</p>
  {/if}
</section>
