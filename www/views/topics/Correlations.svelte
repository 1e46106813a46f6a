<script lang="ts">
  import CorrelationMatrix from "../../components/charts/CorrelationMatrix.svelte";
  import Figure from "../../components/charts/Figure.svelte";
  import { formatList } from "../../components/format.js";
  import { createInputQuery } from "../../components/query.svelte.js";
  import type { DocumentSource } from "../analysis-source.js";
  import { getSelectedTopicId, getTopicName, getViewContext } from "../view-context.js";
  import { orderByCorrelation } from "./correlation-order.js";

  const { documents }: { documents: DocumentSource } = $props();
  const context = getViewContext();
  const { source, state: view } = $derived(context);

  const MAX_DRAWN_TOPIC_COUNT = 30;
  const NAMED_TOPIC_COUNT = 3;

  const matrix = createInputQuery(
    () => documents,
    (current) => current.getTopicCorrelations(),
  );
  const getCorrelation = (row: number, column: number) =>
    matrix.value?.values[row * matrix.value.columns + column] || 0;
  const getTopic = (index: number) => {
    const id = source.topics[index]?.id ?? 0;
    return { id, name: getTopicName(source, id) };
  };

  const selected = $derived(getSelectedTopicId(context));
  const selectedIndex = $derived(source.topics.findIndex(({ id }) => id === selected));
  const closest = $derived(
    [...source.topics.keys()]
      .filter((index) => index !== selectedIndex)
      .sort((a, b) => getCorrelation(selectedIndex, b) - getCorrelation(selectedIndex, a)),
  );
  const order = $derived(
    orderByCorrelation(
      [selectedIndex, ...closest].slice(0, MAX_DRAWN_TOPIC_COUNT).sort((a, b) => a - b),
      getCorrelation,
    ),
  );
  const partners = $derived(
    closest
      .slice(0, NAMED_TOPIC_COUNT)
      .map((index) => ({ ...getTopic(index), value: getCorrelation(selectedIndex, index) }))
      .filter(({ value }) => value >= 0.005)
      .map(({ name, value }) => `“${name}” (${value.toFixed(2)})`),
  );
</script>

{#if matrix.value}
  <Figure
    name="topic-correlations"
    createRedactor={() => context.createRedactor()}
    caption="The correlation of two topics' shares across documents. Shares add up to 100%, so unrelated topics come out negative, near −{(
      1 /
      (source.topics.length - 1)
    ).toFixed(2)}.{order.length < source.topics.length
      ? ` The ${order.length} topics closest to the selected one are drawn.`
      : ''}"
  >
    {#snippet children(width)}
      <CorrelationMatrix
        title="Which topics go together"
        topics={order.map(getTopic)}
        values={order.map((row) => order.map((column) => getCorrelation(row, column)))}
        {selected}
        onpick={(id) => (view.topicId = id)}
        {width}
      />
    {/snippet}
  </Figure>
  <p role="status">
    {partners.length > 0
      ? `Topic ${selected + 1} goes most with ${formatList(partners)}.`
      : `No topic's share rises with that of topic ${selected + 1}.`}
  </p>
{:else}
  <p class="muted">{matrix.error ?? "Drawing the correlations…"}</p>
{/if}
