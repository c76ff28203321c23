// How what an agent sends differs between versions. Code that builds a request asks here, and compares no dates.

/** The two releases of January 2026, from before carts and catalogues. */
export function isJanuary(version: string): boolean {
  return version < '2026-04-08';
}

/** The first release has no `meta`, and pays with one instrument that must show a card's brand and digits. */
export function isFirstRelease(version: string): boolean {
  return version === '2026-01-11';
}

/** Keys are in `signing_keys`, a capability links to its `spec`, and several MUSTs are not yet written. */
export function isBeforeAugust(version: string): boolean {
  return version < '2026-08-25';
}

/** Whether the body of a REST update must repeat the id in its path. */
export function repeatsIdInUpdate(version: string, subject: string | null): boolean {
  return subject === 'cart' ? version < '2026-08-25' : isJanuary(version);
}

/** Whether a fulfillment destination says what `type` it is. */
export function typesDestinations(version: string): boolean {
  return version >= '2026-08-25';
}
