<script lang="ts">
  import Topics from "../../../views/topics/Topics.svelte";
  import { getApplication } from "../../application.svelte.js";
  import { getSession } from "../../session.svelte.js";
  import { describeUnsupportedCategories } from "../unsupported-categories.js";
  import AnalysisNotice from "./AnalysisNotice.svelte";
  import HistoryDialog from "./HistoryDialog.svelte";

  const { activity } = getApplication();
  const session = getSession();
  const { project, data } = session;

  const STABILITY_STARTS = 5;

  let isHistoryOpen = $state(false);
  const summary = $derived(session.state.loadedModel?.model.summary);
  const unsupportedText = $derived(summary && describeUnsupportedCategories(summary));
</script>

<Topics showsStability={session.entry?.operations.some(({ type }) => type === "check-stability")}>
  {#snippet actions()}
    {#if session.entry?.previousId !== undefined}
      <button disabled={session.isModelBusy} onclick={() => activity.reportFailure(project.undo())}>
        Undo
      </button>
    {/if}
    {#if data.history.entries.length > 1}
      <button onclick={() => (isHistoryOpen = true)}>History</button>
    {/if}
    {#if session.source?.documents}
      <button
        disabled={session.isModelBusy}
        title="Trains again from other random starts, and shows how well each topic comes back"
        onclick={() => activity.reportFailure(project.checkStability(STABILITY_STARTS))}
      >
        Check stability
      </button>
    {/if}
  {/snippet}
  {#snippet notices()}<AnalysisNotice />
    {#if unsupportedText}<p class="note warn">{unsupportedText}</p>{/if}
  {/snippet}
</Topics>

{#if data.credit}<p class="small muted">Texts: {data.credit}</p>{/if}
{#if isHistoryOpen}<HistoryDialog onclose={() => (isHistoryOpen = false)} />{/if}
