import { hideCardData } from '../core/http/card-data.ts';
import { fromJson, toJson } from '../core/json-text.ts';
import { byteLength } from '../core/text.ts';
import { seal, unseal } from '../runtime/seal.ts';
import type { Stored } from '../sessions/schema.ts';
import type { SessionState } from '../sessions/state.ts';

/** The two copies must fit in a row of 2 MB. */
const MAX_SEALED_BYTES = 800_000;

/** A run has to send the store and the model what was really said, also after a restart. */
export function toStored<T extends object>({ env, row }: SessionState, value: T): Stored<T> {
  const masked = hideCardData(value, 'request');
  if (masked === value) return value;
  const text = toJson(value);
  return byteLength(text) > MAX_SEALED_BYTES ? masked : { ...masked, sealed: seal(env, `cards ${row.id}`, text) };
}

/** Under another CARTWRIGHT_SECRET, the masked copy is all that is left. */
export function fromStored<T extends object>({ env, row }: SessionState, { sealed, ...masked }: Stored<T>): T {
  const text = sealed && unseal(env, `cards ${row.id}`, sealed);
  return text ? fromJson<T>(text) : (masked as T);
}
