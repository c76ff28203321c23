import type { AuditInput } from '../contract/audits.ts';
import { toJson } from '../core/json-text.ts';
import type { Bindings } from './bindings.ts';
import type { Caller } from './caller.ts';
import { newId } from './ids.ts';
import { seal } from './seal.ts';

/** An audit that was asked for. */
export interface AuditJob {
  id: string;
  caller: Caller;
  domain: string;
  askedAt: string;
  /** The request, which may hold headers and a payment credential. Dropped once the audit has ended. */
  sealedInput: string | null;
  /** How often the audit has been begun. More than once means that the object was restarted under it. */
  starts: number;
}

export function sealPurpose(id: string): string {
  return `audit ${id}`;
}

/** Hands an audit to an object of its own, and gives its id. */
export async function startAudit(env: Bindings, caller: Caller, domain: string, input: AuditInput): Promise<string> {
  const id = newId('aud');
  const sealedInput = await seal(env, sealPurpose(id), toJson(input));
  const askedAt = new Date().toISOString();
  await env.AUDITS.getByName(id).start({ id, caller, domain, askedAt, sealedInput, starts: 0 });
  return id;
}
