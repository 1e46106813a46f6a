<!-- Says how the last operation affected the documents and the labels, and offers the next step. -->
<script lang="ts">
  import { pluralize } from "../../../components/format.js";
  import { findEntry } from "../../../project/history.js";
  import { getVisibleLabelKeys } from "../../../project/labels.js";
  import { countAppendedDocuments } from "../../../project/table-version.js";
  import { getViewContext, openTopicDocuments } from "../../../views/view-context.js";
  import { getApplication } from "../../application.svelte.js";
  import { getLink } from "../../router.svelte.js";
  import { getSession } from "../../session.svelte.js";
  import { describeOperation } from "../operation-text.js";
  import ReassignedDialog from "./ReassignedDialog.svelte";

  const { activity } = getApplication();
  const session = getSession();
  const context = getViewContext();
  const { project, data, view } = session;
  const { entry } = $derived(session);

  let isDialogOpen = $state(false);

  const operation = $derived(entry?.operations.at(-1));
  const previous = $derived(findEntry(data.history, entry?.previousId));
  const trainedTable = $derived(entry?.tableVersion);
  const missingCount = $derived(
    trainedTable && data.tableVersion ? countAppendedDocuments(trainedTable, data.tableVersion) : 0,
  );
  const unmatchedLabelCount = $derived.by(() => {
    if (operation?.type !== "resume" || !previous || !entry) return 0;
    const currentKeys = getVisibleLabelKeys(entry.topics, data.labels);
    return getVisibleLabelKeys(previous.topics, data.labels).filter(
      (key) => !currentKeys.includes(key),
    ).length;
  });

  async function refitTopics() {
    const result = await activity.reportFailure(project.refit());
    if (result?.reassignedDocuments.length === 0)
      activity.showNotice("Re-fitted. Every document has the same top topic as before.");
  }
</script>

{#snippet dismissButton()}
  <button class="compact" onclick={() => (view.dismissedEntryId = entry?.id)}>Dismiss</button>
{/snippet}

{#if entry && !session.isModelBusy}
  {#if missingCount > 0}
    <div class="note warn row" role="status">
      <p class="grow">
        {pluralize(missingCount, "added document is", "added documents are")} not yet in the topics or
        the exports.
      </p>
      <button
        class="compact"
        onclick={() => activity.reportFailure(project.includeAddedDocuments())}
      >
        Add to the topics
      </button>
    </div>
  {:else if trainedTable?.id !== data.tableVersion?.id}
    <p class="note warn" role="status">
      The topics and the exports are of another table, with {pluralize(
        trainedTable?.table.rowCount ?? 0,
        "row",
      )}.
      <a href={getLink("train")}>Train again</a> to use the one under Data.
    </p>
  {:else if view.dismissedEntryId !== entry.id}
    {#if operation?.type === "replay"}
      <div class={["note row", { warn: operation.differences.length > 0 }]} role="status">
        <p class="grow">
          {operation.differences.length > 0
            ? `The recipe was repeated, but ${operation.differences.join(", and ")}.`
            : "The recipe was repeated on the same documents, and nothing differs from it."}
        </p>
        {@render dismissButton()}
      </div>
    {:else if operation?.type === "refine" && (operation.split ?? operation.addTopics)}
      {const newIds = $derived(
        entry.topics.slice((previous ?? entry).topics.length).map(({ id }) => id),
      )}
      <div class="note row" role="status">
        <p class="grow">{describeOperation(operation)}: done.</p>
        {#each newIds as id (id)}
          <button class="compact" onclick={() => openTopicDocuments(context, id)}>
            Read the new topic {id + 1}
          </button>
        {/each}
        {@render dismissButton()}
      </div>
    {:else if entry.reassignedDocuments.length > 0}
      <div class="note row" role="status">
        <p class="grow">
          The topics were re-fitted, and {pluralize(
            entry.reassignedDocuments.length,
            "document now has",
            "documents now have",
          )} another top topic.
        </p>
        <button class="compact" onclick={() => (isDialogOpen = true)}>Show which</button>
        {@render dismissButton()}
      </div>
    {:else if operation?.type === "refine" && operation.addedDocumentCount > 0 && !operation.refit}
      {const newTopicCount = $derived(entry.topics.length - (previous ?? entry).topics.length)}
      <div class="note row" role="status">
        <p class="grow">
          The topics now cover {pluralize(
            operation.addedDocumentCount,
            "more document",
          )}{newTopicCount > 0 ? `, with ${pluralize(newTopicCount, "new topic")}` : ""}. The
          earlier documents are as they were. Re-fitting may suit the whole set better, but can
          change them.
        </p>
        <button class="compact" onclick={refitTopics}>Re-fit all</button>
        {@render dismissButton()}
      </div>
    {:else if unmatchedLabelCount > 0}
      <div class="note row" role="status">
        <p class="grow">
          {pluralize(unmatchedLabelCount, "named topic has", "named topics have")} no close match now.
          You'll find the names under History.
        </p>
        {@render dismissButton()}
      </div>
    {/if}
  {/if}
{/if}

{#if isDialogOpen && entry && session.source?.documents}
  {#key entry.id}
    <ReassignedDialog
      source={session.source}
      table={session.source.documents.table}
      changes={entry.reassignedDocuments}
      onclose={() => (isDialogOpen = false)}
    />
  {/key}
{/if}
