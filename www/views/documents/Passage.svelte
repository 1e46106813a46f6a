<script lang="ts">
  import type { CodedRow, Hit } from "polytopic";
  import { getFeedback } from "../../components/feedback.js";
  import { truncateText } from "../../components/format.js";
  import type { DocumentSource } from "../analysis-source.js";
  import { getViewContext } from "../view-context.js";
  import ColouredText from "./ColouredText.svelte";
  import DocumentCode from "./DocumentCode.svelte";
  import DocumentDialog from "./DocumentDialog.svelte";
  import { describeCopies, formatQuotation } from "./quotation.js";

  interface Props {
    documents: DocumentSource;
    hit: Hit;
    codedRow: CodedRow | undefined;
    language: string | undefined;
    score: string | undefined;
    focusTopicId: number | undefined;
  }
  const { documents, hit, codedRow, language, score, focusTopicId }: Props = $props();
  const context = getViewContext();
  const feedback = getFeedback();

  const MAX_CHARACTERS = 2400;

  let isDialogOpen = $state(false);
  const passage = $derived(documents.table.getPassage(hit, language));
  const position = $derived(documents.table.getPosition(hit, language));

  const copyQuotation = () =>
    feedback.runTask("Copying", async () => {
      await navigator.clipboard.writeText(formatQuotation(documents.table, hit, language));
      feedback.showNotice("Copied, with its citation.");
    });

  function findSimilar() {
    context.state.similarTo = {
      sourceId: context.source.id,
      document: hit.document,
      passage: hit.passage,
    };
    scrollTo(0, 0);
  }
</script>

<article class="card stack tight">
  <div class="row spread">
    <h2 class="grow">
      <button class="link" title="Read the whole document" onclick={() => (isDialogOpen = true)}>
        <bdi class="clip">{documents.table.getCitation(hit.document)}</bdi>
      </button>
    </h2>
    {#if position}<span class="small muted">{position}</span>{/if}
    {#if hit.copies > 1}<span
        class="badge"
        title="Apart from their order, and from words that the model leaves out"
      >
        {describeCopies(hit.copies)}
      </span>{/if}
    {#if score}<span class="badge good">{score}</span>{/if}
  </div>
  <ColouredText
    text={truncateText(passage.text.trim(), MAX_CHARACTERS)}
    language={passage.language}
    {focusTopicId}
  />
  <div class="row">
    <button class="compact" onclick={copyQuotation}>Copy with citation</button>
    <button class="compact" onclick={findSimilar}>Find similar</button>
    {#if codedRow}
      <div class="row code">
        <DocumentCode {documents} document={hit.document} row={codedRow} />
      </div>
    {/if}
  </div>
</article>

{#if isDialogOpen}
  <DocumentDialog
    {documents}
    document={hit.document}
    offset={passage.isWholeDocument ? 0 : hit.start}
    {language}
    {focusTopicId}
    onclose={() => (isDialogOpen = false)}
  />
{/if}

<style>
  .code {
    margin-inline-start: auto;
  }

  h2 {
    font-size: 1rem;
  }

  h2 button {
    max-width: 100%;
    font-weight: inherit;
  }
</style>
