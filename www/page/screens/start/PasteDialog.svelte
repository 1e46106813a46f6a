<script lang="ts">
  import Dialog from "../../../components/controls/Dialog.svelte";
  import { getApplication } from "../../application.svelte.js";

  const { onclose }: { onclose: () => void } = $props();
  const { importer } = getApplication();
  let text = $state("");
</script>

<Dialog title="Paste text" wide {onclose}>
  <label class="field">
    <span>A document on each line or in each paragraph, or cells copied from a spreadsheet</span>
    <!-- Some browsers' spelling checks send the text to a server. -->
    <textarea rows="12" dir="auto" spellcheck="false" bind:value={text}></textarea>
  </label>
  <div>
    <button
      class="primary"
      disabled={!text.trim()}
      onclick={() => {
        void importer.openDocuments([text], "Pasted text");
        onclose();
      }}
    >
      Use this text
    </button>
  </div>
</Dialog>
