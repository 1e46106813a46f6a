<!-- Chooses a document's topics, by pointer or by single keys. -->
<script lang="ts">
  import { pluralize } from "../../components/format.js";
  import { toggleItem } from "../../components/lists.js";
  import { isShortcut } from "../../components/shortcuts.js";
  import { findTopic, getCodeName, getViewContext } from "../view-context.js";

  interface Props {
    document: number;
    /** The topics that have a digit key, in its order. */
    candidateIds: number[];
    onpick: (topicIds: number[]) => void;
  }
  const { document, candidateIds, onpick }: Props = $props();
  const context = getViewContext();
  const { source } = $derived(context);

  const SHOWN_WORD_COUNT = 6;

  let root: HTMLElement;
  let searchInput: HTMLInputElement;
  /** Enter activates a button that the user has just tabbed to, and otherwise saves the ticks. */
  let isTabbed = false;
  // These start afresh with each document. The buttons persist, so they keep the focus.
  const currentDocument = $derived(document);
  let tickedIds = $derived.by((): number[] => (void currentDocument, []));
  let query = $derived.by(() => (void currentDocument, ""));
  let showsAll = $derived.by(() => (void currentDocument, false));

  const shownIds = $derived.by(() => {
    const allIds = source.topics.map(({ id }) => id);
    const text = query.trim().toLowerCase();
    if (!text) return [...new Set([...candidateIds, ...tickedIds, ...(showsAll ? allIds : [])])];
    if (/^\d+$/.test(text) && allIds.includes(Number(text) - 1)) return [Number(text) - 1];
    const findMatches = (getText: (id: number) => string) =>
      allIds.filter((id) => getText(id).toLowerCase().includes(text));
    return [
      ...new Set([...findMatches((id) => getCodeName(source, id)), ...findMatches(getWords)]),
    ];
  });

  function getWords(id: number): string {
    return findTopic(source, id)?.topWords.slice(0, SHOWN_WORD_COUNT).join(", ") ?? "";
  }

  function chooseTopic(id: number | undefined, isAdditional = false) {
    if (id === undefined) return;
    if (isAdditional || tickedIds.length > 0) tickedIds = toggleItem(tickedIds, id);
    else onpick([id]);
    query = "";
    searchInput.blur();
  }

  function onkeydown(event: KeyboardEvent) {
    if (!isShortcut(event, root)) return;
    // The physical key, since Shift and some layouts change the character of a digit key.
    const digit = /^(?:Digit|Numpad)(\d)$/.exec(event.code)?.[1];
    const isOnButton = (event.target as Element).matches("button, a, summary");
    if (event.key === "/") searchInput.focus();
    else if (digit === "0") onpick([]);
    else if (digit) chooseTopic(candidateIds[Number(digit) - 1], event.shiftKey);
    else if (event.key === "Enter" && tickedIds.length > 0 && !(isOnButton && isTabbed))
      onpick(tickedIds);
    else {
      isTabbed ||= event.key === "Tab";
      return;
    }
    isTabbed = false;
    event.preventDefault();
  }

  function onSearchKey(event: KeyboardEvent) {
    if (event.isComposing || (event.key !== "Enter" && event.key !== "Escape")) return;
    event.preventDefault();
    event.stopPropagation();
    if (event.key === "Enter" && query.trim()) return chooseTopic(shownIds[0], event.shiftKey);
    [query, showsAll] = ["", false];
    searchInput.blur();
  }
</script>

<svelte:window {onkeydown} />

<div class="stack tight" role="group" aria-label="Topics to choose from" bind:this={root}>
  <p class="small muted hint">For several topics, tick them, or hold Shift.</p>
  <ul class="plain">
    {#each shownIds as id, index (index)}
      {const name = $derived(getCodeName(source, id))}
      <li>
        <button class="option" onclick={(event) => chooseTopic(id, event.shiftKey)}>
          {#if !query.trim() && index < candidateIds.length}<kbd>{index + 1}</kbd>{/if}
          <bdi class="clip name">{name}</bdi>
          {#if source.getLabel(id)}<bdi class="clip small muted words">{getWords(id)}</bdi>{/if}
        </button>
        <input
          type="checkbox"
          aria-label="One of several: {name}"
          checked={tickedIds.includes(id)}
          onchange={() => chooseTopic(id, true)}
        />
      </li>
    {:else}
      <li class="muted">No topic has this in its name or its top words.</li>
    {/each}
  </ul>
  <div class="row">
    {#if tickedIds.length > 0}
      <button class="primary" onclick={() => onpick(tickedIds)}>
        Save {pluralize(tickedIds.length, "topic")}<kbd>Enter</kbd>
      </button>
    {/if}
    <button onclick={() => onpick([])}><kbd>0</kbd>Fits no topic</button>
    <label class="row search">
      <kbd aria-hidden="true">/</kbd>
      <input
        type="search"
        dir="auto"
        autocomplete="off"
        spellcheck="false"
        aria-label="Another topic"
        placeholder="Another topic"
        bind:this={searchInput}
        bind:value={query}
        onfocus={() => (showsAll = true)}
        onkeydown={onSearchKey}
      />
    </label>
  </div>
</div>

<style>
  .hint {
    text-align: end;
  }

  ul {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 0.3rem;
    max-height: 15rem;
    margin: -4px;
    padding: 4px;
    overflow-y: auto;
  }

  li {
    display: flex;
    align-items: center;
    gap: 0.6rem;
  }

  .option {
    flex: 1;
    justify-content: start;
    min-width: 0;
    gap: 0.6rem;
    padding-inline: 0.6rem;
  }

  .words {
    flex: 1 1 0;
    font-weight: 400;
    text-align: start;
  }

  .search {
    flex: 1 1 10rem;
    flex-wrap: nowrap;
    gap: 0.4rem;
  }

  .search input {
    width: 100%;
    min-width: 0;
  }
</style>
