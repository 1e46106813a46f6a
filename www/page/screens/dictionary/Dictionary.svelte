<script lang="ts">
  import { writeDictionary } from "polytopic";
  import Heading from "../../../components/controls/Heading.svelte";
  import { downloadFile, toFileName } from "../../../components/files.js";
  import { pluralize } from "../../../components/format.js";
  import { createIncrementalCount } from "../../../components/incremental-count.svelte.js";
  import { toggleItem } from "../../../components/lists.js";
  import {
    buildDictionary,
    decideWords,
    joinCategories,
    toSavedCategories,
    type DictionaryCategory,
  } from "../../../project/expanded-dictionary.js";
  import { getAlignedLanguage, getViewContext } from "../../../views/view-context.js";
  import ViewLanguageSelect from "../../../views/ViewLanguageSelect.svelte";
  import { getApplication } from "../../application.svelte.js";
  import { getLink } from "../../router.svelte.js";
  import { getSession } from "../../session.svelte.js";
  import DictionaryCard from "./DictionaryCard.svelte";
  import JoinBar from "./JoinBar.svelte";

  const { activity } = getApplication();
  const session = getSession();
  const context = getViewContext();
  const { project, data, view } = session;
  const { entry, redact } = $derived(session);

  const WORD_COUNTS = [10, 20, 50, 100];

  let tickedKeys = $state.raw<string[]>([]);

  // Unless the texts are aligned, one list of patterns serves all their languages.
  const language = $derived(getAlignedLanguage(context));
  const dictionary = $derived.by(() => {
    const summary = session.state.loadedModel?.model.summary;
    return entry && summary
      ? buildDictionary({ categories: data.categories, entry, summary }, language)
      : [];
  });
  const getKey = ({ members }: DictionaryCategory) => members[0]?.key ?? "";
  const ticked = $derived(dictionary.filter((category) => tickedKeys.includes(getKey(category))));
  const cardCount = createIncrementalCount(() => dictionary.length, 4);
  const isExpanding = $derived(session.jobState.jobs.some(({ kind }) => kind === "expand"));
  const countWords = (isAccepted: boolean | undefined) =>
    dictionary.flatMap(({ words }) => words).filter((word) => word.isAccepted === isAccepted)
      .length;
  const hasExclusions = $derived(
    data.categories.some(({ excludedMatches }) => Object.values(excludedMatches).flat().length > 0),
  );

  function joinTicked(name: string) {
    project.edit({ categories: joinCategories(data.categories, ticked, name) });
    tickedKeys = [];
  }

  const saveDictionary = () =>
    activity.runTask("Writing the file", async () => {
      const name = `${toFileName(redact(data.name))}-expanded${language ? `-${language}` : ""}.dic`;
      downloadFile(name, writeDictionary(toSavedCategories(dictionary, redact)));
    });
</script>

<Heading
  title="Dictionary"
  lead="The words that your texts add to each category. Accept those that belong, and save them with your own."
>
  {#if dictionary.length > 0}
    <button class={{ primary: entry?.expansion }} onclick={saveDictionary}>
      Save dictionary (.dic)
    </button>
  {/if}
</Heading>

{#if dictionary.length === 0}
  <p class="note">
    The categories of this training are no longer under <a href={getLink("seeds")}>Seeds</a>.
  </p>
{:else}
  <div class="card row fields">
    <label class="field">
      <span>Words for each category</span>
      <select bind:value={view.dictionaryWordCount}>
        {#each WORD_COUNTS as count (count)}<option value={count}>{count}</option>{/each}
      </select>
    </label>
    <button
      class={{ primary: !entry?.expansion }}
      disabled={isExpanding}
      onclick={() => activity.reportFailure(project.expandDictionary(view.dictionaryWordCount))}
    >
      Find words
    </button>
    {#if language}<ViewLanguageSelect />{/if}
    <p class="grow small muted" role="status">
      {#if entry?.expansion}
        {pluralize(countWords(true), "word")} accepted, and {countWords(undefined)} to decide. The file
        has your patterns and the accepted words.
        {#if hasExclusions}It can't record the matches that you unticked under Seeds.{/if}
      {:else}
        This trains again from other random starts, to see which words come back. Your topics don't
        change.
      {/if}
    </p>
  </div>
{/if}

<div class="columns">
  {#each dictionary.slice(0, cardCount.value) as category (getKey(category))}
    <DictionaryCard
      {category}
      starts={entry?.expansion?.starts}
      isTicked={ticked.includes(category)}
      ontick={dictionary.length > 1
        ? () => (tickedKeys = toggleItem(tickedKeys, getKey(category)))
        : undefined}
      ondecide={(words, isAccepted) =>
        project.edit({ categories: decideWords(data.categories, category, words, isAccepted) })}
      onseparate={() =>
        project.edit({ categories: joinCategories(data.categories, [category], undefined) })}
    />
  {/each}
</div>

{#if ticked.length > 0}
  <JoinBar
    names={ticked.map(({ name }) => name)}
    otherNames={dictionary.filter((category) => !ticked.includes(category)).map(({ name }) => name)}
    onjoin={joinTicked}
    oncancel={() => (tickedKeys = [])}
  />
{/if}
