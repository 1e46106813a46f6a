<script lang="ts">
  import Heading from "../../components/controls/Heading.svelte";
  import Segments from "../../components/controls/Segments.svelte";
  import { getViewContext } from "../view-context.js";
  import NewText from "./NewText.svelte";
  import PassageBrowser from "./PassageBrowser.svelte";

  const context = getViewContext();
  const { source, state: view } = $derived(context);
  const { documents } = $derived(source);
</script>

<Heading
  title="Documents"
  lead={documents
    ? "Read the passages behind a topic before you trust its name."
    : "Paste a text to see its topics."}
>
  {#if documents}
    <Segments
      label="Find"
      bind:value={
        () => view.documentMode,
        (documentMode) =>
          Object.assign(view, { documentMode, similarTo: undefined, trendCell: undefined })
      }
      options={{ topic: "By topic", search: "Search", new: "New text" }}
    />
  {/if}
</Heading>

<!-- The results of one analysis must not be shown with the table or the topics of the next. -->
{#key source.id}
  {#if documents && view.documentMode !== "new"}
    <PassageBrowser {documents} />
  {:else}
    <NewText />
  {/if}
{/key}
