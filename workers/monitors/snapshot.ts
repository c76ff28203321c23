import type { Grade } from '../contract/common.ts';
import type { DiscoverReply } from '../contract/discover.ts';
import type { Depth } from '../contract/monitors.ts';
import type { Tool } from '../contract/tools.ts';
import { asString, isObject } from '../core/json.ts';
import { toJson } from '../core/json-text.ts';
import { clip } from '../core/text.ts';
import type { Transport } from '../core/transports/connection.ts';
import { readProfile } from '../core/ucp/profile/read.ts';
import { type Field, fieldsOf } from './fields.ts';

/** Names with a value each, sorted by name. A list, since a store's names are not safe as object keys. */
export type Facts = [name: string, value: string][];

/** What a check saw, in a form where order means nothing. A part is absent when the check did not get that far. */
export interface Snapshot {
  /** Of the last check that passed. Grades at different depths are not comparable. */
  standing?: { depth: Depth; grade: Grade };
  manifest?: { version: string | null; endpoints: Facts; capabilities: Facts; keys: Facts; handlers: Facts };
  failingChecks?: Facts;
  warningChecks?: Facts;
  tools?: [name: string, fields: Field[] | null][];
  failingRules?: Facts;
  /** The transports over which the store served a read. */
  answered?: Transport[];
  /** The check that holds the latest one's report, and a hash of what it found. */
  report?: { seq: number; key: string };
}

// Together these keep a snapshot inside one D1 row.
const MAX_FACTS = 200;
const FIELDS_BUDGET = 400_000;

function byName([a]: readonly [string, unknown], [b]: readonly [string, unknown]): number {
  return a < b ? -1 : Number(a > b);
}

/** A name that occurs more than once gets all its values, in order. */
export function toFacts(pairs: [string, string | null | undefined][]): Facts {
  const grouped = new Map<string, Set<string>>();
  for (const [name, value] of pairs) grouped.set(name, (grouped.get(name) ?? new Set<string>()).add(value ?? ''));
  const facts: Facts = [...grouped].map(([name, values]) => [
    clip(name, 120),
    clip([...values].sort().join(', '), 400),
  ]);
  return facts.sort(byName).slice(0, MAX_FACTS);
}

/** JSON with each object's keys in order, so that equal documents are equal text. */
export function canonicalJson(value: unknown): string {
  return toJson(value, (_, member) =>
    isObject(member) ? Object.fromEntries(Object.entries(member).sort(byName)) : member,
  );
}

export function profileSnapshot(reply: DiscoverReply): Snapshot {
  const profile = readProfile(reply.manifest);
  const checks = (wanted: string): Facts =>
    toFacts((reply.health?.checks ?? []).filter(({ status }) => status === wanted).map(({ id, title }) => [id, title]));
  const material = (jwk: Record<string, unknown>): string => clip(asString(jwk.x ?? jwk.n) ?? '', 44);
  return {
    manifest: {
      version: reply.version && clip(reply.version),
      endpoints: toFacts(reply.endpoints.map(({ service, transport, url }) => [`${service} over ${transport}`, url])),
      capabilities: toFacts(reply.capabilities.map(({ name, version }) => [name, version])),
      keys: toFacts(profile.keys.map(({ jwk }) => [asString(jwk.kid) ?? material(jwk), material(jwk)])),
      handlers: toFacts(profile.handlers.map(({ name }) => [name, ''])),
    },
    failingChecks: checks('fail'),
    warningChecks: checks('warn'),
  };
}

export function toolsSnapshot(tools: readonly Tool[]): Snapshot {
  let budget = FIELDS_BUDGET;
  const schemas = new Map(tools.map((tool) => [clip(tool.name, 128), tool.input_schema]));
  return {
    tools: [...schemas].sort(byName).map(([name, schema]) => {
      const fields = budget > 0 ? fieldsOf(schema) : null;
      budget -= toJson(fields).length;
      return [name, budget > 0 ? fields : null];
    }),
  };
}
