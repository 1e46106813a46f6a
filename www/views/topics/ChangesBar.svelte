<script lang="ts">
  import Chip from "../../components/controls/Chip.svelte";
  import { toggleItem } from "../../components/lists.js";
  import { getViewContext, type TopicEditor } from "../view-context.js";

  const { editor }: { editor: TopicEditor } = $props();
  const context = getViewContext();

  const { removeWords, seeds, mergeKeys } = $derived(editor.changes);
  const getTopicNumber = (key: string) =>
    (context.source.topics.find((topic) => topic.key === key)?.id ?? 0) + 1;
</script>

{#if removeWords.length + seeds.length + mergeKeys.length > 0}
  <section class="row" aria-label="Changes to apply">
    <div class="row grow chips">
      {#each removeWords as word (word)}
        <Chip
          text="Remove “{word}”"
          onremove={() => editor.updateChanges({ removeWords: toggleItem(removeWords, word) })}
        />
      {/each}
      {#each seeds as seed (seed)}
        <Chip
          text="Seed topic {getTopicNumber(seed.topicKey)} with “{seed.word}”"
          onremove={() => editor.updateChanges({ seeds: toggleItem(seeds, seed) })}
        />
      {/each}
      {#if mergeKeys.length > 0}
        <Chip
          text="Merge {mergeKeys.map(getTopicNumber).join(' + ')}"
          onremove={() => editor.updateChanges({ mergeKeys: [] })}
        />
      {/if}
    </div>

    <button onclick={() => editor.updateChanges({ removeWords: [], seeds: [], mergeKeys: [] })}>
      Discard
    </button>
    <button
      class="primary"
      disabled={editor.isBusy}
      title="Topics keep their numbers and labels, and you can undo it"
      onclick={() => editor.applyChanges()}
    >
      Apply
    </button>
  </section>
{/if}

<style>
  .chips {
    max-height: 6rem;
    overflow: auto;
    gap: 0.35rem;
  }
</style>
