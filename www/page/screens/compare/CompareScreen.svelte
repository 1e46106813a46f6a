<script lang="ts">
  import Heading from "../../../components/controls/Heading.svelte";
  import Compare from "../../../views/compare/Compare.svelte";
  import { getApplication } from "../../application.svelte.js";
  import { getLink } from "../../router.svelte.js";
  import { getSession } from "../../session.svelte.js";

  const { router } = getApplication();
  const session = getSession();
  const documents = $derived(session.source?.documents);

  $effect.pre(() => {
    if (!router.isTrendLink) return;
    session.view.compareLayout = "trends";
    router.replaceTrendLink();
  });
</script>

<Heading
  title="Compare"
  lead="Who talks about what: how topics differ between groups, and over time."
/>

{#if documents && (documents.table.hasDates || documents.table.variables.some(({ kind }) => kind !== "identifier"))}
  <Compare {documents} />
{:else}
  <p class="note">
    These documents have no groups, numbers or dates to compare by. If a column holds some, give it
    that role under <a href={getLink("data")}> Data </a>.
  </p>
{/if}
