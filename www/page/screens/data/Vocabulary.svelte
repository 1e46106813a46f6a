<script lang="ts">
  import type { WordForm } from "polytopic";
  import Chip from "../../../components/controls/Chip.svelte";
  import Pager from "../../../components/controls/Pager.svelte";
  import { formatCount, pluralize, truncateText } from "../../../components/format.js";
  import { toggleItem } from "../../../components/lists.js";
  import { createQuery } from "../../../components/query.svelte.js";
  import { getSession } from "../../session.svelte.js";
  import CorpusLanguageSelect from "../CorpusLanguageSelect.svelte";
  import FormsDialog from "./FormsDialog.svelte";
  import { addWordGroup, formatOtherForms } from "./word-groups.js";

  const session = getSession();
  const { project, data } = session;

  const PAGE_SIZE = 60;
  const MAX_CHIPS = 40;

  let filter = $state("");
  let ticked = $state.raw<string[]>([]);

  let openForms = $state.raw<WordForm[]>();

  const vocabulary = createQuery(async () => {
    const { corpus, corpusLanguage: language } = session;
    if (!corpus) return undefined;
    const hasForms = corpus.settings.stem || corpus.settings.wordGroups.length > 0;
    const [counts, forms] = await Promise.all([
      corpus.wordCounts(language),
      hasForms ? corpus.wordForms(language) : [],
    ]);
    return { ...counts, forms };
  });
  const matchingIndices = $derived.by(() => {
    const substring = filter.trim().toLowerCase();
    const { words = [], forms = [] } = vocabulary.value ?? {};
    return [...words.keys()].filter(
      (index) =>
        words[index]?.includes(substring) ||
        forms[index]?.some(({ form }) => form.includes(substring)),
    );
  });
  let start = $derived(filter || session.corpusLanguage ? 0 : 0);
  const page = $derived(
    matchingIndices.slice(start, start + PAGE_SIZE).map((index) => ({
      word: vocabulary.value?.words[index] ?? "",
      count: vocabulary.value?.counts[index] ?? 0,
      forms: vocabulary.value?.forms[index] ?? [],
    })),
  );
  const extraStopWords = $derived(data.corpusOptions.extraStopWords ?? []);
  const removed = $derived([...new Set([...extraStopWords, ...data.removedWords])]);

  const wordGroups = $derived(data.corpusOptions.wordGroups ?? []);
  /** Every form of the ticked words, or none if they can't be joined. */
  const joinableForms = $derived.by(() => {
    const { words = [], forms = [] } = vocabulary.value ?? {};
    const indices = ticked.map((word) => words.indexOf(word));
    if (ticked.length < 2 || indices.includes(-1)) return [];
    const all = indices.flatMap(
      (index) => forms[index]?.map(({ form }) => form) ?? words[index] ?? [],
    );
    return all.some((form) => /[ *]/.test(form)) ? [] : all;
  });

  function groupForms(words: string[]) {
    const language = session.corpusLanguage;
    const group = language ? { words, language } : { words };
    session.updateCorpusOptions({ wordGroups: addWordGroup(wordGroups, group) });
    [ticked, openForms] = [[], undefined];
  }

  function removeTickedWords() {
    session.updateCorpusOptions({ extraStopWords: [...new Set([...extraStopWords, ...ticked])] });
    ticked = [];
  }

  function restoreWord(word: string) {
    const isOther = (other: string) => other !== word;
    session.updateCorpusOptions({ extraStopWords: extraStopWords.filter(isOther) });
    project.edit({ removedWords: data.removedWords.filter(isOther) });
  }
</script>

<section class="card stack" aria-label="Vocabulary">
  <div class="row fields">
    <label class="field grow">
      <span>The commonest words come first. Tick those that say nothing about a topic.</span>
      <input
        type="search"
        dir="auto"
        autocomplete="off"
        spellcheck="false"
        placeholder="Filter words"
        bind:value={filter}
      />
    </label>
    <CorpusLanguageSelect />
    <button onclick={() => (ticked = [...new Set([...ticked, ...page.map(({ word }) => word)])])}>
      Tick these
    </button>
    {#if joinableForms.length > 0}
      <button onclick={() => groupForms(joinableForms)}>Count as one word</button>
    {/if}
    <button class="primary" disabled={ticked.length === 0} onclick={removeTickedWords}>
      Remove {ticked.length > 0 ? pluralize(ticked.length, "word") : "words"}
    </button>
  </div>
  <div class="words">
    {#each page as { word, count, forms }, index (index)}
      <div class="word">
        <label class="check">
          <input
            type="checkbox"
            checked={ticked.includes(word)}
            onchange={() => (ticked = toggleItem(ticked, word))}
          />
          <bdi class="clip">{word}</bdi>
          <span class="small muted">{formatCount(count)}</span>
        </label>
        {#if forms.length > 1}
          <button
            class="link small clip"
            aria-label="Forms of {word}"
            onclick={() => (openForms = forms)}
          >
            <bdi>{formatOtherForms(forms)}</bdi>
          </button>
        {/if}
      </div>
    {/each}
  </div>
  <Pager bind:start size={PAGE_SIZE} total={matchingIndices.length} noun="words" />
  {#if removed.length > 0}
    <div class="row chips">
      <span class="small muted">Removed{removed.length > MAX_CHIPS ? " lately" : ""}:</span>
      {#each removed.slice(-MAX_CHIPS) as word (word)}
        <Chip text={word} onremove={() => restoreWord(word)} />
      {/each}
    </div>
  {/if}
  {#if wordGroups.length > 0}
    <div class="row chips">
      <span class="small muted">Counted as one word:</span>
      {#each wordGroups as group, index (index)}
        <Chip
          text={truncateText(group.words.join(", "), 60)}
          onremove={() =>
            session.updateCorpusOptions({ wordGroups: wordGroups.toSpliced(index, 1) })}
        />
      {/each}
    </div>
  {/if}
</section>

{#if openForms}
  <FormsDialog forms={openForms} onsplit={groupForms} onclose={() => (openForms = undefined)} />
{/if}

<style>
  .words {
    columns: 12rem;
  }

  .check {
    display: flex;
    min-height: 1.8rem;
  }

  .word {
    break-inside: avoid;
  }

  .word button {
    display: block;
    max-width: calc(100% - 1.6rem);
    margin: -0.2rem 0 0.2rem 1.6rem;
  }

  .chips {
    gap: 0.35rem;
  }
</style>
