<script lang="ts">
  import { onMount } from "svelte";
  import Heading from "../../../components/controls/Heading.svelte";
  import Segments from "../../../components/controls/Segments.svelte";
  import { formatError } from "../../../components/format.js";
  import { createQuery } from "../../../components/query.svelte.js";
  import { getViewContext } from "../../../views/view-context.js";
  import { getApplication } from "../../application.svelte.js";
  import { getSession } from "../../session.svelte.js";
  import { getTopicsKey } from "./code-sets.js";
  import Counts from "./Counts.svelte";
  import Review from "./Review.svelte";

  const { activity } = getApplication();
  const session = getSession();
  const context = getViewContext();
  const { project, view } = session;
  const { source } = $derived(context);

  const query = createQuery(async () => {
    const { documents } = source;
    const topicsKey = getTopicsKey(source);
    return { topicsKey, codes: await documents?.getCodes() };
  });
  /** After a correction the previous codes stay until the next arrive, but not for other topics. */
  const codes = $derived(
    query.value?.topicsKey === getTopicsKey(source) ? query.value.codes : undefined,
  );

  // The application moves the focus before this screen has been fetched.
  onMount(() => document.querySelector("h1")?.focus({ preventScroll: true }));

  const retryCorrections = () =>
    activity.reportFailure(project.recover().then(() => project.applyCorrections()));
</script>

<Heading
  title="Codes"
  lead={view.codesTab === "table"
    ? source.documents?.table.hasLongDocuments
      ? "How many documents have each topic as a major one. A passing mention doesn't count."
      : "How many documents have each topic. A document can have several."
    : "Say which topic each document has. The others learn from every answer."}
>
  <Segments
    label="View"
    bind:value={view.codesTab}
    options={{ table: "Counts", review: "Review" }}
  />
</Heading>

{#if session.state.correctionError}
  <div class="note error row" role="alert">
    <p class="grow">
      Your last corrections are kept, but aren't in the counts yet.
      {formatError(session.state.correctionError)}
    </p>
    <button class="compact" onclick={retryCorrections}>Try again</button>
  </div>
{/if}

{#if source.documents && session.entry}
  {#if view.codesTab === "review"}
    <Review documents={source.documents} entry={session.entry} {codes} />
  {:else if codes}
    <Counts documents={source.documents} entry={session.entry} {codes} />
  {/if}
{/if}
