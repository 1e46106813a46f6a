<script lang="ts">
  import { pluralize, truncateText } from "../../components/format.js";
  import { createQuery } from "../../components/query.svelte.js";
  import { getAlignedLanguage, getViewContext } from "../view-context.js";
  import ViewLanguageSelect from "../ViewLanguageSelect.svelte";
  import ColouredText from "./ColouredText.svelte";
  import TopicProportions from "./TopicProportions.svelte";

  const context = getViewContext();
  const { source, state: view } = $derived(context);
  const language = $derived(getAlignedLanguage(context));

  const inferred = createQuery(() =>
    view.newText.trim() ? source.inferText(view.newText, language) : undefined,
  );
</script>

<div class="card stack">
  <label class="field">
    <span>A new text. It doesn't change the model.</span>
    <textarea
      rows="6"
      dir="auto"
      spellcheck="false"
      placeholder="Type or paste here"
      bind:value={view.newText}></textarea>
  </label>
  {#if source.isAligned && source.languages.length > 1}
    <div class="row"><ViewLanguageSelect /></div>
  {/if}
</div>

{#if inferred.value?.empty.length}
  <p class="note" role="status">The model knows none of these words yet.</p>
{:else if inferred.value}
  <div class="card stack">
    <h2>Its topics</h2>
    <TopicProportions proportions={inferred.value.values} />
    <ColouredText text={truncateText(view.newText, 5000)} {language} />
    {#if inferred.value.unknownWords > 0 && !source.hasEmbeddings}
      <p class="small muted">
        Skipped: {pluralize(inferred.value.unknownWords, "word")} that the model doesn't know.
      </p>
    {/if}
  </div>
{/if}
