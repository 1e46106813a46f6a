<script lang="ts">
  import LanguageSelect from "../../components/controls/LanguageSelect.svelte";
  import { getSession } from "../session.svelte.js";

  const { label }: { label?: string } = $props();
  const session = getSession();
</script>

<LanguageSelect
  {label}
  bind:value={() => session.corpusLanguage, (language) => (session.view.corpusLanguage = language)}
  languages={session.corpusLanguages}
/>
