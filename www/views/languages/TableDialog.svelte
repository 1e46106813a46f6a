<script lang="ts">
  import Dialog from "../../components/controls/Dialog.svelte";
  import Chip from "../../components/controls/Chip.svelte";
  import { getFeedback } from "../../components/feedback.js";
  import { downloadFile } from "../../components/files.js";
  import { getLanguageName } from "../../components/format.js";
  import { toggleItem } from "../../components/lists.js";
  import { createQuery } from "../../components/query.svelte.js";
  import { getTopicName, getViewContext } from "../view-context.js";
  import type { LanguageTableChoice } from "../view-state.js";
  import TopicTable from "./TopicTable.svelte";

  const { onclose }: { onclose: () => void } = $props();
  const context = getViewContext();
  const feedback = getFeedback();
  const { source, state: view } = $derived(context);

  const MAX_WORD_COUNT = 50;
  const FORMATS = [
    ["languages-docx", "Word", "docx"],
    ["languages-latex", "LaTeX", "tex"],
    ["languages-csv", "CSV", "csv"],
  ] as const;

  const choice = $derived(view.languageTable);
  const update = (change: Partial<LanguageTableChoice>) =>
    (view.languageTable = { ...choice, ...change });
  const topics = $derived(
    source.topics.filter(({ key }) => !choice.hiddenTopicKeys.includes(key)).map(({ id }) => id),
  );
  const languages = $derived(source.languages.filter((it) => !choice.hiddenLanguages.includes(it)));
  const descriptions = createQuery(() =>
    source.describeTopics({
      words: choice.wordCount + choice.skipWords.length,
      relevance: view.relevance,
    }),
  );

  function setWordCount(input: HTMLInputElement) {
    const count = Math.round(input.valueAsNumber) || choice.wordCount;
    update({ wordCount: Math.min(Math.max(count, 1), MAX_WORD_COUNT) });
    input.valueAsNumber = choice.wordCount;
  }

  const saveTable = ([format, , extension]: (typeof FORMATS)[number]) =>
    feedback.runTask("Saving the table", async () => {
      const { wordCount: words, skipWords } = choice;
      const options = { topics, languages, words, skipWords, relevance: view.relevance };
      const file = await source.exportLanguageTable(format, options);
      if (file) downloadFile(`topics-by-language.${extension}`, file, file.type);
    });
</script>

<Dialog title="A table for your paper" wide {onclose}>
  <div class="row fields spread">
    <label class="field">
      <span>Words for each topic</span>
      <input
        type="number"
        min="1"
        max={MAX_WORD_COUNT}
        value={choice.wordCount}
        onchange={({ currentTarget }) => setWordCount(currentTarget)}
      />
    </label>
    <div class="row">
      {#each FORMATS as format (format[0])}
        <button disabled={topics.length * languages.length === 0} onclick={() => saveTable(format)}>
          Save for {format[1]}
        </button>
      {/each}
    </div>
  </div>
  <div class="row" role="group" aria-label="Languages">
    {#each source.languages as language (language)}
      <label class="check">
        <input
          type="checkbox"
          checked={languages.includes(language)}
          onchange={() => update({ hiddenLanguages: toggleItem(choice.hiddenLanguages, language) })}
        />{getLanguageName(language)}
      </label>
    {/each}
  </div>
  <details>
    <summary>Topics: {topics.length} of {source.topics.length}</summary>
    <button
      class="compact"
      onclick={() =>
        update({ hiddenTopicKeys: topics.length > 0 ? source.topics.map(({ key }) => key) : [] })}
    >
      {topics.length > 0 ? "Untick all" : "Tick all"}
    </button>
    <div class="topics">
      {#each source.topics as { id, key } (key)}
        <label class="check">
          <input
            type="checkbox"
            checked={topics.includes(id)}
            onchange={() => update({ hiddenTopicKeys: toggleItem(choice.hiddenTopicKeys, key) })}
          /><bdi class="clip">{getTopicName(source, id)}</bdi>
        </label>
      {/each}
    </div>
  </details>
  <div class="row">
    <span class="small muted">Click a word to skip it.</span>
    {#each choice.skipWords as word (word)}
      <Chip
        text={word}
        onremove={() => update({ skipWords: toggleItem(choice.skipWords, word) })}
      />
    {/each}
  </div>
  <TopicTable
    topics={descriptions.value?.filter(({ id }) => topics.includes(id)) ?? []}
    {languages}
    label="The table as it will be saved"
  >
    {#snippet cell(topic, language)}
      {const words = $derived(
        topic.words
          .filter((it) => it.language === language && !choice.skipWords.includes(it.word))
          .slice(0, choice.wordCount),
      )}
      <p dir="auto" lang={language}>
        {#each words as { word, seed }, index (index)}
          <button
            class={["word", { seed }]}
            title="Skip this word"
            onclick={() => update({ skipWords: [...choice.skipWords, word] })}
          >
            {word}{index < words.length - 1 ? "," : ""}
          </button>
        {/each}
      </p>
    {/snippet}
  </TopicTable>
</Dialog>

<style>
  .topics {
    columns: 15rem;
  }

  .topics .check {
    display: flex;
    break-inside: avoid;
  }

  .word {
    min-width: 1.5rem;
    min-height: 1.5rem;
    padding: 0 0.25em 0 0;
    border: 0;
    background: none;
    box-shadow: none;
    font-weight: 400;
    text-align: start;
    white-space: normal;
  }

  .word:hover {
    text-decoration: line-through;
  }

  .seed {
    font-weight: 700;
  }
</style>
