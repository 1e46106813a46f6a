<!-- Says what the last answers did to the other documents. -->
<script lang="ts">
  import type { Codes } from "polytopic";
  import { formatCount, pluralize } from "../../../components/format.js";

  const { codes }: { codes: Codes | undefined } = $props();

  let previous: Codes | undefined;
  let changedCount = $state<number>();

  $effect(() => {
    const before = previous?.rows;
    previous = codes;
    changedCount =
      before &&
      codes?.rows.filter(
        ({ status, topics }, index) =>
          status !== "corrected" &&
          before[index]?.status !== "corrected" &&
          topics.toSorted().join() !== before[index]?.topics.toSorted().join(),
      ).length;
  });
</script>

<span role="status">
  {#if changedCount !== undefined}
    That changed the codes of {pluralize(changedCount, "other document")}.
  {/if}
  {#if codes}{formatCount(codes.counts.unclear)} still without a code.{/if}
</span>
