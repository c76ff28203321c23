/** A preference lasts in this browser. What is kept for the `tab` outlives a reload, and goes when the tab closes. */
type Span = 'browser' | 'tab';

/** Stands in where storage is switched off or full. */
const unsaved = new Map<string, string | null>();

function storageFor(span: Span): Storage {
  return span === 'tab' ? sessionStorage : localStorage;
}

export function recall(name: string, span: Span = 'browser'): string | null {
  try {
    return unsaved.get(name) ?? storageFor(span).getItem(`cartwright.${name}`);
  } catch {
    return null;
  }
}

export function remember(name: string, value: string | null, span: Span = 'browser'): void {
  try {
    unsaved.delete(name);
    if (value === null) storageFor(span).removeItem(`cartwright.${name}`);
    else storageFor(span).setItem(`cartwright.${name}`, value);
  } catch {
    unsaved.set(name, value);
  }
}

export function forgetTab(): void {
  unsaved.clear();
  try {
    sessionStorage.clear();
  } catch {
    // Nothing was stored.
  }
}
