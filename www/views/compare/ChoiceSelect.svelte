<script lang="ts">
  interface Props {
    label: string;
    value: string | undefined;
    options: string[];
    onchange: (value: string) => void;
  }
  const { label, value, options, onchange }: Props = $props();
</script>

<label class="field">
  <span>{label}</span>
  <select bind:value={() => value, (chosen) => chosen !== undefined && onchange(chosen)}>
    {#each options as option (option)}<option value={option}>{option}</option>{/each}
  </select>
</label>

<style>
  label {
    max-width: min(18rem, 100%);
  }
</style>
