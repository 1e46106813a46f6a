<!-- Files may be dropped anywhere. Otherwise the browser would open them in place of the page. -->
<script lang="ts">
  import { readDroppedFiles } from "../../components/files.js";
  import { getApplication } from "../application.svelte.js";

  const application = getApplication();
  const { router, importer, activity } = application;

  let dragging = $state(false);

  const target = $derived.by((): { hint: string; importFiles(files: File[]): Promise<void> } => {
    const { session } = application;
    if (session?.table && router.screen === "seeds")
      return {
        hint: "Drop a dictionary",
        importFiles: (files) => importer.addDictionaries(session, files),
      };
    if (session?.table && router.screen === "data")
      return {
        hint: "Drop to add documents",
        importFiles: (files) => importer.addDocuments(session, files),
      };
    if (session?.source?.documents && router.screen === "codes")
      return {
        hint: "Drop a new batch to code",
        importFiles: (files) => importer.addBatch(session, files),
      };
    return { hint: "Drop to open", importFiles: (files) => importer.openFiles(files) };
  });

  function ondragover(event: DragEvent) {
    dragging = event.dataTransfer?.types.includes("Files") ?? false;
    if (dragging) event.preventDefault();
  }

  function ondrop(event: DragEvent) {
    dragging = false;
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    void activity.reportFailure(readDroppedFiles(event.dataTransfer).then(target.importFiles));
  }
</script>

<svelte:window
  {ondragover}
  {ondrop}
  ondragleave={(event) => (dragging &&= event.relatedTarget !== null)}
/>

{#if dragging}<div>{target.hint}</div>{/if}

<style>
  div {
    position: fixed;
    inset: 0.8rem;
    z-index: 4;
    display: grid;
    place-items: center;
    border: 2px dashed var(--accent);
    border-radius: 16px;
    background: color-mix(in srgb, var(--accent-wash) 92%, transparent);
    font-size: 1.5rem;
    font-weight: 600;
    pointer-events: none;
  }
</style>
