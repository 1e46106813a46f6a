<script lang="ts">
  import type { JunkReason, TopicDescription, TopicWord } from "polytopic";
  import Sparkline from "../../components/charts/Sparkline.svelte";
  import { selectExcerpt } from "../../components/excerpt.js";
  import { formatPercent, getLanguageName, pluralize } from "../../components/format.js";
  import { findTopic, getViewContext, openTopicDocuments } from "../view-context.js";
  import type { CardDetails } from "./card-details.svelte.js";
  import LabelInput from "./LabelInput.svelte";
  import Words from "./Words.svelte";

  interface Props {
    topic: TopicDescription & { key: string };
    language: string | undefined;
    details: CardDetails;
    /** Otherwise it is among the figures behind the verdict. */
    showsStability: boolean;
    isSelected: boolean;
    onselect: () => void;
    onword: (word: TopicWord) => void;
  }
  const { topic, language, details, showsStability, isSelected, onselect, onword }: Props =
    $props();
  const context = getViewContext();
  const { source, editor } = $derived(context);

  const JUNK_REASONS: Record<JunkReason, string> = {
    tiny: "It is nearly empty.",
    incoherent: "Its words are loosely related.",
    background: "It has the words that are common everywhere.",
    "few-documents": "It comes from very few documents.",
  };
  const VERDICTS = {
    clear: { text: "Clear", style: "good", advice: "Most of its documents have no other topic." },
    mixed: {
      text: "Mixed",
      style: "",
      advice: "Many of its documents are unclear, or have another topic too.",
    },
    "likely junk": { text: "Likely junk", style: "warn", advice: "Read it before you decide." },
  };

  const WORDS_PER_LANGUAGE = 5;

  const { id, key } = $derived(topic);
  const seeds = $derived(
    topic.seeds
      .filter((seed) => language === undefined || seed.language === language)
      .toSorted((a, b) => b.probability - a.probability),
  );
  /** With a small vocabulary, the list would be padded with other topics' words. */
  const ownWords = $derived(
    topic.words.filter((word) => word.probability > word.overallProbability / 10),
  );
  const diagnostics = $derived(details.getDiagnostics(key));
  const example = $derived(details.getExample(key));
  const timeline = $derived(details.getTimeline(key));
  const excerpt = $derived(
    example && selectExcerpt(example.text, findTopic(source, id)?.topWords ?? []),
  );
  const documentCount = $derived(details.getDocumentCount(key));
  const theme = $derived(source.getTheme(id));
  let showsFigures = $state(false);
</script>

<article class={["card", { selected: isSelected }]} aria-label="Topic {topic.number}">
  <div>
    <div class="top">
      <LabelInput {id} topicKey={key} suggestion={details.getSuggestedLabel(key)} />
    </div>
    <p class="row size">
      {#if !source.documents}
        {formatPercent(topic.share)} of the words
      {:else if documentCount !== undefined && source.documents.table.hasLongDocuments}
        <span class="clip">
          {formatPercent(topic.share)} of the text · major in {pluralize(documentCount, "document")}
        </span>
      {:else if documentCount !== undefined}
        {pluralize(documentCount, "document")}
      {/if}
      {#if theme}<bdi class="badge clip" title="Its theme">{theme}</bdi>{/if}
    </p>
  </div>

  {#if seeds.length > 0}
    <Words
      heading="Your seed words"
      words={seeds.slice(0, 8)}
      omittedCount={seeds.length - 8}
      {onword}
    />
  {/if}
  {#if language === undefined && source.languages.length > 0}
    <div class="languages">
      {#each source.languages as code (code)}
        {const words = $derived(ownWords.filter((word) => word.language === code))}
        {#if words.length > 0}
          <Words
            heading={getLanguageName(code)}
            words={words.slice(0, WORDS_PER_LANGUAGE)}
            {onword}
          />
        {/if}
      {/each}
    </div>
  {:else}
    <Words
      heading={seeds.length > 0 ? "Added by the model" : undefined}
      words={ownWords}
      {onword}
    />
  {/if}

  {#if source.documents}
    <figure>
      <blockquote class="text clamp" dir="auto" lang={language}>{excerpt}</blockquote>
      <figcaption class="small muted clip"><bdi>{example?.citation}</bdi></figcaption>
    </figure>
  {/if}

  <div class="stack tight">
    {#if timeline}
      <a href={context.getLink("trends", id)} title="{timeline.from} to {timeline.to}">
        <Sparkline values={timeline.values} label="Trend of topic {topic.number}" />
      </a>
    {/if}
    <div class="row small muted">
      {#if diagnostics}
        <button
          class={["badge", VERDICTS[diagnostics.verdict].style]}
          title="Show the figures behind this"
          aria-expanded={showsFigures}
          onclick={() => (showsFigures = !showsFigures)}
        >
          {VERDICTS[diagnostics.verdict].text}
        </button>
      {/if}
      {#if topic.stability !== undefined && (showsStability || showsFigures || !source.documents)}
        <span title="How alike it came out from other random starts">
          Stability {formatPercent(topic.stability, 0)}
        </span>
      {/if}
      {#if source.documents}
        <span class="row actions">
          {#if editor}<label class="check" title="To split, merge or group topics">
              <input
                type="checkbox"
                aria-label="Select topic {topic.number}"
                checked={isSelected}
                onchange={onselect}
              />Select
            </label>{/if}
          <button
            class="link"
            aria-label="Read topic {topic.number}"
            onclick={() => openTopicDocuments(context, id)}
          >
            Read →
          </button>
        </span>
      {/if}
    </div>
    {#if diagnostics && showsFigures}
      <p class="small muted">
        {diagnostics.junkReasons.map((reason) => JUNK_REASONS[reason]).join(" ")}
        {VERDICTS[diagnostics.verdict].advice}
        It has {formatPercent(topic.share)} of all words. Coherence {diagnostics.npmi.toFixed(2)}
        (NPMI, from −1 to 1).
      </p>
    {/if}
  </div>
</article>

<style>
  article {
    display: flex;
    flex-direction: column;
    gap: 0.7rem;
    padding: 0.9rem 1.1rem 0.7rem;
    content-visibility: auto;
    contain-intrinsic-size: auto 19rem;
  }

  .selected {
    border-color: var(--accent);
  }

  .top {
    display: flex;
    align-items: center;
    gap: 0.5rem;
  }

  .languages {
    display: grid;
    gap: 0.45rem;
    font-size: 0.9rem;
  }

  .languages > :global(*) {
    display: grid;
    grid-template-columns: 4.6rem minmax(0, 1fr);
    align-items: baseline;
  }

  .size {
    flex-wrap: nowrap;
    min-height: 1.5rem;
    padding-inline-start: 2.65rem;
    color: var(--muted);
    font-weight: 500;
    white-space: nowrap;
  }

  button.badge {
    min-height: 1.5rem;
    border: 0;
  }

  figure {
    min-height: 5.6rem;
    margin-top: auto;
    padding-inline-start: 0.7rem;
    border-inline-start: 2px solid var(--line);
  }

  blockquote {
    font-size: 0.93rem;
    line-height: 1.45;
  }

  figcaption {
    margin-top: 0.15rem;
  }

  .actions {
    margin-inline-start: auto;
  }
</style>
