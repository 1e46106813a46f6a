<script lang="ts">
  import Dialog from "../../components/controls/Dialog.svelte";
  import { selectExcerpt } from "../../components/excerpt.js";
  import { toggleItem } from "../../components/lists.js";
  import { createQuery } from "../../components/query.svelte.js";
  import type { DocumentSource } from "../analysis-source.js";
  import { getAlignedLanguage, getViewContext, type TopicEditor } from "../view-context.js";

  interface Props {
    documents: DocumentSource;
    editor: TopicEditor;
    /** The document that the topic starts from, if any. */
    example?: number;
    onclose: () => void;
  }
  const { documents, editor, example, onclose }: Props = $props();
  const context = getViewContext();

  const HIT_COUNT = 8;

  let description = $state("");
  let examples = $derived(example === undefined ? [] : [example]);
  const text = $derived(description.trim());
  const language = $derived(getAlignedLanguage(context));

  const found = createQuery(() => {
    const options = { count: HIT_COUNT, language };
    if (text) return documents.searchDocuments({ text, language }, options);
    return example === undefined ? undefined : documents.findSimilarDocuments(example, options);
  });
  const rows = $derived([
    ...new Set([
      ...(example === undefined ? [] : [example]),
      ...(found.value?.hits.map(({ document }) => document) ?? []),
      ...examples,
    ]),
  ]);

  function onsubmit(event: Event) {
    event.preventDefault();
    editor.addTopic(text, examples);
    onclose();
  }
</script>

<Dialog title="New topic" wide {onclose}>
  <form class="stack" {onsubmit}>
    <div class="row fields">
      <label class="field grow">
        <span>What is it about? One line is enough.</span>
        <!-- svelte-ignore a11y_autofocus -->
        <input type="text" dir="auto" autocomplete="off" autofocus bind:value={description} />
      </label>
      <button class="primary" disabled={editor.isBusy || (!text && examples.length === 0)}>
        Start the topic
      </button>
    </div>
    {#if rows.length > 0}
      <fieldset class="stack tight">
        <legend class="small muted">
          Tick any good examples. They are certain to get the topic.
        </legend>
        {#each rows as row (row)}
          <label class="check">
            <input
              type="checkbox"
              checked={examples.includes(row)}
              onchange={() => (examples = toggleItem(examples, row))}
            />
            <span class="text" dir="auto">
              {selectExcerpt(
                documents.table.getText(row, language).text,
                text.toLowerCase().split(" "),
                200,
              )}
            </span>
          </label>
        {/each}
      </fieldset>
    {:else if found.value}
      <p class="muted" role="status">No document matches this yet. Try words that the texts use.</p>
    {/if}
  </form>
</Dialog>

<style>
  legend {
    margin-bottom: 0.5rem;
    padding: 0;
  }
</style>
