<script lang="ts" generics="Value extends string">
  interface Props {
    label: string;
    value: Value;
    options: Partial<Record<Value, string>>;
  }
  let { label, value = $bindable(), options }: Props = $props();
  const name = $props.id();
</script>

<div role="radiogroup" aria-label={label}>
  {#each Object.entries(options) as [option, text] (option)}
    <label><input type="radio" {name} value={option} bind:group={value} />{text}</label>
  {/each}
</div>

<style>
  div {
    display: inline-flex;
    flex-wrap: wrap;
    width: fit-content;
    padding: 3px;
    border-radius: 9px;
    background: var(--sunken);
    box-shadow: inset 0 0 0 1px var(--line);
  }

  label {
    position: relative;
    padding: 0.28rem 0.8rem;
    border-radius: 6px;
    color: var(--muted);
    font-weight: 500;
  }

  input[type="radio"] {
    position: absolute;
    inset: 0;
    width: 100%;
    height: 100%;
    opacity: 0;
    cursor: pointer;
  }

  label:has(:checked) {
    background: var(--surface);
    color: var(--ink);
    box-shadow: 0 0 0 1px var(--line-strong);
  }

  label:has(:focus-visible) {
    outline: 2px solid var(--accent);
  }
</style>
