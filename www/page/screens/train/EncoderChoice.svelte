<script lang="ts">
  import { getEncoderDownloadSize } from "polytopic";
  import { formatDuration } from "../../../components/format.js";
  import type { EncoderPlan } from "../../../project/encoder-plan.js";
  import { isEncoded } from "../../../project/project-data.js";
  import { getApplication } from "../../application.svelte.js";
  import { getSession } from "../../session.svelte.js";

  const { plan }: { plan: EncoderPlan } = $props();
  const application = getApplication();
  const session = getSession();

  const description = $derived.by(() => {
    if (!plan.isUsed) {
      return plan.isMixed
        ? "By words alone, each language will get topics of its own."
        : "Train will go by the words alone.";
    }
    const encoder = `the ${plan.name === "english" ? "English" : plan.name} sentence encoder`;
    const megabytes = Math.round(getEncoderDownloadSize(plan.name) / 1e6);
    const seconds = plan.threadSeconds / Math.max(1, application.engineInfo.threads);
    const loading = session.encoderState.loadedNames.includes(plan.name)
      ? `use ${encoder}`
      : `fetch ${encoder} from this site (${megabytes} MB, once)`;
    return isEncoded(session.data, plan.name)
      ? `Train will ${loading}, and needn't read your texts again.`
      : `Train will ${loading}, then take about ${formatDuration(seconds)} to read your texts on this computer.`;
  });
</script>

<div class="row">
  <label class="check">
    <input
      type="checkbox"
      aria-describedby="encoder-description"
      disabled={session.isTraining}
      bind:checked={
        () => plan.isUsed, (isUsed) => (session.settings.encoderMode = isUsed ? "on" : "off")
      }
    />Find topics by meaning
  </label>
  <p id="encoder-description" class="grow small muted">{description}</p>
</div>
