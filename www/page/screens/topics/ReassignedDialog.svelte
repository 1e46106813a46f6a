<script lang="ts">
  import Dialog from "../../../components/controls/Dialog.svelte";
  import Pager from "../../../components/controls/Pager.svelte";
  import Scroller from "../../../components/controls/Scroller.svelte";
  import { truncateText } from "../../../components/format.js";
  import type { Reassignment } from "polytopic";
  import type { AnalysisSource } from "../../../views/analysis-source.js";
  import type { DocumentTable } from "../../../views/document-table.js";
  import { findTopic, getTopicName } from "../../../views/view-context.js";
  import { getApplication } from "../../application.svelte.js";
  import { getSession } from "../../session.svelte.js";
  import { exportReassignedRows, saveExport } from "../export/export-files.js";

  interface Props {
    source: AnalysisSource;
    table: DocumentTable;
    changes: readonly Reassignment[];
    onclose: () => void;
  }
  const { source, table, changes, onclose }: Props = $props();
  const { activity } = getApplication();
  const session = getSession();

  const PAGE_SIZE = 10;
  let start = $state(0);

  /** The earlier topic may have been merged into another. */
  const describeTopic = (id: number) =>
    findTopic(source, id) ? getTopicName(source, id) : `Topic ${id + 1}`;
  const saveChanges = () =>
    activity.reportFailure(saveExport(session, "-changed-rows.csv", exportReassignedRows));
</script>

<Dialog title="Documents with another top topic" wide {onclose}>
  <Scroller label="Changed documents">
    <table>
      <thead><tr><th>Document</th><th>Before</th><th>Now</th></tr></thead>
      <tbody>
        {#each changes.slice(start, start + PAGE_SIZE) as { document, from, to } (document)}
          <tr>
            <td>
              <bdi>{table.getCitation(document)}</bdi>
              <p class="small muted" dir="auto">
                {truncateText(table.getText(document, undefined).text, 140)}
              </p>
            </td>
            <td><bdi>{describeTopic(from)}</bdi></td>
            <td><bdi>{describeTopic(to)}</bdi></td>
          </tr>
        {/each}
      </tbody>
    </table>
  </Scroller>
  <div class="row spread">
    <Pager bind:start size={PAGE_SIZE} total={changes.length} noun="documents" />
    <button class="compact" onclick={saveChanges}>Save these rows as CSV</button>
  </div>
</Dialog>
