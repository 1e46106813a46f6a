<script lang="ts">
  import FileButton from "../../../components/controls/FileButton.svelte";
  import { formatCount, pluralize } from "../../../components/format.js";
  import { getApplication } from "../../application.svelte.js";
  import { getSession } from "../../session.svelte.js";

  const { importer } = getApplication();
  const session = getSession();
  const score = $derived(session.entry?.heldOutScore);
</script>

<section class="row" aria-label="Held-out documents">
  <FileButton
    label="Score held-out documents"
    onfiles={(files) => importer.scoreHeldOutFiles(session, files)}
  />
  <p class="grow small muted" role="status">
    {#if score}
      Perplexity {formatCount(score.perplexity)} on {pluralize(score.documentCount, "document")}.
    {:else}
      Choose files that the model hasn't seen, to learn how well it predicts them.
    {/if}
  </p>
</section>

<style>
  section {
    padding-top: 1.1rem;
    border-top: 1px solid var(--line);
  }
</style>
