<script lang="ts">
  import { getColour, getUnderlineStyle } from "../../components/charts/palette.js";
  import { createQuery } from "../../components/query.svelte.js";
  import { splitIntoSegments } from "../../components/text-segments.js";
  import { getTopicName, getViewContext } from "../view-context.js";

  interface Props {
    text: string;
    language: string | undefined;
    /** The topic that gets the first colour. */
    focusTopicId?: number | undefined;
  }
  const { text, language, focusTopicId }: Props = $props();
  const context = getViewContext();
  const { source } = $derived(context);

  /** More colours than this are indistinguishable in running text. */
  const MAX_TOPICS = 4;

  const result = createQuery(async () => ({
    text,
    source,
    tokens: await source.getTokenTopics(text, language),
  }));
  const tokens = $derived(
    result.value?.text === text && result.value.source === source ? result.value.tokens : [],
  );

  const topics = $derived.by(() => {
    const tokenCounts: Record<number, number> = {};
    for (const { topic } of tokens) tokenCounts[topic] = (tokenCounts[topic] ?? 0) + 1;
    const getWeight = (topic: number) =>
      topic === focusTopicId ? tokens.length + 1 : (tokenCounts[topic] ?? 0);
    return Object.keys(tokenCounts)
      .map(Number)
      .sort((a, b) => getWeight(b) - getWeight(a))
      .slice(0, MAX_TOPICS);
  });
  const segments = $derived(
    splitIntoSegments(
      text,
      tokens.filter(({ topic }) => topics.includes(topic)),
    ),
  );
</script>

{#snippet highlight(words: string, topic: number)}
  {const rank = $derived(topics.indexOf(topic))}
  <mark
    style:--tint={getColour(rank)}
    style:--underline={rank > 0 ? `underline ${getUnderlineStyle(rank)}` : "none"}
    title={getTopicName(source, topic)}
  >
    {words}
  </mark>
{/snippet}

<div class="layout">
  <!-- prettier-ignore -->
  <p class="text" dir="auto" lang={language}>{#each segments as { text, span }, index (index)}{#if span}{@render highlight(text, span.topic)}{:else}{text}{/if}{/each}</p>
  <ul class="plain small" aria-label="Topics in this text">
    {#each topics as topic (topic)}
      <li class="clip">{@render highlight(getTopicName(source, topic), topic)}</li>
    {/each}
  </ul>
</div>

<style>
  .layout {
    display: flex;
    flex-wrap: wrap;
    gap: 0.5rem 2rem;
  }

  p {
    flex: 4 1 32rem;
    min-width: 0;
    white-space: pre-line;
  }

  ul {
    flex: 1 1 13rem;
    min-width: 0;
    line-height: 1.9;
  }

  mark {
    padding: 0 0.1em;
    background: color-mix(in srgb, var(--tint) 22%, transparent);
    text-decoration: var(--underline);
    text-decoration-color: var(--tint);
    text-underline-offset: 0.2em;
  }
</style>
