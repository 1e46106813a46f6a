<script lang="ts">
  import type { CrosstabRow } from "polytopic";
  import BarChart from "../../../components/charts/BarChart.svelte";
  import { formatCount, formatPercent, pluralize } from "../../../components/format.js";

  interface Props {
    /** Their first cells are drawn. */
    rows: CrosstabRow[];
    width: number;
    onpick?: (row: CrosstabRow) => void;
  }
  const { rows, width, onpick }: Props = $props();

  const [BLUE, LIGHT_BLUE, GREY] = [0, 5, 6];
  const axis = {
    label: "Documents",
    format: (value: number) => (Number.isInteger(value) ? formatCount(value) : ""),
  };

  const bars = $derived(
    rows.map((row) => {
      const { count = 0, share = 0 } = row.cells[0] ?? {};
      const isInTheme = row.kind === "topic" && row.theme !== undefined;
      const isCode = row.kind === "topic" || row.kind === "theme";
      return {
        name: row.label,
        y: count,
        colourIndex: isInTheme ? LIGHT_BLUE : isCode ? BLUE : GREY,
        description: `${row.label}: ${pluralize(count, "document")}, ${formatPercent(share)}`,
        onpick: onpick && (() => onpick(row)),
      };
    }),
  );
</script>

<BarChart title="Documents with each topic" {bars} {axis} {width} />
