<!-- Binds a screen to one project. The parent recreates it when another project opens. -->
<script lang="ts">
  import { untrack } from "svelte";
  import { setViewContext } from "../../views/view-context.js";
  import { getApplication } from "../application.svelte.js";
  import { setSession, type Session } from "../session.svelte.js";
  import { createViewContext } from "../view-context.js";
  import type { ProjectScreen } from "./screens.js";

  const { session: initialSession, screen }: { session: Session; screen: ProjectScreen } = $props();
  const { router, activity } = getApplication();

  const session = setSession(untrack(() => initialSession));
  setViewContext(createViewContext(session, router, activity));

  $effect(() => {
    if (!screen.needsCorpus) return;
    void [session.state.revision, session.corpus];
    untrack(() => session.project.prepareCorpus().catch((error) => activity.reportError(error)));
  });
</script>

<screen.component />
