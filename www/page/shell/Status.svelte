<script lang="ts">
  import type { JobKind } from "../../project/project.js";
  import { getApplication } from "../application.svelte.js";
  import { describeEncoderProgress } from "../encoder-text.js";
  import type { Task } from "./activity.svelte.js";

  const application = getApplication();
  const { activity, router } = application;

  const JOB_LABELS: Record<JobKind, string> = {
    train: "Training",
    refine: "Updating the topics",
    "check-stability": "Checking stability",
    replay: "Repeating the recipe",
    restore: "Bringing back the topics",
    compare: "Comparing numbers of topics",
    score: "Scoring the documents",
    expand: "Finding words for the dictionary",
    code: "Coding the batch",
    sample: "Drawing a sample",
    read: "Reading",
    export: "Writing the file",
  };

  const job = $derived.by((): Task | undefined => {
    const { session } = application;
    // The Train screen shows the training itself. Elsewhere it is not cancelled by a stray click.
    const jobs = (session?.jobState.jobs ?? [])
      .filter(({ kind }) => kind !== "train" || router.screen !== "train")
      .map(({ kind, cancel }) => ({
        label: JOB_LABELS[kind],
        cancel: kind === "train" ? undefined : cancel,
      }));
    const preparation = session?.corpusState.isBuilding
      ? { label: "Splitting the texts into words" }
      : undefined;
    // A search or a pasted text loads the encoder without a job.
    const encoderLoad =
      session?.encoderState.loading && !session.isTraining ? { label: "Getting ready" } : undefined;
    return activity.tasks.at(-1) ?? jobs.at(-1) ?? encoderLoad ?? preparation;
  });
  const progress = $derived(
    activity.readProgress ??
      (application.session && describeEncoderProgress(application.session.encoderState)),
  );

  function undoNotice() {
    activity.notice?.undo?.();
    activity.notice = undefined;
  }
</script>

<aside aria-label="Status">
  <div role="alert">
    {#if activity.error}
      <div class="toast note error">
        <p>{activity.error}</p>
        <button class="compact" onclick={() => (activity.error = undefined)}>Dismiss</button>
      </div>
    {/if}
  </div>
  <div role="status">
    {#if job}
      <div class="toast card working">
        <span class="spinner"></span>
        <p>{job.label}…</p>
        {#if progress}<p class="muted" aria-live="off">{progress}</p>{/if}
        {#if job.cancel}<button class="compact" onclick={job.cancel}>Cancel</button>{/if}
      </div>
    {:else if activity.notice}
      <div class="toast card">
        <p>{activity.notice.message}</p>
        {#if activity.notice.undo}<button class="compact" onclick={undoNotice}>Undo</button>{/if}
      </div>
    {/if}
  </div>
</aside>

<style>
  aside {
    position: fixed;
    inset: auto 0.8rem 5.5rem;
    z-index: 3;
    display: grid;
    justify-items: center;
    gap: 0.5rem;
    pointer-events: none;
  }

  .toast {
    display: flex;
    align-items: center;
    gap: 0.8rem;
    max-width: 46rem;
    padding: 0.65rem 1rem;
    box-shadow: var(--lifted);
  }

  .error,
  button {
    pointer-events: auto;
  }

  button {
    flex: none;
  }

  /* Work that is over in a moment shows nothing. */
  .working {
    animation: appear 0.15s 0.25s backwards;
  }

  .spinner {
    flex: none;
    width: 1rem;
    height: 1rem;
    border: 2px solid var(--line);
    border-top-color: var(--accent);
    border-radius: 50%;
  }

  @media (prefers-reduced-motion: no-preference) {
    .spinner {
      animation: spin 1s steps(12) infinite;
    }
  }

  @keyframes appear {
    from {
      visibility: hidden;
    }
  }

  @keyframes spin {
    to {
      rotate: 1turn;
    }
  }
</style>
