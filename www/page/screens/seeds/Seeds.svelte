<script lang="ts">
  import { auditSeeds, sampleFile } from "polytopic";
  import FileButton from "../../../components/controls/FileButton.svelte";
  import Heading from "../../../components/controls/Heading.svelte";
  import { pluralize } from "../../../components/format.js";
  import { createIncrementalCount } from "../../../components/incremental-count.svelte.js";
  import { createQuery } from "../../../components/query.svelte.js";
  import {
    createCategory,
    hasPatterns,
    toSeedWords,
    type Category,
  } from "../../../project/seed-categories.js";
  import { getApplication } from "../../application.svelte.js";
  import { getLink } from "../../router.svelte.js";
  import { getSession } from "../../session.svelte.js";
  import CorpusLanguageSelect from "../CorpusLanguageSelect.svelte";
  import CategoryCard from "./CategoryCard.svelte";

  const { importer, activity } = getApplication();
  const session = getSession();
  const { project, data } = session;
  const { corpus, corpusLanguages: languages, removedCategories } = $derived(session);

  const audits = createQuery(async () => {
    const categories = data.categories.filter(hasPatterns);
    const results =
      corpus && categories.length > 0
        ? await auditSeeds(corpus, toSeedWords(categories, languages))
        : [];
    return new Map(categories.map(({ key }, index) => [key, results[index]]));
  });
  const cardCount = createIncrementalCount(() => data.categories.length, 3);

  function appendCategories(added: Category[]) {
    const isNew = (category: Category) => data.categories.every(({ key }) => key !== category.key);
    project.edit({ categories: [...data.categories, ...added.filter(isNew)] });
  }

  function updateCategory(key: string, change: Partial<Category>) {
    project.edit({
      categories: data.categories.map((category) =>
        category.key === key ? { ...category, ...change } : category,
      ),
    });
  }

  function removeCategories(removed: Category[]) {
    session.removedCategories = [...removedCategories, ...removed.filter(hasPatterns)];
    project.edit({ categories: data.categories.filter((category) => !removed.includes(category)) });
  }

  function restoreCategories() {
    appendCategories(removedCategories);
    session.removedCategories = [];
  }

  async function addSampleDictionary() {
    const file = await activity.runTask("Loading the sample", () => sampleFile("policy-areas"));
    if (file) await importer.addDictionaries(session, [file]);
  }
</script>

<Heading
  title="Seeds"
  lead="Optional. Give a few words for each theme that you expect, and the model adds the words that go with them."
>
  {#if data.categories.length > 0}<a class="button primary" href={getLink("train")}>
      Next: Train →
    </a>{/if}
</Heading>

<div class="card row fields">
  <button onclick={() => appendCategories([createCategory({ words: {} })])}>Type a category</button>
  <FileButton
    label="Open a dictionary"
    onfiles={(files) => importer.addDictionaries(session, files)}
  />
  <CorpusLanguageSelect label="The dictionary's language" />
  <p class="grow small muted">
    A LIWC .dic file, or a text file with a line of words for each category. You can drop it here.
  </p>
  {#if data.categories.length > 0}
    <button onclick={() => removeCategories(data.categories)}>Remove all</button>
  {:else}
    <button onclick={addSampleDictionary}>Try a sample dictionary</button>
  {/if}
</div>

{#if removedCategories.length > 0}
  <div class="note row" role="status">
    <p class="grow">Removed {pluralize(removedCategories.length, "category", "categories")}.</p>
    <button class="compact" onclick={restoreCategories}>Undo</button>
  </div>
{/if}

{#each data.categories.slice(0, cardCount.value) as category, index (category.key)}
  <CategoryCard
    {category}
    {index}
    {languages}
    audit={audits.value?.get(category.key)}
    onchange={(change) => updateCategory(category.key, change)}
    onremove={() => removeCategories([category])}
  />
{/each}
