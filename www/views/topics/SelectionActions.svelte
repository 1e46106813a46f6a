<!-- What can be done with the selected topics. -->
<script lang="ts">
  import { formatList } from "../../components/format.js";
  import type { SourceTopic } from "../analysis-source.js";
  import { getViewContext, type TopicEditor } from "../view-context.js";

  interface Props {
    editor: TopicEditor;
    topics: SourceTopic[];
    onclear: () => void;
  }
  const { editor, topics, onclear }: Props = $props();
  const context = getViewContext();
  const { source } = $derived(context);
  const listId = $props.id();

  let isNaming = $state(false);
  let themeName = $state("");
  const ids = $derived(topics.map(({ id }) => id));
  const themes = $derived(new Set(source.topics.map(({ id }) => source.getTheme(id))));

  function mergeTopics() {
    editor.updateChanges({ mergeKeys: topics.map(({ key }) => key) });
    editor.applyChanges();
    onclear();
  }

  function splitTopic(id: number) {
    editor.splitTopic(id);
    onclear();
  }

  function groupTopics(name: string) {
    editor.groupTopics(ids, name);
    onclear();
  }

  function onsubmit(event: Event) {
    event.preventDefault();
    groupTopics(themeName);
  }
</script>

<div class="row" role="group" aria-label="Selected topics">
  <p class="label">
    {ids.length > 1 ? "Topics" : "Topic"}
    {formatList(ids.map((id) => String(id + 1)))}
  </p>
  {#if isNaming}
    <form class="row" {onsubmit}>
      <input
        type="text"
        dir="auto"
        autocomplete="off"
        aria-label="Name of the theme"
        placeholder="Name of the theme"
        list={listId}
        bind:value={themeName}
        {@attach (input) => input.focus()}
      />
      <datalist id={listId}>
        {#each themes as theme (theme)}{#if theme}<option value={theme}></option>{/if}{/each}
      </datalist>
      <button class="primary" disabled={editor.isBusy || !themeName.trim()}>Group</button>
    </form>
  {:else}
    <fieldset class="row" disabled={editor.isBusy}>
      {#if ids.length > 1}
        <button title="They become one topic" onclick={mergeTopics}>Merge</button>
      {:else}
        <button title="The other topics stay as they are" onclick={() => splitTopic(ids[0] ?? 0)}>
          Split in two
        </button>
      {/if}
      <button
        title="They stay apart, and are counted together too"
        onclick={() => (isNaming = true)}
      >
        Group into a theme
      </button>
      {#if ids.some((id) => source.getTheme(id))}
        <button onclick={() => groupTopics("")}>Ungroup</button>
      {/if}
    </fieldset>
  {/if}
  <button class="link" onclick={onclear}>Cancel</button>
</div>

<style>
  .label {
    margin-inline-end: auto;
    font-weight: 500;
  }
</style>
