// The browser APIs that a `ProjectManager` uses.
import {
  compareTopicCounts,
  createCorpus,
  loadAnalysis,
  loadEncoder,
  loadModel,
  replayRecipe,
  startTraining,
} from "polytopic";
import type { ManagerEnvironment, StoredValue } from "../project/project-manager.js";
import { IndexedDbStore } from "../project/storage/indexed-db-store.js";

export function createBrowserEnvironment(): ManagerEnvironment {
  // Each deployment of the page on an origin has its own storage.
  const storageName = `polytopic ${new URL(".", location.href).pathname}`;
  return {
    engine: {
      compareTopicCounts,
      createCorpus,
      loadAnalysis,
      loadEncoder,
      loadModel,
      replayRecipe,
      startTraining,
    },
    store: new IndexedDbStore(storageName),
    consent: createStoredValue("localStorage", storageName),
    openProjectId: createStoredValue("sessionStorage", storageName),
    acquireLock: (projectId, onLost) => acquireLock(`${storageName} ${projectId}`, onLost),
    // `navigator.storage` and `navigator.locks` exist only in secure contexts.
    requestPersistence: async () => isSecureContext && navigator.storage.persist(),
    confirmDiscard: (name) => confirm(`“${name}” isn't saved, and this would replace it. Go on?`),
  };
}

/** If the browser blocks storage, which makes every access throw, the value stays in memory. */
function createStoredValue<T extends string>(
  area: "localStorage" | "sessionStorage",
  key: string,
): StoredValue<T> {
  let valueInMemory: T | undefined;
  return {
    get() {
      try {
        return (window[area].getItem(key) ?? valueInMemory) as T | undefined;
      } catch {
        return valueInMemory;
      }
    },
    set(value) {
      try {
        if (value === undefined) window[area].removeItem(key);
        else window[area].setItem(key, value);
        valueInMemory = undefined;
      } catch {
        valueInMemory = value;
      }
    },
  };
}

/** Steals the lock, because after a reload the previous document may still hold it. */
function acquireLock(name: string, onLost: () => void): Promise<() => void> {
  return new Promise((resolve) => {
    if (!isSecureContext) return resolve(() => {});
    navigator.locks
      .request(name, { steal: true }, () => new Promise<void>((release) => resolve(release)))
      .catch(() => {
        resolve(() => {});
        onLost();
      });
  });
}
