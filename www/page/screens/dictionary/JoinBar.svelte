<script lang="ts">
  import { formatList } from "../../../components/format.js";

  interface Props {
    names: string[];
    /** The names of the categories that stay apart. */
    otherNames: string[];
    onjoin: (name: string) => void;
    oncancel: () => void;
  }
  const { names, otherNames, onjoin, oncancel }: Props = $props();

  let typedName = $state("");
  const name = $derived(typedName.trim() || names.join("_"));
  const isTaken = $derived(otherNames.includes(name));

  function onsubmit(event: Event) {
    event.preventDefault();
    onjoin(name);
  }
</script>

<form class="card row fields pinned" aria-label="Categories to join" {onsubmit}>
  <p class="grow" role="status">
    {#if isTaken}Another category already has this name.
    {:else}Join <bdi>{formatList(names)}</bdi>{names.length === 1
        ? " with… (tick another)"
        : ""}{/if}
  </p>
  <label class="field">
    <span>Name together</span>
    <input dir="auto" placeholder={names.join("_")} bind:value={typedName} />
  </label>
  <button type="button" onclick={oncancel}>Cancel</button>
  <button class="primary" disabled={names.length < 2 || isTaken}>Join</button>
</form>
