<script lang="ts">
  import { getLanguageName } from "../format.js";

  interface Props {
    value: string | undefined;
    languages: string[];
    label?: string;
  }
  let { value = $bindable(), languages, label = "Language" }: Props = $props();
</script>

{#if languages.length > 1}
  <label class="field">
    <span>{label}</span>
    <select bind:value>
      {#each languages as language (language)}
        <option value={language}>{getLanguageName(language)}</option>
      {/each}
    </select>
  </label>
{/if}
