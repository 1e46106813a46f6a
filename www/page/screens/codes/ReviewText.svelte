<script lang="ts">
  import Scroller from "../../../components/controls/Scroller.svelte";
  import { truncateText } from "../../../components/format.js";
  import type { DocumentSource } from "../../../views/analysis-source.js";
  import DocumentDialog from "../../../views/documents/DocumentDialog.svelte";
  import { getAlignedLanguage, getViewContext } from "../../../views/view-context.js";

  const { documents, document }: { documents: DocumentSource; document: number } = $props();
  const context = getViewContext();

  const MAX_CHARACTERS = 3000;

  let isDialogOpen = $state(false);
  const language = $derived(getAlignedLanguage(context));
  const content = $derived(documents.table.getText(document, language));
</script>

<div class="stack tight">
  <div class="row small muted">
    <h2 class="grow clip"><bdi>{documents.table.getCitation(document)}</bdi></h2>
    {#if content.text.length > MAX_CHARACTERS}
      <button class="link" onclick={() => (isDialogOpen = true)}>Read all of it</button>
    {/if}
  </div>
  <div aria-live="polite">
    {#key document}
      <Scroller label="The document" height="min(16rem, 32vh)">
        <blockquote class="text" dir="auto" lang={content.language}>
          {truncateText(content.text.trim(), MAX_CHARACTERS)}
        </blockquote>
      </Scroller>
    {/key}
  </div>
</div>

{#if isDialogOpen}
  <DocumentDialog {documents} {document} {language} onclose={() => (isDialogOpen = false)} />
{/if}

<style>
  h2 {
    font: inherit;
  }

  /* Short answers of different lengths leave the options where they are. */
  blockquote {
    min-height: 5.6rem;
    font-size: 1.15rem;
    white-space: pre-line;
  }
</style>
