/** Describes the browser's answer to `navigator.storage.persist()`. */
export function describePersistence(isPersistent: boolean | undefined): string {
  if (isPersistent === undefined)
    return "The browser hasn't yet said whether it will keep your work for good.";
  return isPersistent
    ? "The browser has agreed to keep your work until you erase it."
    : "The browser may clear your work if it runs short of space, so save a project file too.";
}
