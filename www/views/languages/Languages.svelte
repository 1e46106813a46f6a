<script lang="ts">
  import Heading from "../../components/controls/Heading.svelte";
  import { formatPercent } from "../../components/format.js";
  import { createQuery } from "../../components/query.svelte.js";
  import { findTopic, getTopicName, getViewContext } from "../view-context.js";
  import CrossSearch from "./CrossSearch.svelte";
  import TableDialog from "./TableDialog.svelte";
  import TopicTable from "./TopicTable.svelte";
  import TranslationsDialog from "./TranslationsDialog.svelte";

  const context = getViewContext();
  const { source, state: view } = $derived(context);
  const { documents, languages, isAligned } = $derived(source);

  const descriptions = createQuery(() =>
    source.describeTopics({ words: 8, relevance: view.relevance }),
  );
  const hasSeeds = $derived(descriptions.value?.some(({ seeds }) => seeds.length > 0));
  let isTableDialogOpen = $state(false);
  let openTopicId = $state<number>();
</script>

<Heading
  title="Languages"
  lead="Each topic has its own words in every language, learned from the texts that are {isAligned
    ? 'aligned'
    : 'alike in meaning'}.{hasSeeds ? ' Seeds are in bold.' : ''}"
>
  <button onclick={() => (isTableDialogOpen = true)}>Save as a table</button>
</Heading>

{#if documents}{#key documents}<CrossSearch {documents} {languages} {isAligned} />{/key}{/if}
<div class="card">
  <TopicTable topics={descriptions.value ?? []} {languages} label="Topics in each language">
    {#snippet action(topic)}
      {#if documents && isAligned}
        <br /><button
          class="link small"
          aria-label="Translations of topic {topic.number}"
          onclick={() => (openTopicId = topic.id)}
        >
          Translations →
        </button>
      {/if}
    {/snippet}
    {#snippet cell(topic, language)}
      {const words = $derived(topic.words.filter((word) => word.language === language))}
      {const size = $derived(topic.languages.find((other) => other.language === language))}
      <p dir="auto" lang={language}>
        {#each words as { word, seed }, index (index)}{index > 0 ? " · " : ""}{#if seed}<strong
              title="A seed"
            >
              {word}
            </strong>{:else}{word}{/if}{/each}
      </p>
      <span class="small muted">{formatPercent(size?.share ?? 0)}</span>
      {#if size?.thin}<span
          class="badge warn"
          title="This language has little text on the topic, so these words are less sure"
        >
          Thin
        </span>{/if}
    {/snippet}
  </TopicTable>
</div>

{#if openTopicId !== undefined && documents && findTopic(source, openTopicId)}{#key documents}
    <TranslationsDialog
      {documents}
      topicId={openTopicId}
      title={getTopicName(source, openTopicId)}
      onclose={() => (openTopicId = undefined)}
    />{/key}
{/if}

{#if isTableDialogOpen}<TableDialog onclose={() => (isTableDialogOpen = false)} />{/if}
