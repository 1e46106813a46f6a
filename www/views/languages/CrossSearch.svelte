<script lang="ts">
  import Dialog from "../../components/controls/Dialog.svelte";
  import LanguageSelect from "../../components/controls/LanguageSelect.svelte";
  import { getLanguageName, truncateText } from "../../components/format.js";
  import { createQuery } from "../../components/query.svelte.js";
  import type { DocumentSource } from "../analysis-source.js";
  import { getViewContext } from "../view-context.js";
  import AlignedDocument from "./AlignedDocument.svelte";

  interface Props {
    documents: DocumentSource;
    languages: string[];
    isAligned: boolean;
  }
  const { documents, languages, isAligned }: Props = $props();
  const { state: view } = getViewContext();

  let searchInput = $state(view.crossSearchText);
  let openDocument = $state<number>();
  const { table } = $derived(documents);
  const from = $derived(
    isAligned
      ? (languages.find((language) => language === view.crossSearchFrom) ?? languages[0])
      : undefined,
  );
  const into = $derived(
    languages.find((language) => language === view.crossSearchInto) ?? languages[1],
  );

  const found = createQuery(() => {
    const text = view.crossSearchText;
    return text
      ? documents.searchDocuments({ text, language: from }, { language: into, count: 6 })
      : undefined;
  });

  function onsubmit(event: Event) {
    event.preventDefault();
    view.crossSearchText = searchInput.trim();
  }
</script>

<div class="card stack">
  <form class="row fields" {onsubmit}>
    <label class="field grow">
      <span>Search across languages</span>
      <input
        type="search"
        dir="auto"
        autocomplete="off"
        spellcheck="false"
        placeholder="A few words or a sentence"
        bind:value={searchInput}
      />
    </label>
    {#if isAligned}<LanguageSelect
        label="Written in"
        bind:value={() => from, (language) => (view.crossSearchFrom = language)}
        {languages}
      />{/if}
    <LanguageSelect
      label="Find texts in"
      bind:value={() => into, (language) => (view.crossSearchInto = language)}
      {languages}
    />
    <button class="primary">Find</button>
  </form>
  {#if found.value?.lacksEncoder}
    <p class="muted" role="status">
      The sentence encoder couldn't be loaded, so this search goes by words.
    </p>
  {/if}
  {#if found.value?.hits.length}
    <ol class="plain tiles" aria-label="Documents found">
      {#each found.value.hits as { document } (document)}
        <li>
          <button class="link" onclick={() => (openDocument = document)}>
            <bdi>{table.getCitation(document)}</bdi>
          </button>
          <p class="text clamp" dir="auto" lang={into}>
            {truncateText(table.getText(document, into).text, 400)}
          </p>
        </li>
      {/each}
    </ol>
  {:else if found.value}
    <p class="muted" role="status">
      The model knows none of these words{from ? ` in ${getLanguageName(from)}` : ""}.
    </p>
  {/if}
</div>

{#if openDocument !== undefined}
  <Dialog title={table.getCitation(openDocument)} wide onclose={() => (openDocument = undefined)}>
    <AlignedDocument {table} document={openDocument} />
  </Dialog>
{/if}
