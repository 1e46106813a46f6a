<script lang="ts">
  import { listSamples } from "polytopic";
  import { createQuery } from "../../../components/query.svelte.js";
  import FileButton from "../../../components/controls/FileButton.svelte";
  import { getApplication } from "../../application.svelte.js";
  import PasteDialog from "./PasteDialog.svelte";
  import StoredProjects from "./StoredProjects.svelte";

  const { importer } = getApplication();

  let pasting = $state(false);
  const samples = createQuery(listSamples);

  function onpaste({ clipboardData }: ClipboardEvent) {
    if (pasting || !clipboardData) return;
    const text = clipboardData.getData("text/plain");
    if (text.trim()) void importer.openDocuments([text], "Pasted text");
    else void importer.openFiles([...clipboardData.files]);
  }
</script>

<svelte:document {onpaste} />

<div class="start stack">
  <div class="hero">
    <h1 tabindex="-1">Find the topics in your texts</h1>
    <p class="muted">
      Survey answers, speeches, articles or posts, in any language. Nothing to install.
    </p>
  </div>

  <section class="zone stack" aria-label="Your texts">
    <svg
      viewBox="0 0 48 48"
      width="48"
      height="48"
      fill="none"
      stroke="currentColor"
      stroke-width="2"
      stroke-linecap="round"
      stroke-linejoin="round"
      aria-hidden="true"
    >
      <path d="M16 10V7a2 2 0 0 1 2-2h20a2 2 0 0 1 2 2v28a2 2 0 0 1-2 2h-3" opacity="0.5" />
      <rect x="9" y="11" width="25" height="32" rx="2" />
      <path d="M15 20h13M15 27h13M15 34h7" />
    </svg>
    <div>
      <h2>Drop files or a folder here</h2>
      <p class="muted">
        Spreadsheets, Word, PDF, text, transcripts, chats, email, references, or a zip of them
      </p>
    </div>
    <div class="row">
      <FileButton label="Choose files" primary onfiles={(files) => importer.openFiles(files)} />
      <FileButton
        label="Choose a folder"
        directory
        onfiles={(files) => importer.openFiles(files)}
      />
      <button onclick={() => (pasting = true)}>Paste text</button>
    </div>
    <p class="promise">
      <svg
        viewBox="0 0 16 16"
        width="15"
        height="15"
        fill="none"
        stroke="currentColor"
        stroke-width="1.5"
        aria-hidden="true"
      >
        <rect x="3" y="7" width="10" height="7.5" rx="1.5" /><path
          d="M5.25 7V4.75a2.75 2.75 0 0 1 5.5 0V7"
        />
      </svg>
      Your text stays on this computer.
    </p>
  </section>

  <StoredProjects />

  <section class="stack tight" aria-label="Samples">
    <h2>Or try a sample</h2>
    <div class="tiles">
      {#each samples.value?.filter(({ kind }) => kind === "texts") ?? [] as sample (sample.name)}
        <button class="card sample" onclick={() => importer.openSample(sample)}>
          <strong>{sample.title} →</strong>
          <span class="muted">{sample.description}</span>
        </button>
      {/each}
    </div>
  </section>

  <div class="row">
    <FileButton
      label="Open a project or a model"
      multiple={false}
      onfiles={([file]) => file && importer.openSavedFile(file)}
    />
    <span class="small muted">From a file that you saved earlier.</span>
  </div>
</div>

{#if pasting}<PasteDialog onclose={() => (pasting = false)} />{/if}

<style>
  .start {
    gap: 1.8rem;
    width: min(48rem, 100%);
    margin: clamp(0rem, 3vh, 2rem) auto 0;
  }

  .hero {
    text-align: center;
  }

  h1 {
    margin-bottom: 0.4rem;
    font-size: clamp(1.7rem, 5vw, 2.5rem);
    letter-spacing: -0.025em;
  }

  .hero p {
    font-size: 1.1rem;
  }

  .zone {
    justify-items: center;
    padding: 2.2rem 1rem 1.6rem;
    border: 1.5px dashed var(--line-strong);
    border-radius: 16px;
    background: var(--surface);
    text-align: center;
  }

  .zone h2 {
    font-size: 1.25rem;
  }

  .zone .row {
    justify-content: center;
  }

  .zone svg,
  .promise,
  strong {
    color: var(--accent);
  }

  .promise {
    display: flex;
    align-items: center;
    gap: 0.4rem;
    font-weight: 500;
  }

  .sample {
    display: grid;
    justify-content: start;
    align-content: start;
    gap: 0.15rem;
    font-weight: 400;
    text-align: start;
  }

  .sample:hover {
    border-color: var(--accent);
    background: var(--surface);
  }
</style>
