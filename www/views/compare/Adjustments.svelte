<!-- The choices that every estimate shares: controls, clusters and weights. -->
<script lang="ts">
  import type { Snippet } from "svelte";
  import ColumnTicks from "../variables/ColumnTicks.svelte";
  import type { Variable } from "../variables/variables.js";
  import { getViewContext } from "../view-context.js";
  import {
    findSourceColumn,
    getSampling,
    listClusterColumns,
    listWeightColumns,
  } from "./sampling.js";

  interface Props {
    variables: Variable[];
    /** The variable whose groups or values are compared. */
    compared: Variable | undefined;
    /** The variables that may be ticked as controls. */
    candidates: Variable[];
    controls: Variable[];
    /** Whether a typed formula takes the place of the ticks. */
    hasOwnFormula?: boolean;
    isOpen?: boolean;
    children?: Snippet;
  }
  let {
    variables,
    compared,
    candidates,
    controls,
    hasOwnFormula = false,
    isOpen = $bindable(false),
    children,
  }: Props = $props();
  const { state: view } = getViewContext();

  const { cluster, weights } = $derived(getSampling(variables, view));
  const sourceColumn = $derived(compared && findSourceColumn(variables, compared));
  const selects = $derived([
    {
      label: "Cluster by",
      key: "clusterColumn",
      chosen: cluster,
      options: listClusterColumns(variables),
    },
    {
      label: "Weights",
      key: "weightsColumn",
      chosen: weights,
      options: listWeightColumns(variables),
    },
  ] as const);
  const summary = $derived(
    [
      hasOwnFormula && "own formula",
      !hasOwnFormula &&
        controls.length > 0 &&
        `adjusted for ${controls.map(({ name }) => name).join(", ")}`,
      cluster && `clustered by ${cluster.name}`,
      weights && `weighted by ${weights.name}`,
    ]
      .filter(Boolean)
      .join("; "),
  );

  /** A control that is not a candidate here stays ticked for the other view. */
  function setControls(ticked: Variable[]) {
    const hidden = view.controlColumns?.filter(
      (name) => !candidates.some((other) => other.name === name),
    );
    view.controlColumns = [...(hidden ?? []), ...ticked.map(({ name }) => name)];
  }
</script>

{#if compared && sourceColumn && !cluster}
  <p class="note warn row spread">
    <span class="grow">
      Documents with the same <bdi>{sourceColumn.name}</bdi> share their
      <bdi>{compared.name}</bdi>, so they are not independent, and these intervals may be too
      narrow.
    </span>
    <button onclick={() => (view.clusterColumn = sourceColumn.name)}>
      Cluster by {sourceColumn.name}
    </button>
  </p>
{/if}
<details bind:open={isOpen}>
  <summary>
    Controls, clusters and weights{#if summary}<span class="muted">: {summary}</span>{/if}
  </summary>
  <div class="stack">
    <ColumnTicks
      label="Control for"
      variables={candidates}
      ticked={hasOwnFormula ? [] : controls}
      disabled={hasOwnFormula}
      onchange={setControls}
    />
    <div class="row fields">
      {#each selects as { label, key, chosen, options } (key)}
        {#if options.length > 0 || chosen}
          <label class="field">
            <span>{label}</span>
            <select bind:value={() => chosen?.name, (name) => (view[key] = name)}>
              <option value={undefined}>None</option>
              {#each new Set([...options, chosen ?? []].flat()) as { name } (name)}
                <option value={name}>{name}</option>
              {/each}
            </select>
          </label>
        {/if}
      {/each}
    </div>
    {@render children?.()}
  </div>
</details>

<style>
  summary span {
    font-weight: 400;
    overflow-wrap: anywhere;
  }
</style>
