<script lang="ts">
  import type { Snippet } from "svelte";

  interface Props {
    title: string;
    onclose: () => void;
    wide?: boolean;
    children: Snippet;
  }
  const { title, onclose, wide = false, children }: Props = $props();
  const id = $props.id();
  let dialog: HTMLDialogElement;

  $effect(() => {
    const opener = document.activeElement as HTMLElement | null;
    dialog.showModal();
    return () => opener?.focus({ preventScroll: true });
  });
</script>

<dialog bind:this={dialog} class={{ wide }} aria-labelledby={id} closedby="any" {onclose}>
  <div class="stack">
    <div class="heading">
      <h2 {id} dir="auto">{title}</h2>
      <button class="compact" onclick={() => dialog.close()}>Close</button>
    </div>
    {@render children()}
  </div>
</dialog>

<style>
  dialog {
    width: min(36rem, 100vw - 1.5rem);
    max-width: none;
    padding: 1.3rem 1.4rem;
    border: 1px solid var(--line);
    border-radius: 14px;
    background: var(--surface);
    color: inherit;
    box-shadow: var(--lifted);
  }

  .wide {
    width: min(54rem, 100vw - 1.5rem);
  }

  dialog::backdrop {
    background: rgb(15 20 22 / 45%);
  }

  .heading {
    display: flex;
    align-items: start;
    justify-content: space-between;
    gap: 1rem;
  }

  h2 {
    font-size: 1.2rem;
    overflow-wrap: anywhere;
  }
</style>
