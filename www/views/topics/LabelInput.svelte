<script lang="ts">
  import { getViewContext } from "../view-context.js";

  interface Props {
    id: number;
    topicKey: string;
    suggestion: string | undefined;
  }
  const { id, topicKey, suggestion }: Props = $props();
  const context = getViewContext();

  /** The text while it is being edited. The stored label is trimmed. */
  let draft = $state<string>();

  let input: HTMLInputElement;
  const isSuggested = $derived(
    suggestion && context.editor && !(draft ?? context.source.getLabel(id)),
  );

  function acceptSuggestion() {
    setLabel(suggestion ?? "");
    // The button goes, and with it the focus.
    input.focus({ preventScroll: true });
  }

  // Each keystroke is stored, since a job that ends may remove this input without a change event.
  function setLabel(text: string) {
    draft = text;
    context.editor?.setLabel(topicKey, text);
  }
</script>

<h2>{id + 1}</h2>
<input
  type="text"
  dir="auto"
  autocomplete="off"
  spellcheck="false"
  aria-label="Label of topic {id + 1}"
  placeholder={isSuggested ? `${suggestion}?` : "Name this topic"}
  bind:this={input}
  readonly={!context.editor}
  bind:value={() => draft ?? context.source.getLabel(id), setLabel}
  onblur={() => (draft = undefined)}
/>
{#if isSuggested}
  <button
    class="compact"
    aria-label="Accept the suggested name “{suggestion}” for topic {id + 1}"
    title="This name is only a suggestion. Accept it, or type your own."
    onclick={acceptSuggestion}
  >
    Accept
  </button>
{/if}

<style>
  h2 {
    flex: none;
    min-width: 1.75rem;
    padding: 0 0.35rem;
    border-radius: 1rem;
    background: var(--accent-wash);
    color: var(--accent);
    font-size: 0.87rem;
    line-height: 1.75rem;
    text-align: center;
  }

  input[type="text"] {
    flex: 1;
    min-width: 0;
    padding: 0.2rem 0.35rem;
    border-color: transparent;
    font-size: 1.07rem;
    font-weight: 600;
    text-overflow: ellipsis;
  }

  input[type="text"]:hover {
    border-color: var(--line-strong);
  }

  input::placeholder {
    font-size: 0.95rem;
    font-style: italic;
    font-weight: 400;
  }
</style>
