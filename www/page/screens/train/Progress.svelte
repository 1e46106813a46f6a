<script lang="ts">
  import type { TrainProgress } from "polytopic";
  import Figure from "../../../components/charts/Figure.svelte";
  import LineChart from "../../../components/charts/LineChart.svelte";
  import { formatCount, formatDuration, pluralize } from "../../../components/format.js";
  import type { TrainingStatus } from "../../../project/project.js";
  import type { TrainingProgress } from "../../../project/training-progress.js";
  import { getApplication } from "../../application.svelte.js";
  import { describeEncoderProgress } from "../../encoder-text.js";
  import { getLink } from "../../router.svelte.js";
  import { getSession } from "../../session.svelte.js";
  import { followTraining } from "../../training-actions.js";

  const { status, tracker }: { status: TrainingStatus; tracker: TrainingProgress } = $props();
  const application = getApplication();
  const { project, encoderState } = getSession();

  let snapshot = $derived(tracker.state);
  $effect(() => tracker.subscribe(() => (snapshot = tracker.state)));

  const { progress, curve, topics, secondsLeft, isEncoding } = $derived(snapshot);
  const isRunning = $derived(status === "running" || status === "stopping");
  const headline = $derived.by(() => {
    if (isRunning) return status === "running" ? "Training…" : "Stopping…";
    const passes = pluralize(progress?.totalPasses ?? 0, "pass", "passes");
    return `${status === "stopped" ? "Stopped" : "Finished"} after ${passes}, with ${pluralize(topics.length, "topic")}`;
  });
  const fraction = $derived.by(() => {
    if (isEncoding) return (encoderState.loading ?? encoderState.encoding)?.fraction ?? 0;
    return progress ? progress.totalPasses / (progress.totalPasses + progress.passesLeft) : 0;
  });

  function stopTraining() {
    if (isEncoding)
      application.activity.showNotice("Stopped. Train goes on from the texts that were read.");
    project.stopTraining();
  }

  function describeProgress({ phase, start, starts, topics, pass }: TrainProgress): string {
    const topicCount = pluralize(topics, "topic");
    if (phase === "choosing") return `Choosing the number of topics: trying ${formatCount(topics)}`;
    if (phase === "checking") return `${topicCount}: checking their stability against fresh runs`;
    const restart = starts > 1 ? `start ${start} of ${starts}, ` : "";
    return `${topicCount}: ${phase === "combining" ? "combining the starts, " : restart}pass ${formatCount(pass)}`;
  }
</script>

<section class="card stack" aria-label="Progress">
  <div class="row">
    <h2 role="status">{headline}</h2>
    <p class="grow muted">
      {#if isEncoding}
        {describeEncoderProgress(encoderState)}
      {:else if status === "running" && progress}
        {describeProgress(progress)}{secondsLeft === undefined
          ? ""
          : `, about ${formatDuration(secondsLeft)} left`}
      {/if}
    </p>
    {#if isRunning}
      <button disabled={status === "stopping"} onclick={stopTraining}>Stop</button>
    {:else}
      <button onclick={() => followTraining(application, project.continueTraining())}>
        Continue
      </button>
      <a class="button primary" href={getLink("topics")}>Read the topics →</a>
    {/if}
  </div>
  {#if isRunning}
    <progress aria-label="Training" value={fraction}></progress>
  {/if}
  {#if isEncoding && topics.length > 0}
    <p class="small muted">These first topics are rough. The final ones follow the reading.</p>
  {/if}
  <div class="columns">
    <ol class="plain" aria-label="Topics as they form">
      {#each topics as { id, words } (id)}
        <li class="clip"><strong>{id + 1}</strong> <bdi>{words.join(", ")}</bdi></li>
      {/each}
    </ol>
    {#if curve.length > 1}
      <Figure
        name={isRunning ? undefined : "likelihood"}
        caption="Training stops by itself when this levels off."
      >
        {#snippet children(width)}
          <LineChart
            title="Fit to your texts"
            series={[{ name: "", points: curve }]}
            x={{ label: "Pass", format: formatCount }}
            y={{ label: "Log likelihood per word", format: (value) => value.toFixed(2) }}
            dots={false}
            {width}
            height={300}
          />
        {/snippet}
      </Figure>
    {/if}
  </div>
</section>

<style>
  li {
    line-height: 1.75;
  }

  strong {
    display: inline-block;
    min-width: 1.7rem;
    color: var(--accent);
  }
</style>
