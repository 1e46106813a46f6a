<script lang="ts">
  import { knownLanguages, stopWords } from "polytopic";
  import LanguageSelect from "../../../components/controls/LanguageSelect.svelte";
  import { getLanguageName } from "../../../components/format.js";
  import { createQuery } from "../../../components/query.svelte.js";
  import { getApplication } from "../../application.svelte.js";
  import { getSession } from "../../session.svelte.js";
  import { formatWordList, readWordList } from "./word-lists.js";

  const { activity } = getApplication();
  const session = getSession();
  const { project, data, view } = session;

  const languages = $derived(session.corpus?.summary.languages ?? []);
  const language = $derived(
    languages.find((other) => other === view.corpusLanguage) ?? languages[0],
  );

  const isEnabled = $derived(
    Boolean(data.corpusOptions.stopWords ?? session.corpus?.settings.stopWords ?? true),
  );
  const builtInList = createQuery(async () => {
    const requested = language;
    return requested && (await knownLanguages()).includes(requested) ? stopWords(requested) : [];
  });

  async function setStopList(code: string, text: string) {
    const words = await readWordList(text);
    project.edit({ stopLists: { ...data.stopLists, [code]: words } });
  }
</script>

<div class="row fields spread">
  <label class="check">
    <input
      type="checkbox"
      checked={isEnabled}
      onchange={({ currentTarget }) =>
        session.updateCorpusOptions({ stopWords: currentTarget.checked })}
    />Remove stop words
  </label>
  {#if isEnabled}<LanguageSelect
      bind:value={() => language, (other) => (view.corpusLanguage = other)}
      {languages}
    />{/if}
</div>
{#if isEnabled && language}
  <label class="field">
    <span>{getLanguageName(language)} stop words</span>
    <textarea
      rows="4"
      dir="auto"
      spellcheck="false"
      value={formatWordList(data.stopLists[language] ?? builtInList.value)}
      onchange={({ currentTarget }) =>
        activity.reportFailure(setStopList(language, currentTarget.value))}></textarea>
  </label>
{/if}
