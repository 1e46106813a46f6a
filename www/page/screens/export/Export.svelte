<script lang="ts">
  import type { AnalysisExport, ExportOptions, ModelExport } from "polytopic";
  import Heading from "../../../components/controls/Heading.svelte";
  import { pluralize } from "../../../components/format.js";
  import { createQuery } from "../../../components/query.svelte.js";
  import { getSelectedLanguage, getViewContext } from "../../../views/view-context.js";
  import ViewLanguageSelect from "../../../views/ViewLanguageSelect.svelte";
  import { getApplication } from "../../application.svelte.js";
  import { getSession } from "../../session.svelte.js";
  import ExcludedWords from "./ExcludedWords.svelte";
  import {
    countOverlongCells,
    createPassageWriter,
    createRecipeWriter,
    createRowWriter,
    getDocumentIds,
    saveExport,
    type FileWriter,
  } from "./export-files.js";
  import ExportCard from "./ExportCard.svelte";
  import { writeMethodsParagraph } from "./methods.js";
  import { writeReport } from "./report.js";

  const application = getApplication();
  const { activity } = application;
  const session = getSession();
  const context = getViewContext();
  const { data, view } = session;
  const { entry, sharingOptions, redact } = $derived(session);
  const { loadedModel } = $derived(session.state);
  const { documents } = $derived(context.source);

  const methods = $derived(
    entry && loadedModel ? writeMethodsParagraph(entry, loadedModel, redact) : "",
  );
  const language = $derived(getSelectedLanguage(context));
  const languageSuffix = $derived(language ? `-${language}` : "");
  const hasPassages = createQuery(async () => {
    const corpus = await loadedModel?.analysis?.corpus();
    corpus?.dispose();
    return corpus && corpus.summary.passages > corpus.summary.documents;
  });
  const passages = $derived(view.exportsByPassage && hasPassages.value === true);
  const passageSuffix = $derived(passages ? "-passages" : "");
  const overlongCellCount = $derived(
    entry?.tableVersion ? countOverlongCells(entry.tableVersion.table) : 0,
  );

  const saveFile = (suffix: string, write: FileWriter) =>
    activity.reportFailure(saveExport(session, suffix, write));

  /** For every library format without raw text. */
  const saveShared = (suffix: string, format: AnalysisExport, options?: ExportOptions) =>
    saveFile(suffix, ({ model }, _entry, signal) =>
      model.export(format as ModelExport, { ...options, ...sharingOptions, signal }),
    );

  const saveRows = (extension: "csv" | "xlsx") =>
    saveFile(
      `${passageSuffix}-with-topics.${extension}`,
      passages
        ? createPassageWriter(`passages-${extension}`)
        : createRowWriter(`documents-${extension}`),
    );

  const getNames = () =>
    entry?.tableVersion && getDocumentIds(entry.tableVersion.table)?.map(redact);

  function saveReport() {
    const options = {
      title: `Topics in ${data.name}`,
      credit: data.credit,
      table: documents?.table,
      hasQuotations: view.reportHasQuotations,
      hasTrends: view.reportHasTrends,
      sharingOptions,
      redact,
    };
    return saveFile("-report.html", (loadedModel, entry) =>
      writeReport(loadedModel, entry, options),
    );
  }

  const copyMethods = () =>
    activity.runTask("Copying", async () => {
      await navigator.clipboard.writeText(methods);
      activity.showNotice("Copied.");
    });
</script>

