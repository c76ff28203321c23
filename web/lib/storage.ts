/** A preference kept in this browser. Where storage is switched off, nothing is remembered. */
export function recall(name: string): string | null {
  try {
    return localStorage.getItem(`cartwright.${name}`);
  } catch {
    return null;
  }
}

export function remember(name: string, value: string | null): void {
  try {
    if (value === null) localStorage.removeItem(`cartwright.${name}`);
    else localStorage.setItem(`cartwright.${name}`, value);
  } catch {
    // The preference still holds until the page is closed.
  }
}
