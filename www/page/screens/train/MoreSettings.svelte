<script lang="ts">
  import { getSession } from "../../session.svelte.js";
  import StructureSettings from "./StructureSettings.svelte";

  /** The table's columns are read only once the settings are in view. */
  const { isOpen }: { isOpen: boolean } = $props();
  const session = getSession();
  const { settings } = session;
  /** Each document's α then follows from its embedding. */
  const hasEmbeddingPrior = $derived(session.encoderPlan?.isUsed);
</script>

<fieldset class="stack" disabled={session.isTraining}>
  <div class="row fields">
    <label class="field">
      <span>Method</span>
      <select bind:value={settings.method}>
        <option value="collapsed">Collapsed (faster, better topics)</option>
        <option value="mean-field">Mean-field (the Mr. LDA paper's)</option>
      </select>
    </label>
    <label class="field">
      <span>Starts</span><input type="number" min="1" bind:value={settings.starts} />
    </label>
    <label class="field">
      <span>From several starts, take</span>
      <select disabled={(settings.starts ?? 1) < 2} bind:value={settings.combineStarts}>
        <option value="consensus">Their consensus</option>
        <option value="best">The best one</option>
      </select>
    </label>
    <label class="field">
      <span>Random seed</span><input type="number" min="0" bind:value={settings.randomSeed} />
    </label>
    <label class="field">
      <span>Most passes</span><input
        type="number"
        min="1"
        placeholder="auto"
        bind:value={settings.maxPasses}
      />
    </label>
  </div>
  <div class="row fields">
    <label class="field">
      <span>Document prior α</span><input
        type="number"
        min="0"
        step="any"
        placeholder="auto"
        disabled={hasEmbeddingPrior}
        bind:value={settings.alpha}
      />
    </label>
    <select
      aria-label="How α is learned"
      disabled={hasEmbeddingPrior}
      bind:value={settings.learnAlpha}
    >
      <option value="asymmetric">Learned for each topic</option>
      <option value="symmetric">Learned as one value</option>
      <option value="fixed">Fixed</option>
    </select>
    <label class="field">
      <span>Word prior η</span><input
        type="number"
        min="0"
        step="any"
        placeholder="auto"
        bind:value={settings.eta}
      />
    </label>
    <select aria-label="How η is learned" bind:value={settings.learnEta}>
      <option value={true}>Learned</option>
      <option value={false}>Fixed</option>
    </select>
    <label class="field">
      <span>Seed strength</span><input
        type="number"
        min="0"
        step="any"
        bind:value={settings.seedStrength}
      />
    </label>
  </div>
  {#if isOpen}<StructureSettings />{/if}
</fieldset>
