<script lang="ts">
  import type { TopicWord } from "polytopic";
  import Figure from "../../components/charts/Figure.svelte";
  import TopicMap from "../../components/charts/TopicMap.svelte";
  import Segments from "../../components/controls/Segments.svelte";
  import { formatPercent } from "../../components/format.js";
  import { createQuery } from "../../components/query.svelte.js";
  import TopicSelect from "../TopicSelect.svelte";
  import {
    getSelectedTopicId,
    getTopicName,
    getViewContext,
    openTopicDocuments,
  } from "../view-context.js";
  import Correlations from "./Correlations.svelte";

  interface Props {
    language: string | undefined;
    onword: (word: TopicWord, topicId: number) => void;
  }
  const { language, onword }: Props = $props();
  const context = getViewContext();
  const { source, state: view } = $derived(context);

  const selected = $derived(getSelectedTopicId(context));
  const selectTopic = (id: number) => (view.topicId = id);

  /** Two topics' shares always correlate at −1. */
  const correlated = $derived(source.topics.length > 2 ? source.documents : undefined);
  const map = createQuery(() => source.getTopicMap(language));
  const descriptions = createQuery(() =>
    source.describeTopics({ words: 20, relevance: view.relevance, language }),
  );

  const points = $derived(
    map.value?.map((point) => ({ ...point, name: getTopicName(source, point.id) })),
  );
  const topic = $derived(descriptions.value?.find(({ id }) => id === selected));
  const maxProbability = $derived(
    Math.max(
      ...(topic?.words ?? []).flatMap((word) => [word.probability, word.overallProbability]),
    ),
  );
</script>

<div class="columns">
  <div class="card stack tight">
    {#if correlated}
      <Segments
        label="Picture"
        bind:value={() => view.mapLayout ?? "words", (value) => (view.mapLayout = value)}
        options={{ words: "Similar words", correlations: "Go together" }}
      />
    {/if}
    {#if correlated && view.mapLayout === "correlations"}
      <Correlations documents={correlated} />
    {:else if points}
      <Figure
        name="topic-map"
        createRedactor={() => context.createRedactor()}
        caption="Topics with similar words lie close together. A circle's area is its share."
      >
        {#snippet children(width)}
          <TopicMap {points} {selected} onpick={selectTopic} {width} />
        {/snippet}
      </Figure>
    {:else}
      <p class="muted">Drawing the map…</p>
    {/if}
  </div>
  <div class="card stack tight">
    <div class="row fields spread">
      <TopicSelect bind:value={() => selected, selectTopic} />
      {#if source.documents}<button onclick={() => openTopicDocuments(context, selected)}>
          Read →
        </button>{/if}
    </div>
    <ol class="plain">
      {#each topic?.words ?? [] as word (word.word)}
        <li>
          <button class="link" onclick={() => onword(word, selected)}>
            <bdi class="clip">{word.word}</bdi>
          </button>
          <span class="bars">
            <span class="own" style:width="{(word.probability / maxProbability) * 100}%"></span>
            <span class="overall" style:width="{(word.overallProbability / maxProbability) * 100}%"
            ></span>
          </span>
          <span class="number small muted">{formatPercent(word.probability)}</span>
        </li>
      {/each}
    </ol>
    <p class="small muted">
      Thick bars: a word's share of this topic. Thin bars: its share of all the text.
    </p>
  </div>
</div>

<style>
  li {
    display: grid;
    grid-template-columns: minmax(0, 9rem) 1fr 3rem;
    align-items: center;
    gap: 0.6rem;
    min-height: 1.62rem;
  }

  li button {
    justify-content: end;
    min-height: 1.55rem;
    color: inherit;
    font-weight: 400;
  }

  .bars {
    display: grid;
    gap: 1px;
  }

  .own {
    height: 0.65rem;
    border-radius: 2px;
    background: var(--accent);
  }

  .overall {
    height: 3px;
    background: var(--line-strong);
  }
</style>
