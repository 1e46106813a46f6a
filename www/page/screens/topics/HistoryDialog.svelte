<script lang="ts">
  import Dialog from "../../../components/controls/Dialog.svelte";
  import { formatCount, pluralize, truncateText } from "../../../components/format.js";
  import { countCorrectedDocuments } from "../../../project/corrections.js";
  import type { HistoryEntry } from "../../../project/history.js";
  import { resolveLabel } from "../../../project/labels.js";
  import { getApplication } from "../../application.svelte.js";
  import { getSession } from "../../session.svelte.js";
  import { describeOperation } from "../operation-text.js";

  const { onclose }: { onclose: () => void } = $props();
  const { activity } = getApplication();
  const session = getSession();
  const { project, data } = session;

  const timeFormat = new Intl.DateTimeFormat(undefined, {
    dateStyle: "medium",
    timeStyle: "short",
  });

  function restoreEntry({ id }: HistoryEntry) {
    void activity.reportFailure(project.restoreEntry(id));
    onclose();
  }

  function deleteEntry({ id }: HistoryEntry) {
    if (
      confirm(
        "Delete this version, and any names and corrections that only it has? This can't be undone.",
      )
    )
      project.deleteEntry(id);
  }
</script>

<Dialog title="History" wide {onclose}>
  <p class="muted">Recent versions of the topics are kept, and so is every name that you gave.</p>
  <ol class="plain stack" aria-label="Versions, the newest first">
    {#each data.history.entries.toReversed() as entry (entry.id)}
      {const operation = $derived(entry.operations.at(-1))}
      {const labels = $derived(
        entry.topics.map((topic) => resolveLabel(topic, data.labels)).filter(Boolean),
      )}
      {const correctedCount = $derived(countCorrectedDocuments(entry))}
      <li class="row">
        <div class="grow">
          <strong>{operation && describeOperation(operation)}</strong>
          <p class="small muted">
            {pluralize(entry.topics.length, "topic")} in {pluralize(
              entry.tableVersion?.table.length ?? 0,
              "document",
            )}{correctedCount > 0 ? `, ${formatCount(correctedCount)} corrected` : ""} · {timeFormat.format(
              entry.createdAt,
            )}
          </p>
          {#if labels.length > 0}<p class="small" dir="auto">
              {truncateText(labels.join(" · "), 300)}
            </p>{/if}
        </div>
        {#if entry.id === data.history.currentId}
          <span class="badge good">Shown now</span>
        {:else}
          <button
            class="compact"
            disabled={session.isModelBusy}
            onclick={() => restoreEntry(entry)}
          >
            Bring back
          </button>
          <button class="compact" onclick={() => deleteEntry(entry)}>Delete</button>
        {/if}
      </li>
    {/each}
  </ol>
</Dialog>
