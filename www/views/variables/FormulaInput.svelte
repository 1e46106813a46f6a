<script lang="ts">
  interface Props {
    label: string;
    value: string;
    /** The id of the element that shows the formula's error, while there is one. */
    errorId?: string | undefined;
    /** Called on Enter, and when the field loses the focus. */
    onchange: (formula: string) => void;
  }
  const { label, value, errorId, onchange }: Props = $props();
</script>

<label class="field grow">
  <span>{label}</span>
  <input
    type="text"
    spellcheck="false"
    autocapitalize="off"
    autocomplete="off"
    title="As in R: a + b, a * b for an interaction, s(x) for a curve, factor(x) for groups"
    aria-invalid={errorId !== undefined}
    aria-describedby={errorId}
    {value}
    onchange={({ currentTarget }) => onchange(currentTarget.value.trim())}
  />
</label>

<style>
  input {
    font-family: ui-monospace, monospace;
  }
</style>
