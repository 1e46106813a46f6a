<script lang="ts">
  import type { Found, Hit } from "polytopic";
  import Chip from "../../components/controls/Chip.svelte";
  import Pager from "../../components/controls/Pager.svelte";
  import Segments from "../../components/controls/Segments.svelte";
  import { getFeedback } from "../../components/feedback.js";
  import { downloadFile } from "../../components/files.js";
  import { formatCount, formatPercent } from "../../components/format.js";
  import { createQuery } from "../../components/query.svelte.js";
  import type { DocumentSource, SearchOutcome } from "../analysis-source.js";
  import TopicSelect from "../TopicSelect.svelte";
  import { getAlignedLanguage, getSelectedTopicId, getViewContext } from "../view-context.js";
  import ViewLanguageSelect from "../ViewLanguageSelect.svelte";
  import CitationColumns from "./CitationColumns.svelte";
  import Filters from "./Filters.svelte";
  import Passage from "./Passage.svelte";
  import { formatQuotation } from "./quotation.js";
  import { filterRows, findTrendCellRows } from "./row-filter.js";
  import SearchSummary from "./SearchSummary.svelte";

  const { documents }: { documents: DocumentSource } = $props();
  const context = getViewContext();
  const feedback = getFeedback();
  const { state: view } = context;

  const PAGE_SIZE = 8;

  let searchInput = $state(view.searchText);

  const language = $derived(getAlignedLanguage(context));
  const topicId = $derived(getSelectedTopicId(context));
  const similarTo = $derived(
    view.similarTo?.sourceId === context.source.id ? view.similarTo : undefined,
  );
  const filteredRows = $derived(filterRows(documents.table, view));
  const trendCellRows = $derived(view.trendCell && findTrendCellRows(documents, view.trendCell));

  const request = $derived.by(() => {
    if (similarTo) return { kind: "similar" as const, ...similarTo };
    if (view.documentMode === "search") return { kind: "search" as const, text: view.searchText };
    return {
      kind: "topic" as const,
      topicId,
      order: view.documentOrder,
      randomSeed: view.documentRandomSeed,
    };
  });

  // Another query starts at its first page.
  const queryKey = $derived(
    JSON.stringify([
      context.source.id,
      request,
      language,
      view.trendCell,
      filteredRows?.length,
      view.filterValue,
    ]),
  );
  const start = $derived(view.documentPage?.queryKey === queryKey ? view.documentPage.start : 0);

  async function findHits(skip: number, count: number): Promise<Found & Partial<SearchOutcome>> {
    // Read before the first `await`, so that a corrected or recovered analysis is queried again.
    const [source, current, rows] = [documents, request, trendCellRows ?? filteredRows];
    const options = { skip, count, passages: true, language, among: await rows };
    if (current.kind === "search")
      return source.searchDocuments({ text: current.text, language: options.language }, options);
    if (current.kind === "similar")
      return source.findSimilarDocuments(current.document, {
        ...options,
        passage: current.passage,
      });
    const { order, randomSeed } = current;
    return source.findTopicDocuments(current.topicId, { ...options, order, randomSeed });
  }

  const results = createQuery(() => {
    const current = request;
    if (current.kind === "search" && !current.text) return undefined;
    return findHits(start, PAGE_SIZE).then((found) => ({ ...found, request: current }));
  });

  const codes = createQuery(() => documents.getCodes());

  function formatScore({ score }: Hit, shown: typeof request): string | undefined {
    if (shown.kind === "search") return undefined;
    return `${formatPercent(score, 0)} ${shown.kind === "topic" ? `topic ${shown.topicId + 1}` : "alike"}`;
  }

  function saveQuotations(total: number) {
    void feedback.runTask("Writing the file", async () => {
      const { hits } = await findHits(0, total);
      const quotations = hits.map((hit) => formatQuotation(documents.table, hit, language));
      downloadFile("quotations.txt", `${quotations.join("\n\n")}\n`, "text/plain;charset=utf-8");
    });
  }

  function submitSearch(event: Event) {
    event.preventDefault();
    view.searchText = searchInput.trim();
  }

  function showPage(start: number) {
    view.documentPage = { queryKey, start };
    scrollTo(0, 0);
  }
</script>

<div class="card stack">
  <div class="row fields">
    {#if similarTo}
      <Chip
        text="Similar to {documents.table.getCitation(similarTo.document)}"
        onremove={() => (view.similarTo = undefined)}
      />
    {:else if view.documentMode === "search"}
      <form class="row fields grow" onsubmit={submitSearch}>
        <label class="field grow">
          <span>Words or a sentence</span>
          <input
            type="search"
            dir="auto"
            autocomplete="off"
            spellcheck="false"
            bind:value={searchInput}
          />
        </label>
        <button class="primary">Find</button>
      </form>
    {:else}
      <TopicSelect bind:value={() => topicId, (id) => context.navigate("documents", id)} />
      <Segments
        label="Order"
        bind:value={view.documentOrder}
        options={{ top: "Top", typical: "Typical", random: "Random" }}
      />
      {#if view.documentOrder === "random"}<button onclick={() => view.documentRandomSeed++}>
          Draw again
        </button>{/if}
    {/if}
    {#if language}<ViewLanguageSelect />{/if}
  </div>
  <div class="row options">
    {#if view.trendCell}
      <div>
        <Chip text="Only {view.trendCell.name}" onremove={() => (view.trendCell = undefined)} />
      </div>
    {:else}
      <Filters table={documents.table} isInUse={filteredRows !== undefined} />
    {/if}
    <CitationColumns table={documents.table} />
  </div>
</div>

{#if results.value}
  {const {
    hits,
    total,
    unknownWords = 0,
    withQueryWords,
    isByMeaning = false,
    lacksEncoder = false,
    request: shown,
  } = $derived(results.value)}
  <div class="row spread">
    <SearchSummary
      {total}
      {unknownWords}
      {withQueryWords}
      {isByMeaning}
      {lacksEncoder}
      isFiltered={(trendCellRows ?? filteredRows) !== undefined}
    />
    {#if total > 0}
      <button class="compact" onclick={() => saveQuotations(total)}>
        Save {total > 1 ? `all ${formatCount(total)}` : "it"} with citations
      </button>
    {/if}
  </div>
  {#each hits as hit (`${hit.document} ${hit.passage}`)}
    <Passage
      {documents}
      {hit}
      codedRow={codes.value?.rows[hit.document]}
      {language}
      score={formatScore(hit, shown)}
      focusTopicId={shown.kind === "topic" ? shown.topicId : undefined}
    />
  {/each}
  <Pager bind:start={() => start, showPage} size={PAGE_SIZE} {total} noun="passages" />
{/if}

<style>
  .options {
    align-items: start;
    column-gap: 1.5rem;
  }

  .options:not(:has(*)) {
    display: none;
  }
</style>
