/** Whether `event` is a single-key shortcut for `element`, and not typing or another dialog's key. */
export function isShortcut(event: KeyboardEvent, element: Element): boolean {
  const { target, repeat, ctrlKey, metaKey, altKey } = event;
  if (repeat || ctrlKey || metaKey || altKey || !(target instanceof Element)) return false;
  const topDialog = [...document.querySelectorAll("dialog[open]")].at(-1) ?? null;
  return (
    element.closest("dialog") === topDialog &&
    !target.matches('textarea, select, input:not([type="checkbox"], [type="radio"])')
  );
}
