<!-- A document's code, and the way to correct it. -->
<script lang="ts">
  import type { CodedRow } from "polytopic";
  import Dialog from "../../components/controls/Dialog.svelte";
  import { getFeedback } from "../../components/feedback.js";
  import { truncateText } from "../../components/format.js";
  import type { DocumentSource } from "../analysis-source.js";
  import NewTopicDialog from "../topics/NewTopicDialog.svelte";
  import { describeCode, getViewContext } from "../view-context.js";
  import CodePicker from "./CodePicker.svelte";

  interface Props {
    documents: DocumentSource;
    document: number;
    row: CodedRow;
  }
  const { documents, document, row }: Props = $props();
  const context = getViewContext();
  const feedback = getFeedback();
  const { source, editor } = $derived(context);

  const MAX_CHARACTERS = 600;

  let openDialog = $state<"correction" | "new-topic">();
  /** As they were when the dialog opened, so that no key changes its meaning. */
  let candidateIds = $state.raw<number[]>([]);

  function openCorrection() {
    candidateIds = row.candidates;
    openDialog = "correction";
  }

  function correctDocument(topicIds: number[] | null) {
    const previousIds = row.status === "corrected" ? row.topics : null;
    const [target, sourceId] = [document, source.id];
    editor?.correctDocument(target, topicIds);
    openDialog = undefined;
    feedback.showNotice(topicIds ? "Corrected." : "Correction withdrawn.", () => {
      if (context.source.id === sourceId) context.editor?.correctDocument(target, previousIds);
    });
  }
</script>

<span class="small muted"><bdi>{describeCode(source, row)}</bdi></span>
{#if editor && row.status !== "empty"}
  <button class="compact" onclick={openCorrection}>Correct</button>
{/if}

{#if openDialog === "correction"}
  <Dialog
    title="Topics of {documents.table.getCitation(document)}"
    onclose={() => (openDialog = undefined)}
  >
    <p class="text" dir="auto">
      {truncateText(documents.table.getText(document, undefined).text, MAX_CHARACTERS)}
    </p>
    <CodePicker
      {document}
      candidateIds={candidateIds.filter((id) => source.topics.some((topic) => topic.id === id))}
      onpick={correctDocument}
    />
    <div class="row spread small">
      <button class="link" onclick={() => (openDialog = "new-topic")}>
        Start a new topic from it
      </button>
      {#if row.status === "corrected"}
        <button class="link" onclick={() => correctDocument(null)}>Withdraw my correction</button>
      {/if}
    </div>
  </Dialog>
{:else if openDialog === "new-topic" && editor}
  <NewTopicDialog
    {documents}
    {editor}
    example={document}
    onclose={() => (openDialog = undefined)}
  />
{/if}
