import { fromJson, toJson } from '../../core/json-text.ts';
import type { ConnectionRow } from '../../db/connections.ts';
import type { Bindings } from '../bindings.ts';
import { seal, unseal } from '../seal.ts';

type Owner = Pick<ConnectionRow, 'workspaceId' | 'id'> & { details: { origins: string[] } };

/** With the origins in the key, a secret does not open if they are changed in the database. */
function purposeOf({ workspaceId, id, details }: Owner): string {
  return `connection ${workspaceId} ${id} ${details.origins.join(' ')}`;
}

export function sealSecret(env: Bindings, owner: Owner, secret: object): string {
  return seal(env, purposeOf(owner), toJson(secret));
}

/** Undefined when the deployment's secret has changed since it was sealed. */
export function openSecret<Secret>(env: Bindings, row: ConnectionRow): Secret | undefined {
  const text = unseal(env, purposeOf(row), row.sealed);
  return text === undefined ? undefined : fromJson(text);
}
