<script lang="ts">
  import LanguageSelect from "../components/controls/LanguageSelect.svelte";
  import { getSelectedLanguage, getViewContext } from "./view-context.js";

  const context = getViewContext();
</script>

<LanguageSelect
  bind:value={() => getSelectedLanguage(context), (language) => (context.state.language = language)}
  languages={context.source.languages}
/>
