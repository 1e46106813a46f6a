<script lang="ts">
  import type { TopicDescription } from "polytopic";
  import type { Snippet } from "svelte";
  import Scroller from "../../components/controls/Scroller.svelte";
  import { getLanguageName } from "../../components/format.js";
  import { createIncrementalCount } from "../../components/incremental-count.svelte.js";
  import { getTopicName, getViewContext } from "../view-context.js";

  interface Props {
    topics: TopicDescription[];
    languages: string[];
    label: string;
    /** Follows the topic's name. */
    action?: Snippet<[topic: TopicDescription]>;
    cell: Snippet<[topic: TopicDescription, language: string]>;
  }
  const { topics, languages, label, action, cell }: Props = $props();
  const context = getViewContext();
  const { source } = $derived(context);

  const rowCount = createIncrementalCount(() => topics.length, 20);
</script>

<Scroller {label}>
  <table class={{ dense: languages.length > 3 }} style:--column-count={languages.length + 1}>
    <thead>
      <tr>
        <th>Topic</th>
        {#each languages as language (language)}<th>{getLanguageName(language)}</th>{/each}
      </tr>
    </thead>
    <tbody>
      {#each topics.slice(0, rowCount.value) as topic (topic.id)}
        <tr>
          <th scope="row">
            <bdi>
              {source.getLabel(topic.id) ? getTopicName(source, topic.id) : `Topic ${topic.number}`}
            </bdi>
            {@render action?.(topic)}
          </th>
          {#each languages as language (language)}<td>{@render cell(topic, language)}</td>{/each}
        </tr>
      {/each}
    </tbody>
  </table>
</Scroller>

<style>
  table {
    width: 100%;
    min-width: calc(var(--column-count) * 7rem);
    table-layout: fixed;
    overflow-wrap: anywhere;
    /* A line break inside a Chinese word would read as two words. */
    word-break: keep-all;
  }

  thead th:first-child {
    width: 8rem;
  }

  tbody th {
    white-space: normal;
  }

  .dense {
    font-size: 0.88rem;
  }

  .dense :is(td, th) {
    padding-inline: 0.4rem;
  }
</style>
