<script lang="ts">
  import type { TopicWord } from "polytopic";
  import Dialog from "../../components/controls/Dialog.svelte";
  import { formatPercent } from "../../components/format.js";
  import { toggleItem } from "../../components/lists.js";
  import TopicSelect from "../TopicSelect.svelte";
  import { findTopic, getViewContext, type TopicEditor } from "../view-context.js";
  import WordContexts from "./WordContexts.svelte";

  interface Props {
    topicWord: TopicWord;
    topicId: number;
    onclose: () => void;
  }
  const { topicWord, topicId, onclose }: Props = $props();
  const context = getViewContext();
  const { editor } = $derived(context);

  const { word, language } = $derived(topicWord);
  let targetId = $derived(topicId);

  function toggleRemoval(editor: TopicEditor) {
    const { removeWords, seeds } = editor.changes;
    editor.updateChanges({
      removeWords: toggleItem(removeWords, word),
      seeds: seeds.filter((seed) => seed.word !== word),
    });
    onclose();
  }

  function addSeed(editor: TopicEditor) {
    const { removeWords, seeds } = editor.changes;
    const topicKey = findTopic(context.source, targetId)?.key ?? "";
    const others = seeds.filter(
      (seed) => seed.topicKey !== topicKey || seed.word !== word || seed.language !== language,
    );
    editor.updateChanges({
      removeWords: removeWords.filter((other) => other !== word),
      seeds: [...others, { topicKey, word, language }],
    });
    onclose();
  }
</script>

<Dialog title="“{word}”" wide {onclose}>
  <p class="muted">
    {formatPercent(topicWord.probability, 2)} of topic {topicId + 1}, and {formatPercent(
      topicWord.overallProbability,
      2,
    )} of all the text.
  </p>
  {#if context.source.documents}{#if editor}
      <div class="row fields spread">
        <button onclick={() => toggleRemoval(editor)}>
          {editor.changes.removeWords.includes(word) ? "Keep this word" : "Remove from all topics"}
        </button>
        <div class="row fields">
          <TopicSelect label="Draw it into" bind:value={targetId} />
          <button onclick={() => addSeed(editor)}> Seed </button>
        </div>
      </div>
    {/if}
    <WordContexts {word} {language} {topicId} />
  {/if}
</Dialog>
