import fs from "node:fs";
import path from "node:path";

export const readFixture = (name: string) =>
  fs.readFileSync(path.join(import.meta.dirname, "fixtures", name));

/** A dump of the storage that release 0.1.0 left in Chromium, with the projects "survey" and "notes". */
export const VERSION_1_STORAGE: {
  name: string;
  version: number;
  localStorage: Record<string, string>;
  sessionStorage: Record<string, string>;
  projects: { id: string; state: { name: string } }[];
  parts: { key: string[]; base64: string }[];
} = JSON.parse(readFixture("version-1-browser.json").toString());

/** Recreates the database. It has no free variables, so that its source can be sent to a page. */
export async function restoreDatabase({
  name,
  version,
  projects,
  parts,
}: typeof VERSION_1_STORAGE): Promise<void> {
  const request = indexedDB.open(name, version);
  request.onupgradeneeded = () => {
    const projectStore = request.result.createObjectStore("projects", { keyPath: "id" });
    const partStore = request.result.createObjectStore("parts");
    for (const project of projects) projectStore.put(project);
    for (const { key, base64 } of parts)
      partStore.put(new Blob([Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0))]), key);
  };
  await new Promise((resolve) => (request.onsuccess = resolve));
  request.result.close();
}
