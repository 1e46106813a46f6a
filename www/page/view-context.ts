import { selectChanges } from "../project/pending-changes.js";
import { createRedactor, findSingleDocumentWords } from "../project/redaction.js";
import type { AnalysisSource } from "../views/analysis-source.js";
import type { TopicEditor, ViewContext } from "../views/view-context.js";
import { getLink, type Router } from "./router.svelte.js";
import type { Session } from "./session.svelte.js";
import type { Activity } from "./shell/activity.svelte.js";

/** Connects the views to a project. They may be rendered only while `session.source` is defined. */
export function createViewContext(
  session: Session,
  router: Router,
  activity: Activity,
): ViewContext {
  return {
    get source() {
      return session.source as AnalysisSource;
    },
    state: session.view,
    editor: createTopicEditor(session, activity),
    getLink,
    navigate: (view, topicId) => router.navigate(view, topicId),
    async createRedactor() {
      const { data, source, state } = session;
      // An unlabelled topic is named by its top words.
      const nameWords = source?.topics.flatMap(({ id, topWords }) =>
        source.getLabel(id) ? [] : topWords,
      );
      const rareWords =
        state.loadedModel && !data.keepRareWords
          ? await findSingleDocumentWords(state.loadedModel, nameWords ?? [])
          : [];
      return createRedactor([...data.excludedWords, ...rareWords]);
    },
  };
}

function createTopicEditor(session: Session, activity: Activity): TopicEditor {
  const { project, data } = session;
  return {
    get changes() {
      return selectChanges(data.pendingChanges, session.entry?.topics ?? []);
    },
    get isBusy() {
      return session.isModelBusy;
    },
    setLabel: (topicKey, label) => project.setLabel(topicKey, label),
    updateChanges(change) {
      project.edit({ pendingChanges: { ...this.changes, ...change } });
    },
    async applyChanges() {
      if (await activity.reportFailure(project.applyPendingChanges()))
        activity.showNotice("Changes applied.");
    },
    splitTopic: (topicId) => void activity.reportFailure(project.splitTopic(topicId, 2)),
    groupTopics: (topicIds, theme) => project.groupTopics(topicIds, theme),
    addTopic: (description, examples) =>
      void activity.reportFailure(project.addTopic(description, examples)),
    correctDocument: (document, topic) => project.correctDocuments([{ document, topic }]),
  };
}
