<script lang="ts">
  import type { ColumnOptions, Table } from "polytopic";
  import { rewordForPage } from "../../../components/error-text.js";
  import {
    formatCount,
    formatError,
    formatList,
    getLanguageName,
    pluralize,
  } from "../../../components/format.js";
  import { getApplication } from "../../application.svelte.js";
  import { getSession } from "../../session.svelte.js";
  import ReadAs from "./ReadAs.svelte";
  import { getTextColumns, reviewTable } from "./review.js";
  import SetAside from "./SetAside.svelte";

  const { table }: { table: Table } = $props();
  const { importer, activity } = getApplication();
  const session = getSession();
  const { project, data, corpusState } = session;

  const MAX_LISTED = 200;

  const { files, rows, emptyRows, notes } = $derived(table.receipt);
  const failed = $derived(files.filter(({ error }) => error));
  const summary = $derived(corpusState.isBuilding ? undefined : session.corpus?.summary);
  const warnings = $derived(reviewTable(table));
  const sentence = $derived.by(() => {
    const documents = pluralize(table.length, summary?.aligned ? "aligned document" : "document");
    const columns = formatList(getTextColumns(table).map((name) => `“${name}”`));
    const languages = formatList(summary?.languages.map(getLanguageName) ?? []);
    const unit = files.find((file) => file.rows > 0)?.split;
    return [
      `The model reads ${summary ? `${pluralize(summary.tokens, "word")} in ` : ""}${documents}`,
      unit ? `, one for each ${unit}` : columns && `, from ${columns}`,
      languages && `, in ${languages}`,
      ".",
    ].join("");
  });
  // The sentence names the columns that are joined.
  const shownNotes = $derived(
    new Set(notes.filter((note) => !note.endsWith("one text for each row."))),
  );
  const sourceFiles = $derived(
    session.sourceFiles?.tableId === data.tableVersion?.id ? session.sourceFiles : undefined,
  );
  const plan = $derived(summary && session.encoderPlan);

  const changeRoles = (roles: ColumnOptions) =>
    activity.runTask("Changing the roles", async () => project.setRoles(roles));
</script>

<section class="card stack tight" aria-label="Receipt">
  {#if !table.fault}<p><strong>{sentence}</strong></p>{/if}
  <p class="muted">
    {pluralize(rows, "row")}, {emptyRows > 0 ? formatCount(emptyRows) : "none"} empty, all kept in the
    export.
    {#if summary && summary.passages > summary.documents}
      Long texts are cut, giving {pluralize(summary.passages, "passage")}.
    {/if}
    {#if summary && summary.emptyDocuments > emptyRows}
      {pluralize(summary.emptyDocuments, "document has", "documents have")} no word left.
    {/if}
  </p>
  <SetAside
    {table}
    onrestore={changeRoles}
    onreread={sourceFiles && ((setAside) => importer.rereadFiles(session, { setAside }))}
    isReadWhole={sourceFiles?.options.setAside === false}
  />
  {#each shownNotes as note (note)}<p class="muted">{rewordForPage(note)}</p>{/each}
  {#each warnings as { text, remedy } (text)}
    <div class="note warn row">
      <p class="grow">{text}</p>
      {#if remedy}
        <button class="compact" onclick={() => changeRoles(remedy.roles)}>{remedy.label}</button>
      {/if}
    </div>
  {/each}
  {#if data.credit}<p class="small muted">{data.credit}</p>{/if}
  {#if corpusState.error}<p class="note error" role="alert">
      {formatError(corpusState.error)}
    </p>{/if}
  {#if plan?.isMixed && !plan.isUsed}
    <p class="note warn">
      These texts are in several languages but aren't aligned, so each language will get topics of
      its own. To share topics, tick “Find topics by meaning” under Train.
    </p>
  {/if}
  {#if failed.length > 0}
    <details class="note warn" open={failed.length <= 5}>
      <summary>{pluralize(failed.length, "file")} could not be read</summary>
      <div class="stack tight">
        {#each failed.slice(0, MAX_LISTED) as { error }, index (index)}<p>
            {formatError(error?.message)}
          </p>{/each}
        {#if failed.length > MAX_LISTED}<p>
            And {formatCount(failed.length - MAX_LISTED)} more.
          </p>{/if}
        {#if sourceFiles && failed.some(({ error }) => error?.code === "wrong-encoding")}
          <div>
            <button class="compact" onclick={() => importer.repairEncoding(session)}>
              Choose their encoding
            </button>
          </div>
        {/if}
      </div>
    </details>
  {/if}
  {#if sourceFiles}<ReadAs
      options={sourceFiles.options}
      onchange={(change) => importer.rereadFiles(session, change)}
      firstFile={files.find(({ rows }) => rows > 0)}
    />{/if}
</section>
