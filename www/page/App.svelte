<script lang="ts">
  import { tick, untrack } from "svelte";
  import { setFeedback } from "../components/feedback.js";
  import { Application, setApplication } from "./application.svelte.js";
  import { getLink } from "./router.svelte.js";
  import EncodingDialog from "./screens/data/EncodingDialog.svelte";
  import Start from "./screens/start/Start.svelte";
  import DropTarget from "./shell/DropTarget.svelte";
  import Header from "./shell/Header.svelte";
  import { PROJECT_SCREENS } from "./shell/screens.js";
  import SessionScope from "./shell/SessionScope.svelte";
  import Status from "./shell/Status.svelte";
  import StorageBanner from "./shell/StorageBanner.svelte";

  const application = setApplication(new Application());
  const { router, importer, storage } = application;
  setFeedback(application.activity);
  void application.start();

  const { session } = $derived(application);
  const screen = $derived(router.screen === "start" ? undefined : PROJECT_SCREENS[router.screen]);
  let main: HTMLElement;

  // Like a page load, a new screen starts at its top and is announced.
  $effect(() => {
    document.title = screen ? `${screen.name} · Polytopic` : "Polytopic";
    scrollTo(0, 0);
    if (untrack(() => application.isReady))
      void tick().then(() => main.querySelector("h1")?.focus({ preventScroll: true }));
  });

  function onbeforeunload(event: BeforeUnloadEvent) {
    // A text field commits its edit when it loses the focus.
    (document.activeElement as HTMLElement | null)?.blur();
    if (storage.hasUnsavedWork || session?.isTraining) event.preventDefault();
  }
</script>

<svelte:window {onbeforeunload} />

<Header />
<main class="stack" bind:this={main}>
  <StorageBanner />
  {#if !screen}
    <Start />
  {:else if session && screen.isAvailable(session)}
    {#key session}<SessionScope {session} {screen} />{/key}
  {:else if application.isReady}
    <h1 tabindex="-1">{screen.name}</h1>
    <p class="note">
      There is nothing to show here yet. <a href={getLink(session?.table ? "train" : "start")}>
        {session?.table ? "Train a model" : "Load some texts"}
      </a> first.
    </p>
  {/if}
</main>
<Status />
<DropTarget />
{#if importer.encodingPrompt}
  <EncodingDialog
    {...importer.encodingPrompt}
    onclose={() => (importer.encodingPrompt = undefined)}
  />
{/if}

<style>
  main {
    max-width: 84rem;
    margin: 0 auto;
    padding: 1.6rem clamp(0.8rem, 3vw, 2rem) 4rem;
  }
</style>
