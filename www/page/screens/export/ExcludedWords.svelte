<script lang="ts">
  import type { Model } from "polytopic";
  import { pluralize } from "../../../components/format.js";
  import { toggleItem } from "../../../components/lists.js";
  import { createQuery } from "../../../components/query.svelte.js";
  import { getSession } from "../../session.svelte.js";

  const { model }: { model: Model } = $props();
  const { project, data } = getSession();

  const PAGE_SIZE = 150;

  let open = $state(false);
  let count = $state(PAGE_SIZE);
  const rarest = createQuery(() => (open ? model.rarestWords({ count }) : undefined));
  const rarestWords = $derived([...new Set(rarest.value?.map(({ word }) => word))]);
  /** A ticked word stays listed when it is no longer among the rarest. */
  const words = $derived([
    ...data.excludedWords.filter((word) => !rarestWords.includes(word)),
    ...rarestWords,
  ]);

  const setExcludedWords = (excludedWords: string[]) => project.edit({ excludedWords });
</script>

<details class="card" bind:open>
  <summary>
    A vocabulary can give away names: check the rarest words{data.excludedWords.length > 0
      ? ` (${pluralize(data.excludedWords.length, "word")} left out)`
      : ""}
  </summary>
  <div class="stack">
    <p class="muted">
      Ticked words are left out of the report, the figures and every file without raw text, even
      from labels and titles. From 20 documents up, those files also leave out the words that only
      one document has.
    </p>
    <label class="check">
      <input
        type="checkbox"
        bind:checked={() => data.keepRareWords, (keepRareWords) => project.edit({ keepRareWords })}
      />Keep the words of only one document, unless ticked
    </label>
    <div class="row">
      <button class="compact" onclick={() => setExcludedWords(words)}>Tick all</button>
      <button class="compact" onclick={() => setExcludedWords([])}>Tick none</button>
      <button
        class="compact"
        disabled={(rarest.value?.length ?? 0) < count}
        onclick={() => (count += PAGE_SIZE)}
      >
        Show more
      </button>
    </div>
    <div class="words">
      {#each words as word (word)}
        <label class="check">
          <input
            type="checkbox"
            checked={data.excludedWords.includes(word)}
            onchange={() => setExcludedWords(toggleItem(data.excludedWords, word))}
          />
          <bdi class="clip">{word}</bdi>
        </label>
      {/each}
    </div>
  </div>
</details>

<style>
  .words {
    display: grid;
    grid-template-columns: repeat(auto-fill, minmax(9.5rem, 1fr));
    gap: 0 0.8rem;
  }
</style>
