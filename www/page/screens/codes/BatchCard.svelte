<!-- Says how much of a batch fits no topic, and offers topics for that part. -->
<script lang="ts">
  import { untrack } from "svelte";
  import { selectExcerpt } from "../../../components/excerpt.js";
  import { formatCount, formatPercent, pluralize } from "../../../components/format.js";
  import { createQuery } from "../../../components/query.svelte.js";
  import type { Batch } from "../../../project/batches.js";
  import { DocumentTable } from "../../../views/document-table.js";
  import { getViewContext } from "../../../views/view-context.js";
  import { getApplication } from "../../application.svelte.js";
  import { getSession } from "../../session.svelte.js";
  import { proposeTopics } from "./batch-queries.js";
  import { countRows, type CodeSet } from "./code-sets.js";

  interface Props {
    batch: Batch;
    /** Undefined until the batch has been coded. */
    set: CodeSet | undefined;
    originalSet: CodeSet;
  }
  const { batch, set, originalSet }: Props = $props();
  const { activity } = getApplication();
  const session = getSession();
  const context = getViewContext();
  const { project, data } = session;

  const { table } = $derived(batch.tableVersion);
  const documentTable = $derived(new DocumentTable(table));
  const hasOtherTextColumn = $derived(
    table.roles.text.join() !== originalSet.table.roles.text.join() && table.columns.length > 1,
  );

  function measureMisfit({ rows }: CodeSet) {
    const total = rows.filter(({ status }) => status !== "empty").length;
    const count = rows.filter(({ fitsNone }) => fitsNone).length;
    return { total, count, percent: formatPercent(count / Math.max(1, total), 0) };
  }

  const proposals = createQuery(() => {
    const current = set;
    if (!current) return undefined;
    return untrack(() =>
      proposeTopics(project, current, countRows(current.rows, context.source)),
    ).then((topics = []) => ({ set: current, topics }));
  });

  function setTextColumn(text: string) {
    const tableVersion = { ...batch.tableVersion, table: table.withRoles({ text }) };
    project.edit({
      batches: data.batches.map((it) => (it === batch ? { ...it, tableVersion } : it)),
    });
  }

  function removeBatch() {
    const removed = batch;
    project.edit({ batches: data.batches.filter((other) => other !== removed) });
    activity.showNotice(`Removed “${removed.name}”.`, () =>
      project.edit({ batches: [...project.data.batches, removed] }),
    );
  }

  async function addTopic(label: string, rows: number[]) {
    const entry = await activity.reportFailure(
      project.addBatchTopic(batch.tableVersion.id, label, rows),
    );
    if (!entry) return;
    activity.showNotice(`Added the topic “${label}”.`, () => {
      if (project.currentEntry?.id === entry.id) void activity.reportFailure(project.undo());
    });
  }
</script>

<section class="card stack" aria-label="This batch">
  <div class="row fields spread">
    <p class="grow" role="status">
      {#if set}
        {const { count, total, percent } = $derived(measureMisfit(set))}
        <strong>
          {formatCount(count)} of {pluralize(total, "document")} ({percent})
          {count === 1 ? "fits" : "fit"} no topic.
        </strong>
        In <bdi>{originalSet.name}</bdi> it is {measureMisfit(originalSet).percent}.
      {:else}
        {pluralize(table.length, "document")}, not coded yet.
      {/if}
    </p>
    {#if !set?.isModelled}
      {#if hasOtherTextColumn}
        <label class="field">
          <span>Its text column</span>
          <select bind:value={() => table.roles.text[0] ?? "", setTextColumn}>
            {#each table.columns as name (name)}<option>{name}</option>{/each}
          </select>
        </label>
      {/if}
      <button class="compact" onclick={removeBatch}>Remove this batch</button>
    {/if}
  </div>
  {#each table.receipt.files as { name, error }, index (index)}
    {#if error}<p class="note warn">“{name}” is left out: {error.message}.</p>{/if}
  {/each}
  {#if set && proposals.value?.set === set && proposals.value.topics.length > 0}
    <ul class="plain tiles" aria-label="Topics for the part that fits none">
      {#each proposals.value.topics as { label, words, documents }, index (index)}
        <li class="stack tight">
          <div>
            <h2><bdi>{label}</bdi></h2>
            <p class="small muted" dir="auto">
              {pluralize(documents.length, "document")} · {words.slice(0, 6).join(", ")}
            </p>
          </div>
          <blockquote class="text clamp" dir="auto">
            {selectExcerpt(documentTable.getText(documents[0] ?? 0, undefined).text, words)}
          </blockquote>
          <div>
            <button
              class="compact"
              aria-label="Add as a topic: {label}"
              disabled={session.isModelBusy}
              onclick={() => addTopic(label, documents)}
            >
              Add as a topic
            </button>
          </div>
        </li>
      {/each}
    </ul>
    <p class="small muted">
      Adding one adds this batch to the project's documents, which can shift the earlier counts.
    </p>
  {/if}
</section>

<style>
  li {
    padding-inline-start: 0.8rem;
    border-inline-start: 2px solid var(--line);
  }
</style>
