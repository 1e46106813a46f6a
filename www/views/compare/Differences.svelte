<script lang="ts">
  import { createInputQuery } from "../../components/query.svelte.js";
  import type { DocumentSource } from "../analysis-source.js";
  import { canBeCodes, formatControl, formatTerm, isFactor } from "../variables/formula.js";
  import FormulaInput from "../variables/FormulaInput.svelte";
  import { findVariable, type Variable } from "../variables/variables.js";
  import { getViewContext } from "../view-context.js";
  import Adjustments from "./Adjustments.svelte";
  import ChoiceSelect from "./ChoiceSelect.svelte";
  import { describeContrast } from "./contrast.js";
  import EffectResults from "./EffectResults.svelte";
  import Pending from "./Pending.svelte";
  import { findFactor, planRegression, type Factor } from "./regression.js";
  import { chooseDefaultColumn, getControls, getSampling, listComparable } from "./sampling.js";

  interface Props {
    documents: DocumentSource;
    emptyRows: ReadonlySet<number>;
  }
  const { documents, emptyRows }: Props = $props();
  const { state: view } = getViewContext();
  const errorId = $props.id();

  const { variables } = $derived(documents.table);
  const comparable = $derived(listComparable(variables));
  const column = $derived(
    findVariable(comparable, view.compareColumn) ?? chooseDefaultColumn(comparable),
  );
  const candidates = $derived(comparable.filter((variable) => variable !== column));
  const controls = $derived(getControls(candidates, view));
  const tickedFormula = $derived(
    [
      formatTerm(column, view.factorChoices),
      ...controls.map((control) => formatControl(control, view.factorChoices)),
    ].join(" + "),
  );
  const hasOwnFormula = $derived(view.ownFormula !== undefined);
  const formula = $derived(view.ownFormula ?? tickedFormula);
  const { cluster, weights } = $derived(getSampling(variables, view));
  const references = $derived(view.referenceLevels);
  const regression = $derived(
    planRegression({ documents, emptyRows, formula, cluster, weights, references }),
  );
  const effects = createInputQuery(
    () => regression,
    ({ documents, options }) => documents.estimateEffects(options),
  );

  const factor = $derived(hasOwnFormula ? undefined : findFactor(regression, column.name));
  const level = $derived.by(() => {
    const others = factor?.levelsBySize.filter((other) => other !== factor.reference) ?? [];
    return others.find((other) => other === view.comparedLevel) ?? others[0];
  });
  /** A spline's coefficients mean nothing one by one. */
  const terms = $derived(
    (effects.value?.terms ?? []).filter(
      ({ parts }) => parts.length > 0 && parts.every(({ knot }) => knot === undefined),
    ),
  );
  const term = $derived(
    terms.find(({ name }) => hasOwnFormula && name === view.comparedTerm) ??
      terms.find(({ parts: [part] }) => part?.variable === column.name && part.level === level) ??
      terms[0],
  );
  const contrast = $derived(
    term && effects.value && describeContrast(term, effects.value.terms, regression),
  );

  // The controls that caused an error must be in view.
  let isOpen = $state(false);
  $effect(() => {
    if (effects.error) isOpen = true;
  });

  function selectColumn(name: string) {
    Object.assign(view, {
      compareLayout: "differences",
      compareColumn: name,
      comparedLevel: undefined,
    });
    if (documents.table.groupColumns.includes(name) && isFactor(column, view.factorChoices))
      view.trendGroupColumn = name;
  }

  function setReference({ variable }: Factor, reference: string) {
    view.referenceLevels = { ...view.referenceLevels, [variable.name]: reference };
  }

  /** Choosing the other side's level swaps the two. */
  function selectLevels(chosen: Factor, newLevel: string | undefined, newReference: string) {
    const [oldLevel, oldReference] = [level, chosen.reference];
    const isSwap = newLevel === newReference;
    view.comparedLevel = isSwap ? oldReference : newLevel;
    setReference(chosen, (isSwap ? oldLevel : newReference) as string);
  }

  function setIsFactor({ name }: Variable, value: boolean) {
    view.factorChoices = { ...view.factorChoices, [name]: value };
  }
</script>

{#snippet factorSwitch(variable: Variable, label: string)}
  <label class="check switch">
    <input
      type="checkbox"
      bind:checked={
        () => isFactor(variable, view.factorChoices), (value) => setIsFactor(variable, value)
      }
    />{label}
  </label>
{/snippet}

<div class="card stack">
  <div class="row fields">
    {#if hasOwnFormula}
      <ChoiceSelect
        label="Term"
        value={term?.name}
        options={terms.map(({ name }) => name)}
        onchange={(name) => (view.comparedTerm = name)}
      />
    {:else}
      <ChoiceSelect
        label="Compare by"
        value={column.name}
        options={comparable.map(({ name }) => name)}
        onchange={selectColumn}
      />
      {#if factor && factor.levels.length > 2}
        <ChoiceSelect
          label="Group"
          value={level}
          options={factor.levels}
          onchange={(value) => selectLevels(factor, value, factor.reference)}
        />
      {/if}
      {#if factor}
        <ChoiceSelect
          label="Against"
          value={factor.reference}
          options={factor.levels}
          onchange={(value) => selectLevels(factor, level, value)}
        />
      {/if}
      {#if canBeCodes(column)}{@render factorSwitch(column, "Its numbers stand for groups")}{/if}
    {/if}
  </div>
  <Adjustments
    {variables}
    compared={hasOwnFormula ? (contrast?.variable ?? regression.predictors[0]?.variable) : column}
    {candidates}
    {controls}
    {hasOwnFormula}
    bind:isOpen
  >
    <div class="row fields">
      <FormulaInput
        label="Formula"
        value={formula}
        errorId={effects.error && errorId}
        onchange={(text) => (view.ownFormula = text && text !== tickedFormula ? text : undefined)}
      />
      {#if hasOwnFormula}
        {#each regression.factors as other (other.variable.name)}
          <ChoiceSelect
            label="Reference for {other.variable.name}"
            value={other.reference}
            options={other.levels}
            onchange={(value) => setReference(other, value)}
          />
        {/each}
        <button onclick={() => (view.ownFormula = undefined)}>Back to ticked columns</button>
      {:else}
        {#each controls.filter(canBeCodes) as control (control.name)}
          {@render factorSwitch(control, `${control.name} as groups`)}
        {/each}
      {/if}
    </div>
  </Adjustments>
  {#if effects.error}<p class="note error" role="alert" id={errorId}>{effects.error}</p>{/if}
</div>

{#if effects.value && contrast}
  <EffectResults {regression} effects={effects.value} {contrast} />
{:else if effects.value}
  <p class="note">
    This formula has no difference or slope to show. Add a column to it that is not inside s().
  </p>
{:else if !effects.error}
  <Pending />
{/if}

<style>
  .switch {
    min-height: 2.3rem;
  }
</style>
