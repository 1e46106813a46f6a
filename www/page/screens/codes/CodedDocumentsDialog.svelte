<!-- Lists exactly the documents behind a count. -->
<script lang="ts">
  import type { CodedRow } from "polytopic";
  import { untrack } from "svelte";
  import Dialog from "../../../components/controls/Dialog.svelte";
  import Pager from "../../../components/controls/Pager.svelte";
  import { selectExcerpt } from "../../../components/excerpt.js";
  import type { DocumentSource } from "../../../views/analysis-source.js";
  import { DocumentTable } from "../../../views/document-table.js";
  import DocumentCode from "../../../views/documents/DocumentCode.svelte";
  import { describeCode, findTopic, getViewContext } from "../../../views/view-context.js";
  import type { CodeSet } from "./code-sets.js";

  interface Props {
    title: string;
    /** `index` runs over the rows of all `sets`. */
    includes: (row: CodedRow, index: number) => boolean;
    sets: CodeSet[];
    documents: DocumentSource;
    onclose: () => void;
  }
  const { title, includes, sets, documents, onclose }: Props = $props();
  const context = getViewContext();

  const PAGE_SIZE = 10;
  const EXCERPT_LENGTH = 400;

  let start = $state(0);
  const items = $derived(
    sets.flatMap(({ table, isModelled, documents: indices, rows }) => {
      const documentTable = isModelled ? documents.table : new DocumentTable(table);
      return rows.map((row, index) => ({
        row,
        isModelled,
        table: documentTable,
        document: indices[index] ?? 0,
      }));
    }),
  );
  /** Fixed at opening, so that a correction does not move the list under the user. */
  const indices = untrack(() =>
    items.flatMap(({ row }, index) => (includes(row, index) ? index : [])),
  );
</script>

<Dialog {title} wide {onclose}>
  <ul class="plain stack">
    {#each indices.slice(start, start + PAGE_SIZE) as index (index)}
      {const item = $derived(items[index])}
      {#if item}
        {const { row, isModelled, table, document } = $derived(item)}
        {const words = $derived(findTopic(context.source, row.topics[0])?.topWords ?? [])}
        <li>
          <p class="text" dir="auto">
            {selectExcerpt(table.getText(document, undefined).text, words, EXCERPT_LENGTH)}
          </p>
          <div class="row">
            <bdi class="grow small muted clip">{table.getCitation(document)}</bdi>
            {#if isModelled}
              <DocumentCode {documents} {document} {row} />
            {:else}
              <bdi class="small muted">{describeCode(context.source, row)}</bdi>
            {/if}
          </div>
        </li>
      {/if}
    {/each}
  </ul>
  <Pager bind:start size={PAGE_SIZE} total={indices.length} noun="documents" />
</Dialog>

<style>
  li {
    padding-top: 0.6rem;
    border-top: 1px solid var(--line);
  }
</style>
