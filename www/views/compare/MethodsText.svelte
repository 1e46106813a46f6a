<script lang="ts">
  import { getFeedback } from "../../components/feedback.js";
  import { getViewContext } from "../view-context.js";

  const { text }: { text: string } = $props();
  const context = getViewContext();
  const feedback = getFeedback();

  const copyText = () =>
    feedback.runTask("Copying", async () => {
      const copiedText = text;
      await navigator.clipboard.writeText((await context.createRedactor())(copiedText));
      feedback.showNotice("Copied.");
    });
</script>

<details class="small">
  <summary class="muted">How this was estimated</summary>
  <p>{text} <button class="compact" onclick={copyText}>Copy for a paper</button></p>
</details>

<style>
  p {
    max-width: 60rem;
    overflow-wrap: anywhere;
  }
</style>
