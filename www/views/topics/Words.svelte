<script lang="ts">
  import type { TopicWord } from "polytopic";
  import { getViewContext } from "../view-context.js";

  interface Props {
    words: TopicWord[];
    heading?: string | undefined;
    omittedCount?: number;
    onword: (word: TopicWord) => void;
  }
  const { words, heading, omittedCount = 0, onword }: Props = $props();
  const context = getViewContext();
</script>

<div role="group" aria-label={heading ?? "Top words"}>
  {#if heading}<p class="small muted">{heading}</p>{/if}
  <div class="words" dir="auto" lang={words[0]?.language}>
    {#each words as word, rank (`${word.language} ${word.word}`)}
      <button
        class={{
          leading: rank < 3,
          seed: word.seed,
          removed: context.editor?.changes.removeWords.includes(word.word),
        }}
        onclick={() => onword(word)}
      >
        {word.word}
      </button>
    {/each}
    {#if omittedCount > 0}<span class="small muted">and {omittedCount} more</span>{/if}
  </div>
</div>

<style>
  p {
    margin-bottom: 0.2rem;
  }

  .words {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: 0.3rem;
  }

  button {
    min-width: 1.6rem;
    padding: 0.12rem 0.5rem;
    border: 0;
    border-radius: 5px;
    background: var(--sunken);
    font-weight: 400;
    overflow-wrap: anywhere;
  }

  button:hover,
  .seed {
    background: var(--accent-wash);
  }

  .leading {
    font-weight: 600;
  }

  .removed {
    color: var(--muted);
    text-decoration: line-through;
  }
</style>
