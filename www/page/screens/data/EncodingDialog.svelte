<script lang="ts">
  import { previewEncodings } from "polytopic";
  import Dialog from "../../../components/controls/Dialog.svelte";
  import { createQuery } from "../../../components/query.svelte.js";

  interface Props {
    file: File;
    retry: (encoding: string) => void;
    onclose: () => void;
  }
  const { file, retry, onclose }: Props = $props();

  const previews = createQuery(() => previewEncodings(file));

  function selectEncoding(encoding: string) {
    retry(encoding);
    onclose();
  }
</script>

<Dialog title="Which of these reads right?" wide {onclose}>
  <p class="muted">
    “<bdi>{file.name}</bdi>” isn't in UTF-8, and a file doesn't say which older encoding it has.
  </p>
  <div class="stack tight">
    {#each previews.value ?? [] as { encoding, name, text } (encoding)}
      <button onclick={() => selectEncoding(encoding)}>
        <span class="small muted">{name}</span>
        <bdi class="text clip">{text}</bdi>
      </button>
    {:else}
      {#if previews.value}<p>No usual encoding fits. It may not be a text file.</p>{/if}
    {/each}
  </div>
</Dialog>

<style>
  button {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 0;
    font-weight: 400;
    text-align: start;
  }
</style>
