<script lang="ts">
  import { pluralize } from "../../../components/format.js";
  import { createQuery } from "../../../components/query.svelte.js";
  import type { DocumentSource } from "../../../views/analysis-source.js";
  import { getViewContext } from "../../../views/view-context.js";
  import { getApplication } from "../../application.svelte.js";
  import { getLink } from "../../router.svelte.js";
  import { getSession } from "../../session.svelte.js";

  const { documents }: { documents: DocumentSource } = $props();
  const { activity } = getApplication();
  const { project } = getSession();
  const context = getViewContext();
  const { source } = $derived(context);

  const unnamed = $derived(source.topics.filter(({ id }) => !source.getLabel(id)));
  const suggestions = createQuery(async () => {
    const { topics } = source;
    const labels = unnamed.length > 0 ? await documents.suggestLabels() : [];
    return Object.fromEntries(topics.map(({ key }, index) => [key, labels[index]]));
  });
  const suggested = $derived(unnamed.filter(({ key }) => suggestions.value?.[key]));

  function acceptSuggestions() {
    const labels = suggested.map(({ key }) => ({ key, label: suggestions.value?.[key] ?? "" }));
    for (const { key, label } of labels) project.setLabel(key, label);
    activity.showNotice(`Named ${pluralize(labels.length, "topic")}.`, () => {
      for (const { key } of labels) project.setLabel(key, "");
    });
  }
</script>

{#if unnamed.length > 0}
  <p class="row small muted">
    <span>
      {pluralize(
        unnamed.length,
        "topic has no name, and goes by its",
        "topics have no name, and go by their",
      )}
      top words. <a href={getLink("topics")}>Name them on the cards</a>
    </span>
    {#if suggested.length > 0}
      <button class="compact" onclick={acceptSuggestions}>Accept the suggested names</button>
    {/if}
  </p>
{/if}
