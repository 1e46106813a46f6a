<!-- Asks for one document's topics at a time. The next is shown at once, whatever the engine does. -->
<script lang="ts">
  import { createCrosstab, type Codes } from "polytopic";
  import { untrack } from "svelte";
  import Figure from "../../../components/charts/Figure.svelte";
  import { formatCount, pluralize } from "../../../components/format.js";
  import { createQuery } from "../../../components/query.svelte.js";
  import { isShortcut } from "../../../components/shortcuts.js";
  import { countCorrectedDocuments } from "../../../project/corrections.js";
  import type { HistoryEntry } from "../../../project/history.js";
  import { findSuccessor } from "../../../project/labels.js";
  import type { DocumentSource } from "../../../views/analysis-source.js";
  import CodePicker from "../../../views/documents/CodePicker.svelte";
  import { getViewContext } from "../../../views/view-context.js";
  import { getApplication } from "../../application.svelte.js";
  import { getSession } from "../../session.svelte.js";
  import { findUnansweredRow, setAnswer, startCheck } from "./accuracy-check.js";
  import AccuracyCard from "./AccuracyCard.svelte";
  import { countRows } from "./code-sets.js";
  import CountChart from "./CountChart.svelte";
  import ReviewEffect from "./ReviewEffect.svelte";
  import ReviewText from "./ReviewText.svelte";
  import { selectNextDocument, type ReviewQueue } from "./review-queue.js";

  interface Props {
    documents: DocumentSource;
    entry: HistoryEntry;
    /** Undefined while those of changed topics are computed. */
    codes: Codes | undefined;
  }
  const { documents, entry, codes }: Props = $props();
  const { activity } = getApplication();
  const session = getSession();
  const context = getViewContext();
  const { project, view } = session;

  const QUEUE_LENGTH = 10;

  /** It names topics by key, so it outlives a job that changes their ids. */
  interface Question {
    document: number;
    candidateKeys: string[];
    isSample: boolean;
  }

  let root: HTMLElement;
  let question = $state.raw<Question>();
  let answered = $state.raw<Question[]>([]);
  let isChecking = $state(untrack(() => findUnansweredRow(entry) !== undefined));

  const tableId = $derived(entry.tableVersion?.prefixIds[0] ?? entry.tableVersion?.id ?? "");
  const skippedRows = $derived(
    view.skippedRows?.tableId === tableId
      ? view.skippedRows.rows.filter((row) => row < documents.table.documentCount)
      : [],
  );
  const setSkippedRows = (rows: number[]) => (view.skippedRows = { tableId, rows });

  const queue = createQuery(async (): Promise<ReviewQueue> => {
    const [{ source }, { loadedModel }] = [context, session.state];
    const options = { count: QUEUE_LENGTH, exclude: untrack(() => skippedRows) };
    const [current, rows = []] = await Promise.all([
      documents.getCodes(),
      loadedModel?.analysis?.getReviewQueue(options),
    ]);
    return { rows, codes: current, topics: source.topics };
  });

  const candidateIds = $derived([
    ...new Set(
      question?.candidateKeys.flatMap((key) => findSuccessor(entry.topics, key)?.id ?? []),
    ),
  ]);
  const isQuestionValid = $derived(
    question && question.document < documents.table.documentCount && candidateIds.length > 0,
  );

  function showNextQuestion() {
    const sampleRow = isChecking ? findUnansweredRow(entry) : undefined;
    isChecking = sampleRow !== undefined;
    if (!queue.value) return void (question = undefined);
    const {
      codes: { rows },
      topics,
    } = queue.value;
    const document = sampleRow ?? selectNextDocument(queue.value, entry, skippedRows);
    if (document === undefined) return void (question = undefined);
    const ids = rows[document]?.candidates ?? [];
    // Their order would tell the user which topic the model chose, and sway the check.
    const shownIds = isChecking ? ids.toSorted((first, second) => first - second) : ids;
    const candidateKeys = shownIds.flatMap(
      (id) => topics.find((topic) => topic.id === id)?.key ?? [],
    );
    question = { document, candidateKeys, isSample: isChecking };
  }

  $effect(() => {
    if (queue.value && !isQuestionValid) untrack(showNextQuestion);
  });

  function recordAnswer({ document, isSample }: Question, topic: number[] | null) {
    project.correctDocuments([{ document, topic }]);
    if (isSample) setAnswer(project, document, topic).catch((error) => activity.reportError(error));
  }

  function answerQuestion(topicIds: number[]) {
    if (!question) return;
    recordAnswer(question, topicIds);
    answered = [...answered, question];
    showNextQuestion();
  }

  function skipQuestion() {
    if (!question || question.isSample) return;
    setSkippedRows([...skippedRows, question.document]);
    answered = [...answered, question];
    showNextQuestion();
  }

  function undoAnswer() {
    const last = answered.at(-1);
    if (!last || last.document >= documents.table.documentCount) return;
    if (skippedRows.includes(last.document) && !last.isSample)
      setSkippedRows(skippedRows.filter((row) => row !== last.document));
    else recordAnswer(last, null);
    [answered, question, isChecking] = [answered.slice(0, -1), last, last.isSample];
  }

  function setChecking(value: boolean) {
    isChecking = value;
    showNextQuestion();
  }

  function checkNewSample() {
    void activity.reportFailure(startCheck(project)).then(() => {
      answered = [];
      setChecking(true);
    });
  }

  function showSkippedRows() {
    setSkippedRows([]);
    answered = [];
    showNextQuestion();
  }

  function onkeydown(event: KeyboardEvent) {
    if (!isShortcut(event, root)) return;
    if (/^s$/i.test(event.key)) skipQuestion();
    else if (/^u$/i.test(event.key)) undoAnswer();
  }

  const crosstab = createQuery(
    () => codes && createCrosstab(countRows(codes.rows, context.source)),
  );
