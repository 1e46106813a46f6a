<script lang="ts">
  import type { TopicWord } from "polytopic";
  import type { Snippet } from "svelte";
  import Heading from "../../components/controls/Heading.svelte";
  import Segments from "../../components/controls/Segments.svelte";
  import { pluralize } from "../../components/format.js";
  import { createIncrementalCount } from "../../components/incremental-count.svelte.js";
  import { toggleItem } from "../../components/lists.js";
  import { createQuery } from "../../components/query.svelte.js";
  import {
    findTopic,
    getAlignedLanguage,
    getSelectedLanguage,
    getViewContext,
  } from "../view-context.js";
  import ViewLanguageSelect from "../ViewLanguageSelect.svelte";
  import { createCardDetails } from "./card-details.svelte.js";
  import ChangesBar from "./ChangesBar.svelte";
  import MapView from "./MapView.svelte";
  import NewTopicDialog from "./NewTopicDialog.svelte";
  import SelectionActions from "./SelectionActions.svelte";
  import TopicCard from "./TopicCard.svelte";
  import WordDialog from "./WordDialog.svelte";

  interface Props {
    showsStability?: boolean | undefined;
    actions?: Snippet;
    notices?: Snippet;
  }
  const { showsStability = false, actions, notices }: Props = $props();
  const context = getViewContext();
  const { source, editor, state: view } = $derived(context);

  const language = $derived(getAlignedLanguage(context));
  let inspected = $state.raw<{ word: TopicWord; topicKey: string | undefined }>();
  const inspectedTopic = $derived(source.topics.find(({ key }) => key === inspected?.topicKey));
  let isAddingTopic = $state(false);
  let selectedKeys = $state.raw<string[]>([]);
  const selectedTopics = $derived(
    selectedKeys.flatMap((key) => source.topics.find((topic) => topic.key === key) ?? []),
  );

  const descriptions = createQuery(async () => {
    const { topics } = source;
    const options = { words: 10, relevance: view.relevance, language, learnedOnly: true };
    return (await source.describeTopics(options)).map((topic, index) => ({
      ...topic,
      key: topics[index]?.key ?? "",
    }));
  });
  const details = createCardDetails(
    () => source,
    () => language,
  );

  const topics = $derived.by(() => {
    // Until the query returns, it describes the previous analysis, whose other topics are gone.
    const current = (descriptions.value ?? []).filter(
      ({ id, key }) => findTopic(source, id)?.key === key,
    );
    const getRank = ({ id, key, share }: (typeof current)[number]) => {
      if (view.topicOrder === "coherence") return -(details.getDiagnostics(key)?.npmi ?? 0);
      return view.topicOrder === "share" ? -(details.getDocumentCount(key) ?? share) : id;
    };
    return current.toSorted((first, second) => getRank(first) - getRank(second));
  });
  const cardCount = createIncrementalCount(() => topics.length, 9);

  function inspectWord(word: TopicWord, topicId: number) {
    inspected = { word, topicKey: findTopic(source, topicId)?.key };
  }
</script>

<Heading
  title="Topics"
  lead={source.documents
    ? `${pluralize(source.topics.length, "topic")} in ${pluralize(source.documents.table.documentCount, "document")}.${editor ? " Name them, and click a word to see it in context, remove it or seed it." : ""}`
    : `${pluralize(source.topics.length, "topic")} from a model file, which holds no documents.`}
>
  {@render actions?.()}
</Heading>
{@render notices?.()}

<div class="row fields spread">
  <div class="row fields">
    <Segments label="View" bind:value={view.topicLayout} options={{ cards: "Cards", map: "Map" }} />
    {#if language || view.topicLayout === "map"}<ViewLanguageSelect />{/if}
  </div>
  <details class="small">
    <summary class="muted">Order of words and topics</summary>
    <div class="row fields">
      <label class="row relevance">
        <span class="muted" aria-hidden="true">Distinctive words</span>
        <input
          type="range"
          min="0"
          max="1"
          step="0.1"
          aria-label="Relevance, from distinctive to frequent words"
          title="λ = {view.relevance}"
          bind:value={view.relevance}
        />
        <span class="muted" aria-hidden="true">Frequent</span>
      </label>
      {#if view.topicLayout === "cards"}
        <select aria-label="Order" bind:value={view.topicOrder}>
          <option value="number">By number</option>
          <option value="share">Largest first</option>
          {#if source.documents}<option value="coherence">Most coherent first</option>{/if}
        </select>
      {/if}
    </div>
  </details>
</div>

{#if view.topicLayout === "cards"}
  <div class="tiles">
    {#each topics.slice(0, cardCount.value) as topic (topic.key)}
      <TopicCard
        {topic}
        {language}
        {details}
        {showsStability}
        isSelected={selectedKeys.includes(topic.key)}
        onselect={() => (selectedKeys = toggleItem(selectedKeys, topic.key))}
        onword={(word) => inspectWord(word, topic.id)}
      />
    {/each}
    {#if editor && source.documents && topics.length > 0}
      <button class="add" onclick={() => (isAddingTopic = true)}>Add a missing topic</button>
    {/if}
  </div>
{:else}
  <MapView language={getSelectedLanguage(context)} onword={inspectWord} />
{/if}

{#if editor}
  <div class="card stack tight pinned">
    {#if selectedTopics.length > 0}
      <SelectionActions {editor} topics={selectedTopics} onclear={() => (selectedKeys = [])} />
    {/if}
    <ChangesBar {editor} />
  </div>
  {#if isAddingTopic && source.documents}
    <NewTopicDialog documents={source.documents} {editor} onclose={() => (isAddingTopic = false)} />
  {/if}
{/if}
{#if inspected && inspectedTopic}
  <WordDialog
    topicWord={inspected.word}
    topicId={inspectedTopic.id}
    onclose={() => (inspected = undefined)}
  />
{/if}

<style>
  .pinned:not(:has(:global(*))) {
    display: none;
  }

  .add {
    min-height: 4rem;
    border-style: dashed;
    border-radius: var(--radius);
    background: none;
    color: var(--muted);
  }

  .relevance {
    min-height: 2.3rem;
    gap: 0.5rem;
  }
</style>
