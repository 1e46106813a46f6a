<script lang="ts">
  import Dialog from "../../../components/controls/Dialog.svelte";
  import { formatPercent, pluralize } from "../../../components/format.js";
  import type { DictionaryCategory, ReviewedWord } from "../../../project/expanded-dictionary.js";
  import WordContexts from "../../../views/topics/WordContexts.svelte";
  import { getViewContext, openTopicDocuments } from "../../../views/view-context.js";

  interface Props {
    category: DictionaryCategory;
    /** Undefined until words were looked for. */
    starts: number | undefined;
    isTicked: boolean;
    ontick: (() => void) | undefined;
    ondecide: (words: ReviewedWord[], isAccepted: boolean | undefined) => void;
    onseparate: () => void;
  }
  const { category, starts, isTicked, ontick, ondecide, onseparate }: Props = $props();
  const context = getViewContext();

  const STATUS_TEXTS = {
    unsupported:
      "Unsupported: these texts say too little about it, so it has no topic and gains no words.",
    untrained: "It was not part of this training. Train again to find words for it.",
  };
  const DECISIONS = [
    { name: "Accept", value: true },
    { name: "Reject", value: false },
  ];

  let inspected = $state.raw<ReviewedWord>();
  const { name, members, patterns, words } = $derived(category);
  const undecided = $derived(words.filter(({ isAccepted }) => isAccepted === undefined));
  const findTopicId = (word: ReviewedWord) =>
    members.find((member) => member.words.some((other) => other.word === word.word))?.topicId;
</script>

<section class="card stack tight" aria-label={name}>
  <div class="row">
    <h2 class="grow"><bdi>{name}</bdi></h2>
    {#if members.length > 1}<button class="compact" onclick={onseparate}>Separate</button>{/if}
    {#if ontick}
      <label class="check small muted">
        <input type="checkbox" aria-label="Join {name}" checked={isTicked} onchange={ontick} />Join
      </label>
    {/if}
  </div>
  <p class="small muted clamp" style:--lines="2" dir="auto">
    {pluralize(patterns.length, "pattern")} of yours: {patterns.slice(0, 40).join(", ")}
  </p>
  {#each members as { key, label, status, topicId } (key)}
    {#if status !== "supported"}
      <p class="note warn small">
        {#if members.length > 1}<bdi>{label}</bdi>:{/if}
        {STATUS_TEXTS[status]}
      </p>
    {:else if topicId !== undefined}
      <button class="link small" onclick={() => openTopicDocuments(context, topicId)}>
        Read {members.length > 1 ? `${label}, ` : ""}topic {topicId + 1} →
      </button>
    {/if}
  {/each}

  {#if words.length > 0}
    <table>
      <thead>
        <tr>
          <th>Word</th>
          <th
            class="number"
            title="How closely it goes with your words, and with this category alone"
          >
            Particular
          </th>
          <th class="number" title="How many random starts learned it">Starts</th>
          <th class="number">
            <button
              class="link"
              disabled={undecided.length === 0}
              onclick={() => ondecide(undecided, true)}
            >
              Accept the rest
            </button>
          </th>
        </tr>
      </thead>
      <tbody>
        {#each words as word (`${word.language} ${word.word}`)}
          {const { score, stability, isAccepted, forms } = $derived(word)}
          <tr class={{ rejected: isAccepted === false }}>
            <th scope="row">
              <button class="link" title="See it in context" onclick={() => (inspected = word)}>
                <bdi>{word.word}</bdi>
              </button>
              {#if forms.length > 1}<span class="small muted" dir="auto">
                  {forms.filter((form) => form !== word.word).join(", ")}
                </span>{/if}
            </th>
            {#if score === undefined || stability === undefined || starts === undefined}
              <td class="number muted" colspan="2">Accepted earlier</td>
            {:else}
              <td class="number">{formatPercent(score, 0)}</td>
              <td class="number">{Math.round(stability * starts)} of {starts}</td>
            {/if}
            <td class="number">
              {#each DECISIONS as { name, value } (name)}
                <button
                  class={["compact", { primary: isAccepted === value }]}
                  aria-label="{name} {word.word}"
                  aria-pressed={isAccepted === value}
                  onclick={() => ondecide([word], isAccepted === value ? undefined : value)}
                >
                  {name}
                </button>
              {/each}
            </td>
          </tr>
        {/each}
      </tbody>
    </table>
  {/if}
</section>

{#if inspected}
  <Dialog title="“{inspected.word}”" wide onclose={() => (inspected = undefined)}>
    <WordContexts
      word={inspected.word}
      language={inspected.language}
      topicId={findTopicId(inspected)}
    />
  </Dialog>
{/if}

<style>
  h2 {
    flex-basis: 8rem;
    overflow-wrap: anywhere;
  }

  section > .link {
    justify-self: start;
  }

  th,
  td {
    padding: 0.25rem 0.4rem;
    vertical-align: middle;
  }

  thead th {
    position: static;
  }

  tbody th {
    font-weight: inherit;
    overflow-wrap: anywhere;
  }

  td button + button {
    margin-inline-start: 0.3rem;
  }

  .rejected bdi {
    color: var(--muted);
    text-decoration: line-through;
  }

  @media (width < 30rem) {
    td:last-child {
      white-space: normal;
    }
  }
</style>
