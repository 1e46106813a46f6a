<!-- One topic's mean share in each group, or along a numeric column, with the controls held equal. -->
<script lang="ts">
  import BarChart from "../../components/charts/BarChart.svelte";
  import Figure from "../../components/charts/Figure.svelte";
  import LineChart from "../../components/charts/LineChart.svelte";
  import { formatPercent } from "../../components/format.js";
  import { createInputQuery } from "../../components/query.svelte.js";
  import { convertYearToTime, getQuantile, type Variable } from "../variables/variables.js";
  import { getTopicName, getViewContext } from "../view-context.js";
  import { formatNumber } from "./contrast.js";
  import { createGrid, formatShareInterval, SHARE_AXIS, toSharePoint } from "./predictions.js";
  import { findFactor, type Regression } from "./regression.js";

  interface Props {
    regression: Regression;
    variable: Variable;
    topicId: number;
  }
  const { regression, variable, topicId }: Props = $props();
  const context = getViewContext();
  const { source } = $derived(context);

  const MAX_GROUP_COUNT = 20;

  const factor = $derived(findFactor(regression, variable.name));
  const values = $derived.by((): (string | number)[] => {
    if (!factor) return createGrid(getQuantile(variable, 0.01), getQuantile(variable, 0.99));
    const largest = factor.levelsBySize.slice(0, MAX_GROUP_COUNT);
    return factor.levels.filter((level) => largest.includes(level));
  });
  const predictions = createInputQuery(
    () => ({ regression, covariates: values.map((value) => ({ [variable.name]: value })) }),
    ({ regression: { documents, options }, covariates }) =>
      documents.predictTopicShares({ ...options, covariates }),
  );

  const topicIndex = $derived(source.topics.findIndex(({ id }) => id === topicId));
  const isAdjusted = $derived(regression.predictors.length > 1);
  const points = $derived(
    predictions.value?.map((shares, index) => {
      const [point, value] = [toSharePoint(shares, topicIndex), values[index]];
      return {
        ...point,
        name: String(value),
        valueLabel: formatPercent(point.y),
        x: variable.kind === "date" ? convertYearToTime(Number(value)) : Number(value),
        description: `95% interval ${formatShareInterval(shares, topicIndex)}`,
      };
    }),
  );
  const caption = $derived(
    `${factor ? "Mean shares" : "The fitted share"}, with 95% intervals${isAdjusted ? ", as if the other columns of the formula were spread alike throughout" : ""}.` +
      (points?.some(({ y }) => y === 0 || y === 1)
        ? " They are cut off at 0% and 100%, which the estimate above is not."
        : "") +
      (factor && points?.some(({ low }) => low === undefined)
        ? " A group that is one cluster has no interval."
        : "") +
      (factor && factor.levels.length > values.length
        ? ` The ${values.length} largest groups are drawn.`
        : ""),
  );
</script>

{#if points}
  <Figure
    name="topic-{topicId + 1}-shares"
    createRedactor={() => context.createRedactor()}
    {caption}
  >
    {#snippet children(width)}
      {#if factor}
        <BarChart
          title="{getTopicName(source, topicId)}, by {variable.name}"
          bars={points}
          axis={SHARE_AXIS}
          {width}
        />
      {:else}
        <LineChart
          title="{getTopicName(source, topicId)}, by {variable.name}"
          series={[{ name: "", points }]}
          x={variable.kind === "date"
            ? "time"
            : { label: variable.name, format: formatNumber, isContinuous: true }}
          y={SHARE_AXIS}
          fromZero
          dots={false}
          {width}
          height={240}
        />
      {/if}
    {/snippet}
  </Figure>
{:else if predictions.error}
  <p class="note error">{predictions.error}</p>
{/if}
