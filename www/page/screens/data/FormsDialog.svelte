<script lang="ts">
  import type { WordForm } from "polytopic";
  import Dialog from "../../../components/controls/Dialog.svelte";
  import { formatCount } from "../../../components/format.js";
  import { toggleItem } from "../../../components/lists.js";

  interface Props {
    forms: WordForm[];
    onsplit: (forms: string[]) => void;
    onclose: () => void;
  }
  const { forms, onsplit, onclose }: Props = $props();

  let ticked = $state.raw<string[]>([]);
  // A phrase's forms follow from those of its words.
  const isPhrase = $derived(forms.some(({ form }) => form.includes(" ")));
</script>

<Dialog title="Forms of “{forms[0]?.form}”" {onclose}>
  <p class="muted">
    These count as one word.
    {isPhrase
      ? "To split a phrase, split one of its words."
      : "Tick those that mean something else."}
  </p>
  <div class="stack tight">
    {#each forms as { form, count } (form)}
      <label class="check">
        <input
          type="checkbox"
          disabled={isPhrase}
          checked={ticked.includes(form)}
          onchange={() => (ticked = toggleItem(ticked, form))}
        />
        <bdi>{form}</bdi>
        <span class="small muted">{formatCount(count)}</span>
      </label>
    {/each}
  </div>
  <div>
    <button
      class="primary"
      disabled={ticked.length === 0 || ticked.length === forms.length}
      onclick={() => onsplit(ticked)}
    >
      Split off as another word
    </button>
  </div>
</Dialog>
