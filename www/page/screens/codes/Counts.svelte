<!-- Chooses which documents to count: those of the training, of a batch, or all of them. -->
<script lang="ts">
  import type { Codes } from "polytopic";
  import { untrack } from "svelte";
  import FileButton from "../../../components/controls/FileButton.svelte";
  import { formatError } from "../../../components/format.js";
  import { createQuery } from "../../../components/query.svelte.js";
  import { findFirstRow } from "../../../project/batches.js";
  import type { HistoryEntry } from "../../../project/history.js";
  import type { TableVersion } from "../../../project/table-version.js";
  import type { DocumentSource } from "../../../views/analysis-source.js";
  import { getViewContext } from "../../../views/view-context.js";
  import { getApplication } from "../../application.svelte.js";
  import { getSession } from "../../session.svelte.js";
  import { codeBatch } from "./batch-queries.js";
  import BatchCard from "./BatchCard.svelte";
  import { createBatchSet, createOriginalSet, getTopicsKey } from "./code-sets.js";
  import CrosstabCard from "./CrosstabCard.svelte";
  import UnnamedTopics from "./UnnamedTopics.svelte";

  interface Props {
    documents: DocumentSource;
    entry: HistoryEntry;
    codes: Codes;
  }
  const { documents, entry, codes }: Props = $props();
  const { importer } = getApplication();
  const session = getSession();
  const context = getViewContext();
  const { project, data, view } = session;

  const version = $derived(entry.tableVersion as TableVersion);
  const batch = $derived(data.batches.find((it) => it.tableVersion.id === view.codesScope));
  const showsAll = $derived(view.codesScope === "all" && data.batches.length > 0);
  const shownBatches = $derived(showsAll ? data.batches : batch ? [batch] : []);

  let attemptCount = $state(0);
  const batchQuery = createQuery(async () => {
    void attemptCount;
    const topicsKey = getTopicsKey(context.source);
    const tables = shownBatches
      .filter((it) => findFirstRow(it, version) === undefined)
      .map(({ tableVersion }) => tableVersion.table);
    const outcomes = tables.map((table) =>
      untrack(() => codeBatch(project, table)).then(
        (result) => ({ table, result, problem: result ? undefined : "Coding was cancelled." }),
        (error: unknown) => ({ table, result: undefined, problem: formatError(error) }),
      ),
    );
    return { topicsKey, outcomes: await Promise.all(outcomes) };
  });
  const outcomes = $derived(
    batchQuery.value?.topicsKey === getTopicsKey(context.source)
      ? batchQuery.value.outcomes.filter(({ table }) =>
          shownBatches.some(({ tableVersion }) => tableVersion.table === table),
        )
      : [],
  );
  const problem = $derived(outcomes.find((outcome) => outcome.problem)?.problem);

  const originalSet = $derived(createOriginalSet(data.name, version, codes, data.batches));
  const batchSets = $derived(
    shownBatches.map((it) => {
      const outcome = outcomes.find(({ table }) => table === it.tableVersion.table);
      return createBatchSet(it, version, codes, outcome?.result);
    }),
  );
  /** Undefined until every batch that is shown has been coded. */
  const sets = $derived(
    batchSets.every((set) => set !== undefined)
      ? [...(batch ? [] : [originalSet]), ...batchSets]
      : undefined,
  );
</script>

{#if data.batches.length > 0}
  <div class="row fields">
    <label class="field">
      <span>Documents of</span>
      <select
        bind:value={
          () => (showsAll ? "all" : (batch?.tableVersion.id ?? "")), (id) => (view.codesScope = id)
        }
      >
        <option value="">{data.name}</option>
        {#each data.batches as { name, tableVersion: { id } } (id)}
          <option value={id}>{name}</option>
        {/each}
        <option value="all">All files, side by side</option>
      </select>
    </label>
  </div>
{/if}

{#if problem}
  <div class="note warn row" role="status">
    <p class="grow">{problem}</p>
    <button class="compact" onclick={() => attemptCount++}>Try again</button>
  </div>
{/if}
{#if batch}
  {#key batch.tableVersion.id}<BatchCard {batch} set={batchSets[0]} {originalSet} />{/key}
{/if}
{#if sets}
  <UnnamedTopics {documents} />
  <CrosstabCard {documents} {sets} />
{/if}

<div class="row">
  <FileButton label="Code a new batch" onfiles={(files) => importer.addBatch(session, files)} />
  <p class="grow small muted">
    Next month's file gets these same topics, and changes neither them nor the counts so far.
  </p>
</div>
