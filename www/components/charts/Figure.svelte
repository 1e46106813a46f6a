<script lang="ts">
  import type { Snippet } from "svelte";
  import { getFeedback } from "../feedback.js";
  import { downloadFile } from "../files.js";
  import {
    rasterizeSvg,
    serializeSvg,
    setChartSize,
    setChartTitle,
    type Redactor,
  } from "./figure.js";

  interface Props {
    /** The file name without its extension. Without one, the figure cannot be saved. */
    name?: string;
    caption: string;
    /** Needed if the chart shows words of the user's. */
    createRedactor?: () => Promise<Redactor>;
    /** `height` is defined if the user chose one. A chart that ignores it is fitted into it. */
    children: Snippet<[width: number, height: number | undefined]>;
  }
  const { name, caption, createRedactor, children }: Props = $props();
  const feedback = getFeedback();

  const PIXELS_PER_CENTIMETRE = 96 / 2.54;
  const MIN_CENTIMETRES = 5;
  const MAX_CENTIMETRES = 60;

  let frame: HTMLElement;
  let form = $state<HTMLFormElement>();
  let frameWidth = $state(0);
  let hasOptions = $state(false);
  const options = $state({
    title: "",
    width: null as number | null,
    height: null as number | null,
  });

  const toPixels = (centimetres: number | null) =>
    centimetres && centimetres >= MIN_CENTIMETRES && centimetres <= MAX_CENTIMETRES
      ? Math.round(centimetres * PIXELS_PER_CENTIMETRE)
      : undefined;
  const width = $derived(toPixels(options.width) ?? frameWidth);
  const height = $derived(toPixels(options.height));

  function saveFigure(extension: "svg" | "png") {
    const chart = frame.querySelector("svg")?.cloneNode(true) as SVGSVGElement | undefined;
    if (!chart || form?.reportValidity() === false) return;
    void feedback.runTask("Saving the figure", async () => {
      const redact = (await createRedactor?.()) ?? String;
      // A line break could separate the words of a phrase that `redact` replaces.
      if (options.title.trim()) setChartTitle(chart, redact(options.title.trim()));
      if (height) setChartSize(chart, { width, height });
      const svg = new Blob([serializeSvg(chart, redact)], { type: "image/svg+xml" });
      const file = extension === "svg" ? svg : await rasterizeSvg(svg);
      downloadFile(`${name}.${extension}`, file, file.type);
    });
  }
</script>

<figure class="stack tight">
  <div bind:this={frame} bind:clientWidth={frameWidth}>
    {#if frameWidth > 0}{@render children(width, height)}{/if}
  </div>
  <figcaption class="row spread">
    <span class="grow small muted">{caption}</span>
    {#if name}<span class="row">
        <button
          class="link small"
          aria-expanded={hasOptions}
          onclick={() => (hasOptions = !hasOptions)}
        >
          Title and size
        </button>
        <button class="compact" onclick={() => saveFigure("svg")}>Save SVG</button>
        <button class="compact" onclick={() => saveFigure("png")}>Save PNG</button>
      </span>{/if}
    {#if name && hasOptions}
      <form class="row fields" bind:this={form} onsubmit={(event) => event.preventDefault()}>
        <label class="field grow">
          <span>Title in the saved figure</span>
          <input type="text" dir="auto" placeholder="As shown" bind:value={options.title} />
        </label>
        {#each [["width", "Width"], ["height", "Height"]] as const as [side, label] (side)}
          <label class="field">
            <span>{label} (cm)</span>
            <input
              type="number"
              min={MIN_CENTIMETRES}
              max={MAX_CENTIMETRES}
              step="any"
              placeholder="auto"
              bind:value={options[side]}
            />
          </label>
        {/each}
      </form>
    {/if}
  </figcaption>
</figure>

<style>
  div :global(svg) {
    display: block;
    max-width: 100%;
    height: auto;
  }

  form {
    flex: 1 0 100%;
  }
</style>
