<script lang="ts">
  import { pluralize } from "../../components/format.js";
  import type { SaveStatus } from "../../project/project-manager.js";
  import { getApplication } from "../application.svelte.js";
  import icon from "../icon.svg";
  import { offline } from "../offline/install.svelte.js";
  import { getLink, SCREENS } from "../router.svelte.js";
  import PrivacyDialog from "./PrivacyDialog.svelte";
  import { PROJECT_SCREENS } from "./screens.js";

  const application = getApplication();
  const { router, storage } = application;
  const { session, engineInfo } = $derived(application);

  const OFFLINE_TEXTS = {
    preparing: "Preparing to work offline…",
    ready: "Ready to work offline",
    unavailable: "Online only",
  };
  const SAVE_TEXTS: Record<SaveStatus, string> = {
    disabled: "Not kept",
    failed: "Not kept",
    detached: "Not kept",
    saving: "Saving…",
    saved: "Saved",
  };

  let isDialogOpen = $state(false);
  const tabs = $derived(
    SCREENS.filter((screen) => screen !== "start").filter(
      (screen) => session && PROJECT_SCREENS[screen].isAvailable(session),
    ),
  );
</script>

<header>
  <div class="bar">
    <a class="brand" href={getLink("start")} title="Start: open other texts, or a saved project">
      <img src={icon} alt="" width="24" height="24" />Polytopic
    </a>
    {#if tabs.length > 0}
      <nav aria-label="Screens">
        {#each tabs as screen (screen)}
          <a
            href={getLink(
              screen,
              screen === "documents" || screen === "compare" ? session?.view.topicId : undefined,
            )}
            aria-current={router.screen === screen ? "page" : undefined}
          >
            {PROJECT_SCREENS[screen].name}
          </a>
        {/each}
      </nav>
    {/if}
    <button class="state small" onclick={() => (isDialogOpen = true)}>
      <span class="visually-hidden">Privacy and storage:</span>
      {#if session}<span class="extra">{SAVE_TEXTS[storage.saveStatus]} ·</span>{/if}
      {#if engineInfo.threads > 0}<span class="extra">
          {pluralize(engineInfo.threads, "thread")} ·
        </span>{/if}
      <span class={["dot", { ready: offline.status === "ready" }]}></span>
      <span>{OFFLINE_TEXTS[offline.status]}</span>
    </button>
  </div>
</header>

{#if isDialogOpen}<PrivacyDialog onclose={() => (isDialogOpen = false)} />{/if}

<style>
  header {
    position: sticky;
    top: 0;
    z-index: 2;
    border-bottom: 1px solid var(--line);
    background: var(--surface);
  }

  .bar {
    display: flex;
    align-items: center;
    gap: 0 1.8rem;
    max-width: 84rem;
    margin: 0 auto;
    padding: 0 clamp(0.8rem, 3vw, 2rem);
  }

  a {
    color: inherit;
    text-decoration: none;
  }

  .brand {
    display: flex;
    align-items: center;
    gap: 0.5rem;
    height: 3.3rem;
    font-size: 1.12rem;
    font-weight: 650;
    letter-spacing: -0.01em;
  }

  nav {
    display: flex;
    align-self: stretch;
    overflow-x: auto;
  }

  nav a {
    display: flex;
    align-items: center;
    min-height: 2.6rem;
    padding: 0 0.75rem;
    color: var(--muted);
    font-weight: 500;
    outline-offset: -4px;
  }

  nav a:hover,
  nav a[aria-current] {
    color: var(--ink);
  }

  nav a[aria-current] {
    box-shadow: inset 0 -2px var(--accent);
  }

  .state {
    position: relative;
    margin-inline: auto -0.5rem;
    padding: 0.3rem 0.5rem;
    border: 0;
    color: var(--muted);
    font-weight: 400;
    white-space: nowrap;
  }

  .dot {
    width: 0.55rem;
    height: 0.55rem;
    border: 1.5px solid var(--muted);
    border-radius: 50%;
  }

  .ready {
    border-color: var(--accent);
    background: var(--accent);
  }

  @media (max-width: 70rem) {
    header {
      position: static;
    }

    .bar {
      flex-wrap: wrap;
      column-gap: 0.5rem;
    }

    nav {
      order: 1;
      flex: 1 0 100%;
      flex-wrap: wrap;
      margin-inline: -0.6rem;
    }

    nav a {
      padding: 0 0.6rem;
    }
  }

  @media (max-width: 32rem) {
    .extra {
      display: none;
    }
  }
</style>
