import { type Signal, signal } from '@preact/signals';
import { hideCardData } from '../../workers/core/http/card-data.ts';
import { MASK } from '../../workers/core/http/rewrite.ts';
import { tryParse } from '../../workers/core/json.ts';
import { toJson } from '../../workers/core/json-text.ts';
import { currentWorkspace } from './api.ts';
import { recall, remember } from './storage.ts';

interface Draft<T> {
  value: T;
  /** What had been given when it was typed. */
  over?: T;
}

interface DraftOptions<T> {
  /** What a link or the server supplies. It fills the field, and a different one later replaces what was typed. */
  given?: T;
  /** Holds a key or a token, so it is never written to the browser's storage, and a reload loses it. */
  secret?: boolean;
}

/** Undefined discards the draft. A function is given the value as it is by then. */
export type SetDraft<T> = (next: T | undefined | ((now: T) => T | undefined)) => void;

const drafts = new Map<string, Signal<Draft<unknown> | undefined>>();

function draftAt<T>(key: string): Signal<Draft<T> | undefined> {
  const draft = drafts.get(key) ?? signal(tryParse(recall(key, 'tab')) as Draft<unknown> | undefined);
  drafts.set(key, draft);
  return draft as Signal<Draft<T> | undefined>;
}

/**
 * `useState` for what a person types. It outlives a change of tab or page and a reload, and goes with the browser's tab.
 * `name` says what the value is for, such as a session and a tool. Card data is left out of the stored copy.
 */
export function useDraft<T>(name: string, initial: T, { given, secret }: DraftOptions<T> = {}): [T, SetDraft<T>] {
  const key = `draft.${currentWorkspace()}.${name}`;
  const draft = draftAt<T>(key);
  const read = (kept: Draft<T> | undefined): T =>
    kept && (given === undefined || toJson(given) === toJson(kept.over)) ? kept.value : (given ?? initial);

  const set: SetDraft<T> = (next) => {
    const value = next instanceof Function ? next(read(draft.peek())) : next;
    draft.value = value === undefined ? undefined : { value, over: given };
    const text = secret ? undefined : toJson(hideCardData(draft.peek()));
    remember(key, text?.replaceAll(MASK, '') ?? null, 'tab');
  };
  return [read(draft.value), set];
}

export function forgetDrafts(): void {
  for (const draft of drafts.values()) draft.value = undefined;
}
