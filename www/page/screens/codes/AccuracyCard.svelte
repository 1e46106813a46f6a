<script lang="ts">
  import { formatCount, formatPercent, pluralize } from "../../../components/format.js";
  import { isCheckOutdated } from "../../../project/corrections.js";
  import type { HistoryEntry } from "../../../project/history.js";
  import { findUnansweredRow, SAMPLE_SIZE } from "./accuracy-check.js";

  interface Props {
    entry: HistoryEntry;
    onstart: () => void;
    oncontinue: () => void;
  }
  const { entry, onstart, oncontinue }: Props = $props();
  const estimate = $derived(entry.accuracyCheck?.estimate);
</script>

<section class="card stack tight" aria-label="Accuracy">
  {#if estimate}
    {const { accuracy, low, high, correct, checked, unclearChecked } = $derived(estimate)}
    <h2>About {formatPercent(accuracy, 0)} of the model's codes are right</h2>
    <p class="small muted">
      You agreed with {formatCount(correct)} of {pluralize(checked, "random code")}, so the 95%
      interval is {formatPercent(low, 0)} to {formatPercent(high, 0)}.
      {#if unclearChecked > 0}That leaves out {formatCount(unclearChecked)} that had no code.{/if}
      {#if isCheckOutdated(entry)}This was before your last changes.{/if}
    </p>
  {:else}
    <h2>How good are the codes?</h2>
    <p class="small muted">
      The review shows the hard cases. For a fair figure, code {SAMPLE_SIZE} random documents.
    </p>
  {/if}
  <div>
    {#if findUnansweredRow(entry) !== undefined}
      <button onclick={oncontinue}>Continue the check</button>
    {:else}
      <button onclick={onstart}>Check {estimate ? "another" : "a random"} sample</button>
    {/if}
  </div>
</section>
