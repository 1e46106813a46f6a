<script lang="ts">
  import { knownLanguages } from "polytopic";
  import FileButton from "../../../components/controls/FileButton.svelte";
  import { createQuery } from "../../../components/query.svelte.js";
  import { getLanguageName, splitList } from "../../../components/format.js";
  import { getApplication } from "../../application.svelte.js";
  import { getSession } from "../../session.svelte.js";
  import StopWords from "./StopWords.svelte";
  import { formatWordList, readWordList } from "./word-lists.js";

  const { activity } = getApplication();
  const session = getSession();
  const options = $derived(session.data.corpusOptions);
  const resolved = $derived(session.corpus?.settings);
  const supportedLanguages = createQuery(knownLanguages);
  const languages = $derived(
    (supportedLanguages.value ?? []).toSorted((a, b) =>
      getLanguageName(a).localeCompare(getLanguageName(b)),
    ),
  );

  type Control = { currentTarget: HTMLInputElement };

  const SWITCHES = [
    ["phrases", "Join phrases such as “health care”"],
    ["stem", "Count a word's forms as one"],
    ["fold", "Ignore letter case"],
    ["links", "Keep links and email addresses"],
  ] as const;
  const NUMBERS = [
    ["passageWords", "Words in a passage (0: never cut)", "1"],
    ["minDocuments", "Fewest documents for a word", "1"],
    ["maxDocumentShare", "Largest share of documents, 0 to 1", "any"],
    ["minLength", "Fewest letters", "1"],
    ["maxWords", "Largest vocabulary", "1"],
  ] as const;
  const LISTS = [
    ["extraStopWords", "Remove these words too", 'ltd, top-up, transf*, "new york"'],
    ["keepWords", "Always keep these words", "Words or emoji"],
    ["keepPhrases", "Always join these phrases", "With commas between"],
  ] as const;

  async function setList(name: (typeof LISTS)[number][0], text: string) {
    const words =
      name === "keepPhrases" ? splitList(text.replaceAll('"', "")) : await readWordList(text);
    session.updateCorpusOptions({ [name]: words });
  }

  async function addStopWordFiles(files: File[]) {
    const words = (await Promise.all(files.map(readWordList))).flat();
    const extraStopWords = [...new Set([...(options.extraStopWords ?? []), ...words])];
    session.updateCorpusOptions({ extraStopWords });
  }

  const readNumber = ({ currentTarget: input }: Control) =>
    input.value === "" ? undefined : input.valueAsNumber;
</script>

<div class="columns">
  <section class="card stack" aria-label="Words and passages">
    <h2>Words and passages</h2>
    <div class="stack tight">
      {#each SWITCHES as [name, label] (name)}
        <label class="check">
          <input
            type="checkbox"
            checked={options[name] ?? resolved?.[name]}
            onchange={({ currentTarget }) =>
              session.updateCorpusOptions({ [name]: currentTarget.checked })}
          />{label}
        </label>
      {/each}
    </div>
    <div class="grid">
      {#if session.corpusLanguages.length === 0}
        <label class="field">
          <span>Language</span>
          <select
            bind:value={
              () => options.language ?? "",
              (language) => session.updateCorpusOptions({ language: language || undefined })
            }
          >
            <option value="">Detect</option>
            {#each languages as language (language)}<option value={language}>
                {getLanguageName(language)}
              </option>{/each}
          </select>
        </label>
      {/if}
      <label class="field">
        <span>Numbers</span>
        <select
          bind:value={
            () => options.numbers ?? resolved?.numbers ?? "short",
            (numbers) => session.updateCorpusOptions({ numbers })
          }
        >
          <option value="short">Keep short ones</option>
          <option value="none">Remove all</option>
          <option value="all">Keep all</option>
        </select>
      </label>
      {#each NUMBERS as [name, label, step] (name)}
        <label class="field">
          <span>{label}</span>
          <input
            type="number"
            min="0"
            {step}
            placeholder={name === "minDocuments" ? "auto" : String(resolved?.[name] ?? "auto")}
            value={options[name]}
            onchange={(event) => session.updateCorpusOptions({ [name]: readNumber(event) })}
          />
        </label>
      {/each}
    </div>
  </section>

  <section class="card stack" aria-label="Word lists">
    <h2>Word lists</h2>
    <StopWords />
    {#each LISTS as [name, label, placeholder] (name)}
      <label class="field">
        <span>{label}</span>
        <textarea
          rows="2"
          dir="auto"
          spellcheck="false"
          {placeholder}
          value={formatWordList(options[name])}
          onchange={({ currentTarget }) =>
            activity.reportFailure(setList(name, currentTarget.value))}></textarea>
      </label>
      {#if name === "extraStopWords"}
        <div>
          <FileButton
            label="Add words from a file"
            onfiles={(files) => activity.reportFailure(addStopWordFiles(files))}
          />
        </div>
      {/if}
    {/each}
  </section>
</div>

<style>
  .grid {
    display: grid;
    grid-template-columns: repeat(auto-fill, minmax(15rem, 1fr));
    gap: 0.8rem 1.1rem;
  }

  .grid input[type="number"] {
    width: 100%;
  }
</style>
