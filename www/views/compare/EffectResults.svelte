<script lang="ts">
  import type { Effects } from "polytopic";
  import BarChart from "../../components/charts/BarChart.svelte";
  import Figure from "../../components/charts/Figure.svelte";
  import { pluralize } from "../../components/format.js";
  import TopicSelect from "../TopicSelect.svelte";
  import { getTopicName, getViewContext } from "../view-context.js";
  import {
    formatInterval,
    formatNumber,
    formatPoints,
    isSignificant,
    SIGNIFICANCE_LEVEL,
    stateResult,
    type Contrast,
  } from "./contrast.js";
  import EffectTable from "./EffectTable.svelte";
  import GroupWords from "./GroupWords.svelte";
  import { describeSample, writeEffectMethods } from "./methods.js";
  import MethodsText from "./MethodsText.svelte";
  import PredictedShares from "./PredictedShares.svelte";
  import type { Regression } from "./regression.js";

  interface Props {
    regression: Regression;
    effects: Effects;
    contrast: Contrast;
  }
  const { regression, effects, contrast }: Props = $props();
  const context = getViewContext();
  const { source, state: view } = $derived(context);

  const MAX_DRAWN_TOPIC_COUNT = 60;
  const MIN_RELIABLE_DEGREES_OF_FREEDOM = 4;

  const ofTerm = $derived(effects.filter(({ term }) => term === contrast.term));
  const byEvidence = $derived(
    ofTerm
      .filter(({ pValue }) => !Number.isNaN(pValue))
      .sort((first, second) => first.pValue - second.pValue),
  );
  const selected = $derived(
    ofTerm.find(({ topic }) => topic === view.topicId) ?? byEvidence[0] ?? ofTerm[0],
  );
  const selectTopic = (id: number) => context.navigate("compare", id);

  const bars = $derived(
    byEvidence
      .slice(0, MAX_DRAWN_TOPIC_COUNT)
      .sort((first, second) => second.estimate - first.estimate)
      .map((effect) => {
        const [name, { scale }] = [getTopicName(source, effect.topic), contrast];
        return {
          name,
          y: effect.estimate * scale,
          low: effect.low * scale,
          high: effect.high * scale,
          dot: isSignificant(effect) ? ("filled" as const) : ("hollow" as const),
          isSelected: effect === selected,
          description: `${name}: ${formatPoints(effect.estimate * scale)} (${formatInterval(effect, contrast)})`,
          onpick: () => selectTopic(effect.topic),
        };
      }),
  );
  const axis = {
    label: "Difference in percentage points",
    format: (value: number) => `${value > 0 ? "+" : ""}${formatNumber(value).replace("-", "−")}`,
  };
  const caption = $derived(
    `Lines are 95% intervals. ${byEvidence.filter(isSignificant).length} of ${pluralize(ofTerm.length, "topic")} can be distinguished from zero, allowing for the number tested.` +
      (bars.length < byEvidence.length ? ` The ${bars.length} with the lowest p are drawn.` : ""),
  );
</script>

{#if selected}
  <div class="columns">
    <section class="card stack tight" aria-label="All topics">
      {#if bars.length > 0}
        <Figure name="topic-differences" createRedactor={() => context.createRedactor()} {caption}>
          {#snippet children(width)}
            <BarChart
              title={contrast.title}
              {bars}
              {axis}
              note="Filled: adjusted p < {SIGNIFICANCE_LEVEL}"
              {width}
            />
          {/snippet}
        </Figure>
      {/if}
      <p class="small muted sample">
        {describeSample(regression, effects.sample, { namesLevels: true })}
      </p>
      <MethodsText text={writeEffectMethods(regression, effects.sample, ofTerm.length)} />
    </section>
    <section class="card stack" aria-label="One topic">
      <TopicSelect bind:value={() => selected.topic, selectTopic} />
      <p class="finding" role="status">
        {stateResult(getTopicName(source, selected.topic), selected, contrast)}
        {#if selected.degreesOfFreedom < MIN_RELIABLE_DEGREES_OF_FREEDOM}
          <span class="muted">
            It rests on very few {regression.cluster ? "clusters" : "documents"}.
          </span>
        {/if}
      </p>
      {#if contrast.variable}
        <PredictedShares {regression} variable={contrast.variable} topicId={selected.topic} />
        <GroupWords {regression} {contrast} topicId={selected.topic} />
      {/if}
    </section>
  </div>
  <EffectTable
    {regression}
    effects={ofTerm}
    {contrast}
    bind:isOpen={() => view.showsEffectTable ?? false, (value) => (view.showsEffectTable = value)}
  />
{/if}

<style>
  .finding {
    font-size: 1.05rem;
  }

  .finding,
  .sample {
    overflow-wrap: anywhere;
  }
</style>
