<script lang="ts">
  import type { SeedAudit, SeedMatch } from "polytopic";
  import {
    formatCount,
    getLanguageName,
    pluralize,
    splitList,
    truncateText,
  } from "../../../components/format.js";
  import { toggleItem } from "../../../components/lists.js";
  import {
    getCategoryLabel,
    getExcludedMatches,
    getPatterns,
    replaceWordList,
    type Category,
  } from "../../../project/seed-categories.js";
  import { formatOtherForms } from "../data/word-groups.js";

  interface Props {
    category: Category;
    index: number;
    /** Empty unless the corpus is aligned. */
    languages: string[];
    audit: SeedAudit | undefined;
    onchange: (change: Partial<Category>) => void;
    onremove: () => void;
  }
  const { category, index, languages, audit, onchange, onremove }: Props = $props();

  const FLAGS = {
    empty: ["No match", "None of its words is in these texts, so it trains as a free topic"],
    "one-word": ["Rests on one word", "One word gives most of its matches"],
  };
  const INITIAL_PATTERN_COUNT = 40;

  let visibleCount = $state(INITIAL_PATTERN_COUNT);
  const name = $derived(getCategoryLabel(category, index));
  const countTokens = ({ matches }: SeedAudit["patterns"][number]) =>
    matches.reduce((sum, match) => sum + match.count, 0);
  const matched = $derived(
    (audit?.patterns ?? [])
      .filter(({ matches }) => matches.length > 0)
      .sort((a, b) => countTokens(b) - countTokens(a)),
  );
  const unmatched = $derived(
    (audit?.patterns ?? [])
      .filter(({ matches, repeats }) => matches.length + repeats.length === 0)
      .map(({ pattern }) => pattern),
  );

  function setPatterns(language: string | undefined, text: string) {
    onchange({ patterns: replaceWordList(category.patterns, language, splitList(text)) });
  }

  const isUnticked = ({ word, language }: SeedMatch) =>
    getExcludedMatches(category, language).includes(word);

  /** Excluding a word also excludes the phrases that contain it. */
  function isExcludedWithPart({ word, language, excluded }: SeedMatch): boolean {
    return (
      excluded &&
      getExcludedMatches(category, language).some((part) => part !== word && word.includes(part))
    );
  }

  function toggleMatch({ word, language }: SeedMatch) {
    const words = toggleItem(getExcludedMatches(category, language), word);
    onchange({ excludedMatches: replaceWordList(category.excludedMatches, language, words) });
  }
</script>

<section class="card" aria-label={name}>
  <div class="stack tight">
    <label class="field">
      <span>Category</span>
      <input
        type="text"
        dir="auto"
        autocomplete="off"
        spellcheck="false"
        placeholder={name}
        value={category.label}
        onchange={(event) => onchange({ label: event.currentTarget.value })}
      />
    </label>
    {#each languages.length > 0 ? languages : [undefined] as language (language)}
      <label class="field">
        <span>
          {language ? `${getLanguageName(language)} words` : "Words"}, with commas between
        </span>
        <textarea
          rows={language ? 2 : 3}
          dir="auto"
          spellcheck="false"
          placeholder="tax*, budget, public debt"
          value={getPatterns(category, language, languages).join(", ")}
          onchange={(event) => setPatterns(language, event.currentTarget.value)}></textarea>
      </label>
    {/each}
    <div>
      <button class="compact" aria-label="Remove {name}" onclick={onremove}> Remove </button>
    </div>
  </div>

  <div class="stack tight">
    {#if audit}
      <div class="row">
        <strong>{pluralize(audit.tokens, "match", "matches")} in your texts</strong>
        {#each audit.flags.filter((flag) => flag !== "overlapping") as flag (flag)}
          <span class="badge warn" title={FLAGS[flag][1]}>{FLAGS[flag][0]}</span>
        {/each}
      </div>
      {#each audit.overlaps as { category: otherIndex, label, words } (otherIndex)}
        <p class="small">
          <span class="badge warn">Also in <bdi>{label}</bdi></span>
          <bdi>{truncateText(words.join(", "), 200)}</bdi>
        </p>
      {/each}
      <div class="patterns">
        {#each matched.slice(0, visibleCount) as { pattern, matches }, index (index)}
          {const showsPattern = $derived(matches.some(({ word }) => word !== pattern))}
          <div class={["pattern", { expanded: showsPattern }]} role="group" aria-label={pattern}>
            {#if showsPattern}<bdi class="muted">{pattern} →</bdi>{/if}
            {#each matches as match, index (index)}
              <label class="check">
                <input
                  type="checkbox"
                  checked={!isUnticked(match) && !isExcludedWithPart(match)}
                  disabled={isExcludedWithPart(match)}
                  onchange={() => toggleMatch(match)}
                />
                <span>
                  <bdi>{match.word}</bdi>
                  {#if match.forms.length > 1}
                    <bdi class="small muted">({formatOtherForms(match.forms)})</bdi>
                  {/if}
                  <span class="small muted">
                    {formatCount(match.count)}{match.language
                      ? ` in ${getLanguageName(match.language)}`
                      : ""}
                  </span>
                </span>
              </label>
            {/each}
          </div>
        {/each}
      </div>
      {#if matched.length > visibleCount}
        <div>
          <button class="compact" onclick={() => (visibleCount += INITIAL_PATTERN_COUNT * 3)}>
            Show more ({formatCount(matched.length - visibleCount)} left)
          </button>
        </div>
      {/if}
      {#if unmatched.length > 0}
        <p class="small muted" dir="auto">
          Not in the vocabulary: {truncateText(unmatched.join(", "), 300)}
        </p>
      {/if}
    {:else}
      <p class="muted">The words that match will be listed here. A final * matches any ending.</p>
    {/if}
  </div>
</section>

<style>
  section {
    display: flex;
    flex-wrap: wrap;
    gap: 1rem 2rem;
  }

  section > :first-child {
    flex: 1 1 16rem;
  }

  section > :last-child {
    flex: 3 1 24rem;
  }

  .patterns,
  .pattern {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: 0.3rem 0.9rem;
  }

  .expanded {
    row-gap: 0;
    padding: 0.1rem 0.6rem;
    border-radius: 7px;
    background: var(--sunken);
  }

  .check {
    gap: 0.35rem;
  }

  .check:not(:has(:checked)) bdi {
    color: var(--muted);
    text-decoration: line-through;
  }
</style>
