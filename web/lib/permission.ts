import { useState } from 'preact/hooks';

/** `useState` for what a person allows at a store. It never passes to another store, and is given anew on each visit. */
export function usePermission<T>(store: string, none: T): [T, (allowed: T) => void] {
  const [given, setGiven] = useState({ store, allowed: none });
  return [given.store === store ? given.allowed : none, (allowed) => setGiven({ store, allowed })];
}
