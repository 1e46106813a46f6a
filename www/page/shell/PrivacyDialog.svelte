<script lang="ts">
  import Dialog from "../../components/controls/Dialog.svelte";
  import { pluralize } from "../../components/format.js";
  import { getApplication } from "../application.svelte.js";
  import { offline } from "../offline/install.svelte.js";
  import { describePersistence } from "./persistence.js";

  const { onclose }: { onclose: () => void } = $props();
  const application = getApplication();
  const { manager, storage, activity } = application;
  const { engineInfo } = $derived(application);

  manager.refreshProjectList().catch((error) => activity.reportError(error));

  async function eraseStorage() {
    const projects = pluralize(storage.storedProjects.length, "project");
    if (!confirm(`Erase ${projects} from this browser? This can't be undone.`)) return;
    onclose();
    await activity.runTask("Erasing", async () => {
      await manager.eraseStorage();
      activity.showNotice("Everything that was kept in this browser is erased.");
    });
  }
</script>

<Dialog title="Privacy and storage" {onclose}>
  <section class="stack tight">
    <h3>Your text stays on this computer</h3>
    <p class="muted">
      The page has no server behind it, and its security policy forbids it to contact any other
      site.
      {#if offline.status === "ready"}
        All its files are now in this browser, so you can check: turn off your network, and go on
        working. Only a sentence encoder is fetched later, when you first use it.
      {:else if offline.status === "preparing"}
        It is fetching all its files, whether you need them or not, so that its host can't tell what
        you work on.
      {:else}
        This browser isn't keeping the page's files, so they are fetched as you need them.
      {/if}
    </p>
  </section>
  <section class="stack tight">
    <h3>{pluralize(engineInfo.threads, "thread")}</h3>
    <p class="muted">
      {engineInfo.isolated
        ? "Training uses every core of this computer."
        : "This window can't share memory between threads. The results are the same, only slower."}
    </p>
  </section>
  <section class="stack tight">
    <h3>Your work</h3>
    <p class="muted">
      {storage.consent === "keep"
        ? `This browser holds ${pluralize(storage.storedProjects.length, "project")}, texts included. Anyone who uses it can open them.`
        : "None of it is kept in this browser. Save a project file before you close the tab."}
    </p>
    {#if storage.consent === "keep"}<p class="muted">
        {describePersistence(storage.isPersistent)}
      </p>{/if}
    <div class="row">
      {#if storage.consent !== "keep"}<button onclick={() => manager.setConsent("keep")}>
          Keep my work here
        </button>{/if}
      {#if application.session}<button onclick={() => application.saveProjectFile()}>
          Save a project file
        </button>{/if}
      {#if storage.consent}<button onclick={eraseStorage}>Erase everything</button>{/if}
    </div>
  </section>
  {#if offline.updateWaiting}
    <p class="note">
      A new version is ready. It starts after you have closed every tab of this page.
    </p>
  {/if}
</Dialog>
