<script lang="ts">
  import type { Table } from "polytopic";
  import Pager from "../../../components/controls/Pager.svelte";
  import { truncateText } from "../../../components/format.js";
  import { createQuery } from "../../../components/query.svelte.js";
  import { splitIntoSegments } from "../../../components/text-segments.js";
  import { DocumentTable } from "../../../views/document-table.js";
  import { getSession } from "../../session.svelte.js";
  import CorpusLanguageSelect from "../CorpusLanguageSelect.svelte";

  const { table }: { table: Table } = $props();
  const session = getSession();

  const MAX_CHARACTERS = 900;

  let document = $state(0);
  const documentTable = $derived(new DocumentTable(table.withRoles({ quotation: null })));

  const preview = createQuery(async () => {
    const { text: fullText, language } = documentTable.getText(document, session.corpusLanguage);
    const text = truncateText(fullText.trim(), MAX_CHARACTERS);
    // The previous corpus may not have the languages of this table.
    const corpus = session.corpusState.isBuilding ? undefined : session.corpus;
    const tokens = (await corpus?.tokenize(text, { language })) ?? [];
    return {
      language,
      empty: !text,
      segments: splitIntoSegments(
        text,
        tokens.filter(({ kept }) => !kept),
      ),
    };
  });
</script>

<section class="card stack tight" aria-label="What the model reads">
  <div class="row fields spread">
    <div>
      <h2>What the model reads</h2>
      <p class="small muted">
        Struck words are left out: they are too common, too rare, or on a list.
      </p>
    </div>
    <CorpusLanguageSelect />
    <Pager bind:start={document} size={1} total={table.length} noun="documents" />
  </div>
  {#if preview.value?.empty}
    <p class="muted">This document is empty.</p>
  {:else if preview.value}
    <!-- prettier-ignore -->
    <p class="text" dir="auto" lang={preview.value.language}>{#each preview.value.segments as { text, span }, index (index)}{#if span}<s class="muted">{text}</s>{:else}{text}{/if}{/each}</p>
  {/if}
</section>
