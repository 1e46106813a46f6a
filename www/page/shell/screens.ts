import type { Component } from "svelte";
import Documents from "../../views/documents/Documents.svelte";
import Languages from "../../views/languages/Languages.svelte";
import type { Screen } from "../router.svelte.js";
import LazyCodes from "../screens/codes/LazyCodes.svelte";
import CompareScreen from "../screens/compare/CompareScreen.svelte";
import Data from "../screens/data/Data.svelte";
import Dictionary from "../screens/dictionary/Dictionary.svelte";
import Export from "../screens/export/Export.svelte";
import Seeds from "../screens/seeds/Seeds.svelte";
import TopicsScreen from "../screens/topics/TopicsScreen.svelte";
import Train from "../screens/train/Train.svelte";
import type { Session } from "../session.svelte.js";

export interface ProjectScreen {
  name: string;
  component: Component;
  isAvailable(session: Session): boolean;
  /** Whether the corpus is kept up to date while the screen is open. */
  needsCorpus?: boolean;
}

const BEFORE_TRAINING = {
  isAvailable: ({ table }: Session) => table !== undefined,
  needsCorpus: true,
};
const AFTER_TRAINING = { isAvailable: ({ source }: Session) => source !== undefined };

export const PROJECT_SCREENS: Record<Exclude<Screen, "start">, ProjectScreen> = {
  data: { name: "Data", component: Data, ...BEFORE_TRAINING },
  seeds: { name: "Seeds", component: Seeds, ...BEFORE_TRAINING },
  train: { name: "Train", component: Train, ...BEFORE_TRAINING },
  topics: { name: "Topics", component: TopicsScreen, ...AFTER_TRAINING },
  dictionary: {
    name: "Dictionary",
    component: Dictionary,
    isAvailable: ({ state }) => Boolean(state.loadedModel?.analysis?.summary.seedCategories.length),
  },
  languages: {
    name: "Languages",
    component: Languages,
    isAvailable: ({ source }) => (source?.languages.length ?? 0) > 1,
  },
  documents: { name: "Documents", component: Documents, ...AFTER_TRAINING },
  codes: {
    name: "Codes",
    component: LazyCodes,
    isAvailable: ({ source }) => source?.documents !== undefined,
  },
  compare: {
    name: "Compare",
    component: CompareScreen,
    isAvailable: ({ source }) => source?.documents !== undefined,
  },
  export: { name: "Export", component: Export, ...AFTER_TRAINING },
};
