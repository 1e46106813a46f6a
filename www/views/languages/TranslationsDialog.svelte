<script lang="ts">
  import Dialog from "../../components/controls/Dialog.svelte";
  import Pager from "../../components/controls/Pager.svelte";
  import { createQuery } from "../../components/query.svelte.js";
  import type { DocumentSource } from "../analysis-source.js";
  import AlignedDocument from "./AlignedDocument.svelte";

  interface Props {
    documents: DocumentSource;
    topicId: number;
    title: string;
    onclose: () => void;
  }
  const { documents, topicId, title, onclose }: Props = $props();

  const CANDIDATE_COUNT = 50;

  let index = $state(0);
  const { table } = $derived(documents);
  const found = createQuery(() =>
    documents.findTopicDocuments(topicId, { count: CANDIDATE_COUNT }),
  );
  // Of the topic's top documents, those in the most languages come first.
  const candidates = $derived(
    (found.value?.hits ?? [])
      .map(({ document }) => document)
      .sort((a, b) => table.getTexts(b).length - table.getTexts(a).length),
  );
  const document = $derived(candidates[index]);
</script>

<Dialog {title} wide {onclose}>
  <Pager bind:start={index} size={1} total={candidates.length} noun="top documents" />
  {#if document !== undefined}
    <p><strong><bdi>{table.getCitation(document)}</bdi></strong></p>
    <AlignedDocument {table} {document} />
  {/if}
</Dialog>
