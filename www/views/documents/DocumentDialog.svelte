<script lang="ts">
  import Dialog from "../../components/controls/Dialog.svelte";
  import Pager from "../../components/controls/Pager.svelte";
  import { createQuery } from "../../components/query.svelte.js";
  import { getTextChunk } from "../../components/text-segments.js";
  import type { DocumentSource } from "../analysis-source.js";
  import ColouredText from "./ColouredText.svelte";
  import TopicProportions from "./TopicProportions.svelte";

  interface Props {
    documents: DocumentSource;
    document: number;
    /** The dialog opens at the part that holds this offset. */
    offset?: number | undefined;
    language: string | undefined;
    focusTopicId?: number | undefined;
    onclose: () => void;
  }
  const { documents, document, offset = 0, language, focusTopicId, onclose }: Props = $props();

  const CHUNK_LENGTH = 5000;

  let chunkIndex = $derived(Math.floor(offset / CHUNK_LENGTH));
  const content = $derived(documents.table.getText(document, language));
  const proportions = createQuery(() => documents.getDocumentTopics(document));
  const topTopics = createQuery(() => documents.getTopTopics(document));
</script>

<Dialog title={documents.table.getCitation(document)} wide {onclose}>
  {#if proportions.value}
    <TopicProportions
      proportions={proportions.value.values}
      certainty={topTopics.value?.certainty?.[0]}
    />
  {/if}
  <Pager
    bind:start={chunkIndex}
    size={1}
    total={Math.ceil(content.text.length / CHUNK_LENGTH)}
    noun="parts"
  />
  <ColouredText
    text={getTextChunk(content.text, chunkIndex, CHUNK_LENGTH)}
    language={content.language}
    {focusTopicId}
  />
</Dialog>
