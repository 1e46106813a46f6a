<script lang="ts">
  import type { FileFormat, FileReceipt, ReadTableOptions } from "polytopic";
  import { splitList } from "../../../components/format.js";
  import { FORMATS } from "./formats.js";

  interface Props {
    options: ReadTableOptions;
    firstFile: FileReceipt | undefined;
    onchange: (change: ReadTableOptions) => void;
  }
  const { options, firstFile, onchange }: Props = $props();

  type Name = "format" | "split" | "separator" | "header";
  const format = $derived(options.format ?? firstFile?.format ?? "text");
  const isTable = $derived(["csv", "tsv", "xlsx"].includes(format));
  const isProse = $derived(firstFile?.split !== undefined || options.split !== undefined);
</script>

{#snippet choice(name: Name, label: string, choices: [unknown, string][])}
  <label class="field">
    <span>{label}</span>
    <select
      value={options[name] ?? ""}
      onchange={({ currentTarget }) =>
        onchange({ [name]: choices[currentTarget.selectedIndex - 1]?.[0] })}
    >
      <option value="">Guess</option>
      {#each choices as [value, text] (text)}<option {value}>{text}</option>{/each}
    </select>
  </label>
{/snippet}

<details>
  <summary class="small muted">Read as {FORMATS[format as FileFormat] ?? format}: change</summary>
  <div class="row fields">
    {@render choice("format", "Format", Object.entries(FORMATS))}
    {#if isProse}
      {@render choice("split", "A document is", [
        ["file", "A file"],
        ["paragraph", "A paragraph"],
        ["line", "A line"],
      ])}
    {/if}
    {#if isTable}
      {@render choice("header", "The first row", [
        [true, "Names the columns"],
        [false, "Is data"],
      ])}
    {/if}
    {#if format === "xlsx"}
      <label class="field">
        <span>Sheet</span>
        <input
          type="text"
          placeholder="Guess"
          value={options.sheet}
          onchange={({ currentTarget }) => onchange({ sheet: currentTarget.value || undefined })}
        />
      </label>
    {:else if isTable}
      {@render choice("separator", "Separator", [
        [",", "Comma"],
        [";", "Semicolon"],
        ["\t", "Tab"],
        ["|", "Bar"],
      ])}
    {:else if format === "mr-lda"}
      <label class="field">
        <span>Languages, in order</span>
        <input
          type="text"
          placeholder="en, de"
          value={options.languages?.join(", ")}
          onchange={({ currentTarget }) => onchange({ languages: splitList(currentTarget.value) })}
        />
      </label>
    {/if}
  </div>
</details>
