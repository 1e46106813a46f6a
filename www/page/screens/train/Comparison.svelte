<script lang="ts">
  import Figure from "../../../components/charts/Figure.svelte";
  import LineChart from "../../../components/charts/LineChart.svelte";
  import { formatCount } from "../../../components/format.js";
  import { getComparisonScores } from "../../../project/project-data.js";
  import { getApplication } from "../../application.svelte.js";
  import { getSession } from "../../session.svelte.js";

  const { activity } = getApplication();
  const session = getSession();
  const { project, data, view, settings } = session;

  const xAxis = { label: "Topics", format: formatCount };
  const rows = $derived(getComparisonScores(data));
  const charts = [
    {
      name: "perplexity",
      title: "Held-out perplexity",
      caption: "Lower predicts unseen text better.",
      format: formatCount,
    },
    {
      name: "coherence",
      title: "Coherence",
      caption: "Higher usually reads better.",
      format: (value: number) => value.toFixed(3),
    },
  ] as const;

  function onsubmit(event: Event) {
    event.preventDefault();
    const counts = (view.comparisonCounts.match(/\d+/g) ?? []).map(Number);
    void activity.reportFailure(project.compareTopicCounts(counts));
  }
</script>

<section class="stack" aria-label="Comparison of counts">
  <form class="row fields" {onsubmit}>
    <label class="field">
      <span>Numbers of topics to compare</span><input
        type="text"
        required
        pattern=".*\d.*"
        title="Numbers, with commas between"
        bind:value={view.comparisonCounts}
      />
    </label>
    <button disabled={session.jobState.jobs.length > 0}>Compare</button>
    <p class="grow small muted">
      Trains each on nine tenths of the documents, and scores it on the tenth that is held out.
    </p>
  </form>
  {#if rows.length > 0}
    <table>
      <thead>
        <tr>
          <th>Topics</th><th class="number">Perplexity</th><th class="number">Coherence</th><th>
            <span class="visually-hidden">Choose</span>
          </th>
        </tr>
      </thead>
      <tbody>
        {#each rows as { topics, perplexity, coherence, suggested } (topics)}
          <tr>
            <td>
              {topics}
              {#if suggested}<span class="badge good">Suggested</span>{/if}
            </td>
            <td class="number">{formatCount(perplexity)}</td>
            <td class="number">{coherence.toFixed(3)}</td>
            <td class="number">
              <button
                class="link"
                onclick={() => Object.assign(settings, { topics, automatic: false })}
              >
                Use {topics}
              </button>
            </td>
          </tr>
        {/each}
      </tbody>
    </table>
  {/if}
  {#if rows.length > 1}
    <div class="columns">
      {#each charts as { name, title, caption, format } (name)}
        <Figure {name} {caption}>
          {#snippet children(width)}
            <LineChart
              {title}
              series={[{ name: "", points: rows.map((row) => ({ x: row.topics, y: row[name] })) }]}
              x={xAxis}
              y={{ label: "", format }}
              {width}
              height={230}
            />
          {/snippet}
        </Figure>
      {/each}
    </div>
  {/if}
</section>

<style>
  section {
    padding-top: 1.1rem;
    border-top: 1px solid var(--line);
  }
</style>
