<script lang="ts">
  import Heading from "../../../components/controls/Heading.svelte";
  import { formatError, pluralize } from "../../../components/format.js";
  import { isEngineFailure } from "../../../project/engine.js";
  import { hasPatterns } from "../../../project/seed-categories.js";
  import { getApplication } from "../../application.svelte.js";
  import { getLink } from "../../router.svelte.js";
  import { getSession } from "../../session.svelte.js";
  import { followTraining } from "../../training-actions.js";
  import Comparison from "./Comparison.svelte";
  import EncoderChoice from "./EncoderChoice.svelte";
  import HeldOut from "./HeldOut.svelte";
  import MoreSettings from "./MoreSettings.svelte";
  import Progress from "./Progress.svelte";

  const application = getApplication();
  const session = getSession();
  const { project, settings, corpusState } = session;
  const { training } = $derived(session.state);

  const summary = $derived(corpusState.isBuilding ? undefined : session.corpus?.summary);
  const seededCount = $derived(session.data.categories.filter(hasPatterns).length);
  /** After an engine failure, training builds the corpus again. */
  const hasInvalidInput = $derived(
    corpusState.error !== undefined && !isEngineFailure(corpusState.error),
  );
  /** The user must see what an encoder would fetch before pressing Train. */
  const isPlanPending = $derived(corpusState.isBuilding && !session.encoderPlan);

  /** A formula names columns that another table may lack, so it is never hidden. */
  let isOpen = $state(settings.prevalence !== undefined);

  function onsubmit(event: Event) {
    event.preventDefault();
    void followTraining(application, project.train());
  }
</script>

<Heading
  title="Train"
  lead={summary
    ? `${pluralize(summary.documents, "document")}, with ${pluralize(summary.words, "distinct word")}${seededCount ? ` and ${pluralize(seededCount, "seeded topic")}` : ""}.`
    : "Your texts aren't prepared yet."}
/>

{#if corpusState.error}
  <p class="note error">
    {formatError(corpusState.error)} <a href={getLink("data")}>Go to Data</a>
  </p>
{/if}

<div class="card stack">
  <form class="row fields" {onsubmit}>
    <label class="field">
      <span>Number of topics</span>
      <input
        type="number"
        min={Math.max(1, seededCount)}
        required
        disabled={settings.automatic || session.isTraining}
        bind:value={settings.topics}
      />
    </label>
    <label class="check automatic">
      <input type="checkbox" disabled={session.isTraining} bind:checked={settings.automatic} />Let
      the data choose
    </label>
    <p class="grow small muted automatic">
      Fewer topics are broader.{session.entry
        ? " The topics and names that you have now stay in the history."
        : ""}
    </p>
    <button class="primary large" disabled={session.isTraining || hasInvalidInput || isPlanPending}>
      Train
    </button>
  </form>
  {#if session.encoderPlan}<EncoderChoice plan={session.encoderPlan} />{/if}
  <details bind:open={isOpen}>
    <summary>More</summary>
    <div class="stack">
      <MoreSettings {isOpen} />
      <Comparison />
      {#if session.entry}<HeldOut />{/if}
    </div>
  </details>
</div>

{#if training}<Progress status={training.status} tracker={training.progress} />{/if}

<style>
  .automatic {
    display: flex;
    align-items: center;
    min-height: 2.3rem;
  }
</style>
