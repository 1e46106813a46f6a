<script lang="ts">
  import { toggleItem } from "../../components/lists.js";
  import type { Variable } from "./variables.js";

  interface Props {
    label: string;
    variables: Variable[];
    ticked: Variable[];
    disabled?: boolean;
    onchange: (ticked: Variable[]) => void;
  }
  const { label, variables, ticked, disabled = false, onchange }: Props = $props();
</script>

{#if variables.length > 0}
  <fieldset class="field" aria-label={label} {disabled}>
    <span>{label}</span>
    <div class="row scroll" style:--height="9rem">
      {#each variables as variable (variable.name)}
        <label class="check">
          <input
            type="checkbox"
            checked={ticked.includes(variable)}
            onchange={() => onchange(toggleItem(ticked, variable))}
          />
          <bdi>{variable.name}</bdi>
        </label>
      {/each}
    </div>
  </fieldset>
{/if}

<style>
  /* Leaves room for the focus outline, which scrolling would clip. */
  div {
    margin: -4px;
    padding: 4px;
  }
</style>
