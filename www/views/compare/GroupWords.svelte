<!-- How the two compared groups word one topic. A numeric column is split at its median. -->
<script lang="ts">
  import { formatPercent } from "../../components/format.js";
  import { createInputQuery } from "../../components/query.svelte.js";
  import { getViewContext, openTopicDocuments } from "../view-context.js";
  import type { Contrast } from "./contrast.js";
  import type { Regression } from "./regression.js";
  import { splitDocuments } from "./word-groups.js";

  interface Props {
    regression: Regression;
    contrast: Contrast;
    topicId: number;
  }
  const { regression, contrast, topicId }: Props = $props();
  const context = getViewContext();

  const WORD_COUNT = 8;
  /** Below this z-score, a word's lead is mostly noise. */
  const MIN_SCORE = 1.5;

  const split = $derived(splitDocuments(regression, contrast));
  const wording = createInputQuery(
    () => split && { ...split, topicId, documents: regression.documents },
    ({ documents, topicId, by, among }) =>
      documents.compareTopicWords(topicId, { by, among, words: WORD_COUNT }),
  );
  const groupColumn = $derived(contrast.variable?.name ?? "");
  const canRead = $derived(
    contrast.kind === "difference" && regression.documents.table.groupColumns.includes(groupColumn),
  );
</script>

{#if split && wording.value}
  <section class="stack tight" aria-label="Wording">
    <h2>How each group words it</h2>
    <div class="groups">
      {#each split.names as name (name)}
        {const words = $derived(
          wording.value
            .find(({ group }) => group === name)
            ?.words.filter(({ score }) => score >= MIN_SCORE) ?? [],
        )}
        <div>
          <div class="row spread">
            <h3><bdi>{groupColumn}: {name}</bdi></h3>
            {#if canRead}
              <button
                class="link small"
                aria-label="Read {name}"
                onclick={() =>
                  openTopicDocuments(context, topicId, { period: undefined, groupColumn, name })}
              >
                Read →
              </button>
            {/if}
          </div>
          <ul class="plain">
            {#each words as { word, share, otherShare }, index (index)}
              <li class="row spread">
                <bdi class="clip">{word}</bdi>
                <span class="number small muted">
                  {formatPercent(share, 2)} against {formatPercent(otherShare, 2)}
                </span>
              </li>
            {:else}
              <li class="muted">No word stands out.</li>
            {/each}
          </ul>
        </div>
      {/each}
    </div>
    <p class="small muted">
      A word's part of the topic in this group, against the other. This describes the texts: it is
      no test, and takes no controls, clusters or weights.
    </p>
  </section>
{:else if wording.error}
  <p class="note error">{wording.error}</p>
{/if}

<style>
  .groups {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(min(14rem, 100%), 1fr));
    gap: 0.8rem 2rem;
  }

  h3 {
    font-size: 0.93rem;
    overflow-wrap: anywhere;
  }

  li {
    flex-wrap: nowrap;
  }
</style>
