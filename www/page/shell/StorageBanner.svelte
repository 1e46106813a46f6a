<script lang="ts">
  import { formatError } from "../../components/format.js";
  import { getApplication } from "../application.svelte.js";
  import { describePersistence } from "./persistence.js";

  const application = getApplication();
  const { manager, storage, activity } = application;

  /** True from the moment of consent in this banner until the browser's answer is shown. */
  let isAwaitingPersistence = $state(false);

  $effect(() => {
    if (!isAwaitingPersistence || storage.isPersistent === undefined) return;
    isAwaitingPersistence = false;
    activity.showNotice(describePersistence(storage.isPersistent));
  });

  function enableStorage() {
    isAwaitingPersistence = true;
    void manager.setConsent("keep");
  }

  function describeSaveError(error: unknown): string {
    const isQuotaError = error instanceof DOMException && error.name === "QuotaExceededError";
    return isQuotaError ? "The disk, or this browser's share of it, is full." : formatError(error);
  }
</script>

{#if storage.saveStatus === "detached"}
  <div class="note warn row" role="alert">
    <p class="grow">
      This project was opened or deleted in another tab, so changes here aren't kept.
    </p>
    <button
      class="compact"
      onclick={() => activity.runTask("Opening your work", () => manager.reloadProject())}
    >
      Work here, on the latest version
    </button>
    <button class="compact" onclick={() => manager.saveAsCopy()}>Keep this as a copy</button>
  </div>
{:else if storage.saveStatus === "failed" && storage.hasUnsavedWork}
  <div class="note error row" role="alert">
    <p class="grow">
      Your latest work could not be kept in this browser. {describeSaveError(storage.saveError)}
    </p>
    <button class="compact" onclick={() => application.saveProjectFile()}>
      Save a project file
    </button>
  </div>
{:else if application.session && storage.consent === undefined}
  <section class="note row" aria-label="Storage">
    <p class="grow">Keep your work in this browser, texts included, so that it's here next time?</p>
    <button class="compact primary" onclick={enableStorage}>Keep my work here</button>
    <button class="compact" onclick={() => manager.setConsent("nothing")}>Keep nothing</button>
  </section>
{/if}