</script>

<svelte:window {onkeydown} />

<div class="layout" bind:this={root}>
  <section class="card stack" aria-label="Review">
    {#if question && isQuestionValid}
      {#if question.isSample && entry.accuracyCheck}
        {const { answers, sample } = $derived(entry.accuracyCheck)}
        <p class="note row spread">
          Random check: {formatCount(answers.length + 1)} of {formatCount(sample.rows.length)}. The
          model's choice is hidden.
          <button class="compact" onclick={() => setChecking(false)}>Pause</button>
        </p>
      {/if}
      <ReviewText {documents} document={question.document} />
      <CodePicker document={question.document} {candidateIds} onpick={answerQuestion} />
    {:else if queue.value}
      <p>No document is left to review.</p>
      {#if skippedRows.length > 0}
        <div>
          <button onclick={showSkippedRows}>
            Show the {pluralize(skippedRows.length, "skipped document")} again
          </button>
        </div>
      {/if}
    {:else}
      <p class="muted">Finding the documents that would help most…</p>
    {/if}
    <div class="row footer">
      <button class="compact" disabled={!question || question.isSample} onclick={skipQuestion}>
        <kbd>S</kbd>Skip
      </button>
      <button class="compact" disabled={answered.length === 0} onclick={undoAnswer}>
        <kbd>U</kbd>Undo
      </button>
      <span class="grow small muted">
        {formatCount(countCorrectedDocuments(entry))} corrected.
        <ReviewEffect {codes} />
      </span>
    </div>
  </section>

  <div class="stack">
    {#if !isChecking}
      <AccuracyCard {entry} onstart={checkNewSample} oncontinue={() => setChecking(true)} />
    {/if}
    {#if crosstab.value}
      {const { rows } = $derived(crosstab.value)}
      <div class="card">
        <Figure caption="The counts follow your answers.">
          {#snippet children(width)}<CountChart {rows} {width} />{/snippet}
        </Figure>
      </div>
    {/if}
  </div>
</div>

<style>
  .layout {
    display: grid;
    grid-template-columns: minmax(0, 3fr) minmax(0, 2fr);
    gap: 1.1rem;
    align-items: start;
  }

  .footer {
    padding-top: 0.8rem;
    border-top: 1px solid var(--line);
  }

  @media (max-width: 56rem) {
    .layout {
      grid-template-columns: minmax(0, 1fr);
    }
  }
</style>
