<!-- What a document's prior depends on: its columns, and the topics' correlations. -->
<script lang="ts">
  import ColumnTicks from "../../../views/variables/ColumnTicks.svelte";
  import { findPredictors, formatControl } from "../../../views/variables/formula.js";
  import FormulaInput from "../../../views/variables/FormulaInput.svelte";
  import { listVariables, type Variable } from "../../../views/variables/variables.js";
  import { getSession } from "../../session.svelte.js";

  const session = getSession();
  const { settings } = session;

  const variables = $derived(session.table ? listVariables(session.table) : []);
  /** Training takes the cells as they are, so it can't read every column that Compare can. */
  const candidates = $derived(
    variables.filter(({ kind, needsConversion }) => kind !== "identifier" && !needsConversion),
  );
  const ticked = $derived(
    findPredictors(settings.prevalence ?? "", candidates).map(({ variable }) => variable),
  );

  function setFormula(formula: string) {
    settings.prevalence = formula || undefined;
  }

  /** A further column is appended, so that a typed formula stays. */
  function setColumns(columns: Variable[]) {
    const added = columns.find((column) => !ticked.includes(column));
    const terms = added
      ? [settings.prevalence, formatControl(added)]
      : columns.map((column) => formatControl(column));
    setFormula(terms.filter(Boolean).join(" + "));
  }
</script>

<ColumnTicks
  label="Let a document's topics depend on (prevalence)"
  variables={candidates}
  {ticked}
  onchange={setColumns}
/>
{#if settings.prevalence !== undefined}
  <FormulaInput label="Prevalence formula" value={settings.prevalence} onchange={setFormula} />
{/if}
<label class="check">
  <input
    type="checkbox"
    bind:checked={() => settings.correlated ?? false, (value) => (settings.correlated = value)}
  />Learn which topics go together (correlated topics)
</label>
