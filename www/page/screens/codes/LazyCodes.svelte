<!-- The Codes screen is not part of the page's first load. -->
<script lang="ts">
  import { formatError } from "../../../components/format.js";
</script>

{#await import("./CodesScreen.svelte") then { default: CodesScreen }}
  <CodesScreen />
{:catch error}
  <h1 tabindex="-1">Codes</h1>
  <p class="note error">
    This screen couldn't be fetched. Reload the page when you are online. {formatError(error)}
  </p>
{/await}
