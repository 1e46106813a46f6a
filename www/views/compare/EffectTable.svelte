<script lang="ts">
  import type { Effect, EffectExport } from "polytopic";
  import Scroller from "../../components/controls/Scroller.svelte";
  import { getFeedback } from "../../components/feedback.js";
  import { downloadFile } from "../../components/files.js";
  import { getTopicName, getViewContext } from "../view-context.js";
  import { formatInterval, formatPoints, formatPValue, type Contrast } from "./contrast.js";
  import type { Regression } from "./regression.js";

  interface Props {
    regression: Regression;
    /** One for each topic. */
    effects: Effect[];
    contrast: Contrast;
    isOpen: boolean;
  }
  let { regression, effects, contrast, isOpen = $bindable() }: Props = $props();
  const context = getViewContext();
  const feedback = getFeedback();

  const FORMATS = [
    { label: "Word", format: "effects-docx", extension: "docx" },
    { label: "LaTeX", format: "effects-latex", extension: "tex" },
    { label: "CSV", format: "effects-csv", extension: "csv" },
  ] as const;

  const saveFile = (name: string, write: () => Promise<Blob | undefined>) =>
    feedback.runTask("Writing the table", async () => {
      const file = await write();
      if (file) downloadFile(name, file);
    });
  const saveTable = (format: EffectExport, extension: string) =>
    saveFile(`topic-differences.${extension}`, () =>
      regression.documents.exportEffects(format, regression.options),
    );
</script>

<details class="card" bind:open={isOpen}>
  <summary>The numbers, and tables for a paper</summary>
  <div class="stack tight">
    <Scroller label="Differences" height="26rem">
      <table>
        <caption class="small muted">
          {contrast.title}{contrast.condition}, in percentage points
        </caption>
        <thead>
          <tr>
            <th>Topic</th>
            {#each ["Estimate", "95% interval", "p", "Adjusted p"] as heading (heading)}
              <th class="number">{heading}</th>
            {/each}
          </tr>
        </thead>
        <tbody>
          {#each effects as effect (effect.topic)}
            <tr>
              <td><bdi>{getTopicName(context.source, effect.topic)}</bdi></td>
              <td class="number">{formatPoints(effect.estimate * contrast.scale)}</td>
              <td class="number">{formatInterval(effect, contrast)}</td>
              <td class="number">{formatPValue(effect.pValue)}</td>
              <td class="number">{formatPValue(effect.adjustedPValue)}</td>
            </tr>
          {/each}
        </tbody>
      </table>
    </Scroller>
    <div class="row">
      {#each FORMATS as { label, format, extension } (format)}
        <button class="compact" onclick={() => saveTable(format, extension)}>
          Save as {label}
        </button>
      {/each}
      <span class="grow small muted">
        A saved table has the other terms too, with slopes for one unit of their column.
      </span>
      <button
        class="compact"
        title="A row for each document, with your columns and the shares that were regressed"
        onclick={() => saveFile("topic-shares.csv", regression.documents.exportRegressionData)}
      >
        Save data for R or Python
      </button>
    </div>
  </div>
</details>

<style>
  caption {
    text-align: start;
  }
</style>
