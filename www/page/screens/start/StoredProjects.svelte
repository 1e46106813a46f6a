<script lang="ts">
  import { pluralize } from "../../../components/format.js";
  import type { ProjectSummary } from "../../../project/storage/project-store.js";
  import { getApplication } from "../../application.svelte.js";

  const { manager, storage, importer, activity } = getApplication();

  const dateFormat = new Intl.DateTimeFormat(undefined, {
    dateStyle: "medium",
    timeStyle: "short",
  });

  const refreshList = () =>
    manager.refreshProjectList().catch((error) => activity.reportError(error));
  void refreshList();

  function describeProject({ documentCount, topicCount, savedAt }: ProjectSummary): string {
    const counts = [
      documentCount && pluralize(documentCount, "document"),
      topicCount && pluralize(topicCount, "topic"),
    ];
    return [...counts.filter(Boolean), dateFormat.format(savedAt)].join(" · ");
  }

  function deleteProject({ id, name }: ProjectSummary) {
    if (confirm(`Delete “${name}” from this browser?`))
      void activity.runTask("Deleting", () => manager.deleteStoredProject(id));
  }
</script>

<!-- Another tab may have changed the list. -->
<svelte:window onfocus={refreshList} />

{#if storage.storedProjects.length > 0}
  <section class="stack tight" aria-label="Kept in this browser">
    <h2>Kept in this browser</h2>
    <ul class="plain card stack tight">
      {#each storage.storedProjects as project (project.id)}
        <li class="row">
          <div class="grow">
            <button class="link" onclick={() => importer.openStoredProject(project.id)}>
              <bdi>{project.name}</bdi>
            </button>
            <p class="small muted">{describeProject(project)}</p>
          </div>
          <button
            class="compact"
            aria-label="Delete {project.name}"
            onclick={() => deleteProject(project)}
          >
            Delete
          </button>
        </li>
      {/each}
    </ul>
  </section>
{/if}
