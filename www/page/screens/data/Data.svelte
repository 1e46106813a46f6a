<script lang="ts">
  import FileButton from "../../../components/controls/FileButton.svelte";
  import Heading from "../../../components/controls/Heading.svelte";
  import Segments from "../../../components/controls/Segments.svelte";
  import { pluralize } from "../../../components/format.js";
  import { getApplication } from "../../application.svelte.js";
  import { getLink } from "../../router.svelte.js";
  import { getSession } from "../../session.svelte.js";
  import AnalysisNotice from "../topics/AnalysisNotice.svelte";
  import Preparation from "./Preparation.svelte";
  import Preview from "./Preview.svelte";
  import Receipt from "./Receipt.svelte";
  import Rows from "./Rows.svelte";
  import Vocabulary from "./Vocabulary.svelte";

  const { importer, activity } = getApplication();
  const session = getSession();
  const { project, data, view } = session;
  const { table, lastAddition } = $derived(session);
</script>

<Heading
  title={data.name}
  lead="Check that the right column is the text. Everything else here is optional."
>
  <FileButton label="Add documents" onfiles={(files) => importer.addDocuments(session, files)} />
  <a class="button primary" href={getLink("train")}>Next: Train →</a>
</Heading>

{#if table}
  {#if lastAddition && lastAddition.afterId === data.tableVersion?.id}
    {const { before } = $derived(lastAddition)}
    <div class="note row" role="status">
      <p class="grow">Added {pluralize(table.rowCount - before.table.rowCount, "row")}.</p>
      <button class="compact" onclick={() => activity.reportFailure(project.revertTable(before))}>
        Undo
      </button>
    </div>
  {/if}
  <AnalysisNotice />
  <Receipt {table} />
  <Segments
    label="View"
    bind:value={view.dataTab}
    options={{ table: "Table", vocabulary: "Vocabulary", preparation: "Preparation" }}
  />
  {#if view.dataTab === "table"}
    <Rows {table} />
  {:else if view.dataTab === "vocabulary"}
    <Vocabulary />
  {:else}
    <Preparation />
  {/if}
  {#if session.corpus}{#key table}<Preview {table} />{/key}{/if}
{/if}
