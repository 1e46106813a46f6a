<script lang="ts">
  import type { Hit } from "polytopic";
  import { pluralize, truncateText } from "../../components/format.js";
  import { createQuery } from "../../components/query.svelte.js";
  import { describeCopies } from "../documents/quotation.js";
  import { getViewContext } from "../view-context.js";

  interface Props {
    word: string;
    language: string | undefined;
    /** The passages with the most of this topic are shown. */
    topicId: number | undefined;
  }
  const { word, language, topicId }: Props = $props();
  const context = getViewContext();

  const CONTEXT_CHARACTERS = 110;

  const contexts = createQuery(async () => {
    const { source } = context;
    const { documents } = source;
    if (!documents) return undefined;
    const options = { topic: topicId, language, passages: true, count: 5 };
    // A topic may show a stemmed word in another form than the vocabulary does.
    const [vocabularyToken] = await source.getTokenTopics(word, language);
    const getContextLine = async (hit: Hit) => {
      const { text, language: textLanguage } = documents.table.getPassage(hit, language);
      const tokens = await source.getTokenTopics(text, textLanguage ?? language);
      const { start = 0, end = 0 } =
        tokens.find((token) => [word, vocabularyToken?.word].includes(token.word)) ?? {};
      return {
        before:
          start > CONTEXT_CHARACTERS
            ? text.slice(start - CONTEXT_CHARACTERS, start).replace(/^(\S{0,15}\s)?/, "…")
            : text.slice(0, start),
        match: text.slice(start, end),
        after: truncateText(text.slice(end), CONTEXT_CHARACTERS),
        citation: documents.table.getCitation(hit.document),
        copies: hit.copies,
      };
    };
    const { hits, total } = await documents.findDocumentsWithWord(word, options);
    return { total, lines: await Promise.all(hits.map(getContextLine)) };
  });
</script>

{#if contexts.value}<p class="muted">
    It is in {pluralize(contexts.value.total, "different passage")}.
  </p>{/if}
<ul class="plain stack tight" aria-label="In context">
  {#each contexts.value?.lines ?? [] as { before, match, after, citation, copies }, index (index)}
    <li>
      <p class="text" dir="auto" lang={language}>{before}<mark>{match}</mark>{after}</p>
      <p class="small muted clip">
        <bdi>{citation}</bdi>{copies > 1 ? ` · ${describeCopies(copies)}` : ""}
      </p>
    </li>
  {/each}
</ul>

<style>
  li {
    padding-top: 0.55rem;
    border-top: 1px solid var(--line);
  }
</style>
