<script lang="ts">
  import { formatCount, pluralize } from "../../components/format.js";

  interface Props {
    total: number;
    /** The number of the query's words that are not in the vocabulary. */
    unknownWords: number;
    /** For a search: how many of `total` contain a word of the query. */
    withQueryWords: number | undefined;
    isByMeaning: boolean;
    lacksEncoder: boolean;
    isFiltered: boolean;
  }
  const { total, unknownWords, withQueryWords, isByMeaning, lacksEncoder, isFiltered }: Props =
    $props();
</script>

<p class="muted" role="status">
  {#if lacksEncoder}The sentence encoder couldn't be loaded, so this search goes by words.{/if}
  {#if total === 0}
    Nothing was found{isFiltered ? " with these filters" : ""}.
  {:else if isByMeaning}
    {pluralize(total, "passage")}, the closest in meaning first.
    <!-- The count leaves out the words that the vocabulary lacks. -->
    {#if withQueryWords && unknownWords === 0}
      {pluralize(withQueryWords, "has", "have")} a word of your search.
    {/if}
  {:else if withQueryWords === undefined}
    {pluralize(total, "passage")}
  {:else}
    {pluralize(withQueryWords, "passage has", "passages have")} a word of your search.
    {#if total > withQueryWords}The list has {formatCount(total - withQueryWords)} more, ranked by their
      topics.{/if}
  {/if}
  {#if unknownWords > 0 && !isByMeaning}
    The model doesn't know {pluralize(unknownWords, "word")} of your search.
  {:else if withQueryWords !== undefined && total === 0 && !isByMeaning}
    Very common words aren't searched.
  {/if}
</p>
