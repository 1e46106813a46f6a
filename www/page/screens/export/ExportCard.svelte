<script lang="ts">
  import type { Snippet } from "svelte";

  interface Props {
    title: string;
    description: string;
    content: keyof typeof CONTENT_LABELS;
    children: Snippet;
  }
  const { title, description, content, children }: Props = $props();

  const CONTENT_LABELS = {
    text: "Holds raw text",
    columns: "No texts, but your other columns",
    counts: "No raw text, but each document's words",
    vocabulary: "No raw text, but the vocabulary",
    "word lists": "No raw text, but your word lists",
    "top words": "No raw text",
  };
</script>

<section class="card" aria-label={title}>
  <div class="row spread">
    <h2>{title}</h2>
    <span
      class={[
        "badge",
        { warn: ["text", "columns", "counts"].includes(content), good: content === "top words" },
      ]}
    >
      {CONTENT_LABELS[content]}
    </span>
  </div>
  <p class="muted">{description}</p>
  <div class="row actions">{@render children()}</div>
</section>

<style>
  section {
    display: flex;
    flex-direction: column;
    gap: 0.5rem;
  }

  .actions {
    margin-top: auto;
    padding-top: 0.3rem;
  }
</style>