{#snippet passageSwitch()}
  {#if hasPassages.value}
    <label class="check">
      <input type="checkbox" bind:checked={view.exportsByPassage} />By passage
    </label>
  {/if}
{/snippet}

<Heading
  title="Export"
  lead="Every file is made here, on this computer. Each says what it would give away."
/>

<div class="tiles">
  {#if documents}
    <ExportCard
      title="Your rows, with topics"
      content="text"
      description="{passages
        ? "A row for each passage that was modelled, with its document's columns, its position and its text"
        : 'Your own rows and columns, in their order'}, plus each topic's share, the top topic, the runner-up and a status.{overlongCellCount >
        0 && !passages
        ? ` ${pluralize(overlongCellCount, 'text is', 'texts are')} longer than an Excel cell can be, so there the rest goes on in the next columns.`
        : ''}"
    >
      <button class="primary" onclick={() => saveRows("xlsx")}> Excel </button>
      <button onclick={() => saveRows("csv")}>CSV</button>
      {@render passageSwitch()}
    </ExportCard>
  {/if}
  <ExportCard
    title="Topic table"
    content="top words"
    description="A row for each topic, with its label, share and most telling words, as on its card; or a row for each top word, by probability."
  >
    <button onclick={() => saveShared("-topics.csv", "topics-csv", { relevance: view.relevance })}>
      Topics CSV
    </button>
    <button onclick={() => saveShared("-words.csv", "words-csv")}>Words CSV</button>
  </ExportCard>
  <ExportCard
    title="Report"
    content={view.reportHasQuotations ? "text" : "top words"}
    description="One read-only web page with the map, the topics and the methods. It opens from disk, or from any website."
  >
    <button onclick={saveReport}>HTML</button>
    {#if documents}<label class="check">
        <input type="checkbox" bind:checked={view.reportHasQuotations} />Quotations
      </label>{/if}
    {#if documents?.table.hasDates}<label class="check">
        <input type="checkbox" bind:checked={view.reportHasTrends} />Trends
      </label>{/if}
  </ExportCard>
  {#if documents}
    <ExportCard
      title="Project"
      content="text"
      description="Everything: your texts, settings, seeds, topics, labels and history. Open it here to go on where you stopped."
    >
      <button onclick={() => application.saveProjectFile()}>Save project</button>
    </ExportCard>
  {/if}
  <ExportCard
    title="Model"
    content="vocabulary"
    description="The topics alone, to find them in new texts: here, on the command line, or on your own site."
  >
    <button onclick={() => saveFile(".model", ({ model }) => model.save(sharingOptions))}>
      Save model
    </button>
  </ExportCard>
</div>

<ExportCard title="Methods paragraph" content="top words" description={methods}>
  <button onclick={copyMethods}>Copy</button>
  <button onclick={() => saveFile("-methods.txt", async () => `${methods}\n`)}>Save as text</button>
</ExportCard>

{#if loadedModel}<ExcludedWords model={loadedModel.model} />{/if}

<details class="card">
  <summary>
    For other tools{documents ? " and for reviewers: a recipe, R and Python," : ":"} all words, LDAvis,
    MALLET{documents ? ", LDA-C" : ""}
  </summary>
  <div class="stack">
    {#if language}<div class="row"><ViewLanguageSelect /></div>{/if}
    {@render passageSwitch()}
    <div class="tiles">
      {#if documents}
        <ExportCard
          title="Recipe"
          content="word lists"
          description="Every option and refinement. Dropped here with the same texts, it gives exactly these topics again."
        >
          <button onclick={() => saveFile("-recipe.json", createRecipeWriter(redact))}>
            Save recipe
          </button>
        </ExportCard>
        <ExportCard
          title="For R and Python"
          content="columns"
          description="A row for each document, with your other columns beside the shares that Compare regresses. These are not shrunk, so single ones may lie outside 0 to 1."
        >
          <button onclick={() => saveFile("-shares.csv", documents.exportRegressionData)}>
            Shares CSV
          </button>
        </ExportCard>
      {/if}
      <ExportCard
        title="Topic-word table"
        content="vocabulary"
        description="A row for every word of the vocabulary, with its probability in each topic."
      >
        <button onclick={() => saveShared("-topic-words.csv", "topic-words-csv")}>
          All words CSV
        </button>
      </ExportCard>
      <ExportCard
        title="LDAvis"
        content="vocabulary"
        description="The data for pyLDAvis or LDAvis."
      >
        <button onclick={() => saveShared(`-ldavis${languageSuffix}.json`, "ldavis", { language })}>
          JSON
        </button>
      </ExportCard>
      <ExportCard
        title="MALLET"
        content="top words"
        description="Its two usual outputs. Topic keys rank words by probability alone. Doc-topics holds your documents' ids."
      >
        <button
          onclick={() =>
            saveShared(`-topic-keys${languageSuffix}.txt`, "mallet-topic-keys", { language })}
        >
          Topic keys
        </button>
        {#if documents}<button
            onclick={() =>
              saveShared(`${passageSuffix}-doc-topics.txt`, "mallet-doc-topics", {
                names: getNames(),
                passages,
              })}
          >
            Doc-topics
          </button>{/if}
      </ExportCard>
      {#if documents}
        <ExportCard
          title="The prepared corpus"
          content="counts"
          description="LDA-C's word counts and vocabulary, or the words of each passage for MALLET to import. For exactly what was modelled, keep the words of only one document, above."
        >
          <button
            onclick={() =>
              saveShared(`${passageSuffix}${languageSuffix}.ldac`, "ldac", { language, passages })}
          >
            Counts
          </button>
          <button
            onclick={() =>
              saveShared(`${languageSuffix}.vocab.txt`, "ldac-vocabulary", { language })}
          >
            Vocabulary
          </button>
          <button
            onclick={() =>
              saveShared(`-mallet${languageSuffix}.txt`, "mallet-corpus", {
                names: getNames(),
                language,
              })}
          >
            For MALLET
          </button>
        </ExportCard>
      {/if}
    </div>
  </div>
</details>
