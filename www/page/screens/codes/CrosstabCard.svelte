<script lang="ts">
  import {
    createCrosstab,
    exportCodes,
    exportCrosstab,
    type CodedRow,
    type CrosstabRow,
  } from "polytopic";
  import Figure from "../../../components/charts/Figure.svelte";
  import { downloadFile, toFileName } from "../../../components/files.js";
  import {
    formatCount,
    formatError,
    formatPercent,
    pluralize,
  } from "../../../components/format.js";
  import { createQuery } from "../../../components/query.svelte.js";
  import type { DocumentSource } from "../../../views/analysis-source.js";
  import { getViewContext } from "../../../views/view-context.js";
  import { getApplication } from "../../application.svelte.js";
  import { getSession } from "../../session.svelte.js";
  import {
    countRows,
    getCells,
    getGroups,
    isCountedIn,
    listColumns,
    type CodeSet,
  } from "./code-sets.js";
  import CodedDocumentsDialog from "./CodedDocumentsDialog.svelte";
  import CountChart from "./CountChart.svelte";
  import CrosstabTable from "./CrosstabTable.svelte";
  import { selectQuotations } from "./quotations.js";

  const { documents, sets }: { documents: DocumentSource; sets: CodeSet[] } = $props();
  const { activity } = getApplication();
  const session = getSession();
  const context = getViewContext();
  const { view } = session;

  const columns = $derived(listColumns(sets));
  const column = $derived(columns.find((name) => name === view.crosstabColumn));
  const groups = $derived.by(() => {
    if (column !== undefined) return sets.flatMap((set) => getGroups(set, column));
    return sets.length > 1 ? sets.flatMap(({ name, rows }) => rows.map(() => name)) : undefined;
  });
  const prevalenceFormula = $derived(session.state.loadedModel?.model.summary.prevalence?.formula);
  const rows = $derived(sets.flatMap((set) => set.rows));
  const codes = $derived(countRows(rows, context.source));
  const { unclear, corrected, empty } = $derived(codes.counts);

  const result = createQuery(async () => {
    const current = codes;
    try {
      return { crosstab: await createCrosstab(current, { groups }), problem: undefined };
    } catch (error) {
      return { crosstab: await createCrosstab(current), problem: formatError(error) };
    }
  });

  let listed = $state.raw<{ title: string; includes: (row: CodedRow, index: number) => boolean }>();

  function listCell(crosstabRow: CrosstabRow, columnIndex = 0) {
    const { label, group } = result.value?.crosstab.columns[columnIndex] ?? {};
    listed = {
      title: group === undefined ? crosstabRow.label : `${crosstabRow.label}, ${label}`,
      includes: (row, index) =>
        isCountedIn(row, crosstabRow, codes) && (group === undefined || groups?.[index] === group),
    };
  }

  function listCorrected() {
    listed = { title: "Your corrections", includes: ({ status }) => status === "corrected" };
  }

  function saveWorkbook(suffix: string, write: () => Promise<Blob>) {
    const name = sets.length > 1 ? `${session.data.name} all` : (sets[0]?.name ?? "");
    void activity.runTask("Writing the file", async () =>
      downloadFile(`${toFileName(session.redact(`${name} ${suffix}`))}.xlsx`, await write()),
    );
  }

  const saveCrosstab = () =>
    saveWorkbook(column === undefined ? "counts" : `by ${column}`, async () => {
      const [{ source }, { redact }] = [context, session];
      const [shownSets, shownRows, shownGroups] = [sets, rows, groups];
      const redactName = await context.createRedactor();
      // Counted first, since two groups or themes may be redacted to the same text.
      const crosstab = await createCrosstab(countRows(shownRows, source), { groups: shownGroups });
      const quotes = view.crosstabHasQuotations
        ? await selectQuotations(shownSets, source, redact)
        : undefined;
      const redacted = {
        ...crosstab,
        columns: crosstab.columns.map((it) => ({ ...it, label: redact(it.label) })),
        rows: crosstab.rows.map((it) => ({
          ...it,
          label: redactName(it.label),
          ...(it.theme !== undefined && { theme: redactName(it.theme) }),
        })),
      };
      return exportCrosstab(redacted, "xlsx", { quotes });
    });

  const saveRows = () =>
    saveWorkbook("coded rows", () => {
      const names = [...new Set(sets.flatMap(({ table }) => table.columns))];
      const files = {
        name: "batch",
        values: sets.flatMap(({ name, rows }) => rows.map(() => name)),
      };
      const own = names.map((name) => ({
        name,
        values: sets.flatMap((set) => getCells(set, name)),
      }));
      return exportCodes(codes, "xlsx", { columns: sets.length > 1 ? [...own, files] : own });
    });
</script>

{#if result.value}
  {const { crosstab, problem } = $derived(result.value)}
  <div class={crosstab.columns.length > 1 ? "stack" : "columns"}>
    <section class="card stack" aria-label="Table">
      <div class="row fields spread">
        {#if columns.length > 0}
          <label class="field">
            <span>Break down by</span>
            <select bind:value={() => column, (name) => (view.crosstabColumn = name)}>
              <option value={undefined}>{sets.length > 1 ? "File" : "Nothing"}</option>
              {#each columns as name (name)}<option value={name}>{name}</option>{/each}
            </select>
          </label>
        {/if}
        <div class="row">
          <label class="check">
            <input type="checkbox" bind:checked={view.crosstabHasQuotations} />With quotes
          </label>
          <button class="primary" disabled={problem !== undefined} onclick={saveCrosstab}>
            Save as Excel
          </button>
        </div>
      </div>
      {#if problem}<p class="note warn" role="status">{problem}</p>{/if}
      {#if column !== undefined && prevalenceFormula?.includes(column)}
        <p class="note warn">
          This column helped to train the topics, so it sways the codes, and the differences here
          may be too large. Train without it for this table.
        </p>
      {/if}
      <CrosstabTable {crosstab} onpick={listCell} />
      <p class="small muted">
        Each cell has the count, its percentage of n, and the 95% interval of that. Click a count to
        read its documents.
        {#if empty > 0}{pluralize(empty, "document has", "documents have")} no words to code, and
          {empty === 1 ? "isn't" : "aren't"} in n.{/if}
      </p>
      <div class="row small">
        {#if unclear > 0 && sets.some(({ isModelled }) => isModelled)}
          <button class="link" onclick={() => (view.codesTab = "review")}>
            {formatPercent(unclear / (rows.length - empty), 0)} have no code yet: review them →
          </button>
        {/if}
        {#if corrected > 0}
          <button class="link" onclick={listCorrected}>{formatCount(corrected)} corrected</button>
        {/if}
        <button class="compact rows" onclick={saveRows}>Save the rows with their codes</button>
      </div>
    </section>
    <div class="card">
      <Figure
        name="documents-by-topic"
        createRedactor={() => context.createRedactor()}
        caption="Largest first.{codes.counts.themes.length > 0
          ? ' A theme is followed by its topics, in a lighter colour.'
          : ''}"
      >
        {#snippet children(width)}
          <CountChart rows={crosstab.rows} {width} onpick={listCell} />
        {/snippet}
      </Figure>
    </div>
  </div>
{/if}

{#if listed}
  <CodedDocumentsDialog {...listed} {documents} {sets} onclose={() => (listed = undefined)} />
{/if}

<style>
  .rows {
    margin-inline-start: auto;
  }
</style>
