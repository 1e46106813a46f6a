// The reference-counted objects behind handles. Each is freed when its handle is disposed and every
// call that received it has ended.

import type { Freeable } from "../engine/task.js";

const objects = new Map<number, { object: Freeable; refCount: number }>();
let lastId = 0;

export function registerObject(object: Freeable): number {
  objects.set(++lastId, { object, refCount: 1 });
  return lastId;
}

export function acquireObject(id: number): Freeable | undefined {
  const entry = objects.get(id);
  if (entry) entry.refCount++;
  return entry?.object;
}

export function releaseObject(id: number): void {
  const entry = objects.get(id);
  if (!entry || --entry.refCount > 0) return;
  objects.delete(id);
  entry.object.free();
}
