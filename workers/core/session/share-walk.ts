import type { SharedSession } from '../../contract/sessions.ts';
import type { TimelineEvent } from '../../contract/timeline.ts';
import { normaliseName, type Rewriter, rewrite } from '../http/rewrite.ts';
import {
  CATALOG,
  ENVELOPE,
  isHarmless,
  PREMISES,
  PRIVATE_GROUP,
  PRIVATE_LEAF,
  SCHEMA,
  STRUCTURAL,
} from './private-fields.ts';

/** The field of a session's title, and of its agents' tasks and follow-ups. */
export const TASK = 'task';
const MAX_FIELD_LENGTH = 256;

export type Shared = SharedSession | TimelineEvent;

export interface Place {
  name: string;
  parent: string;
  zone: 'open' | 'private' | 'public';
  /** Set in what a person typed: the path from there, without list positions. */
  field?: string;
  inCatalog?: boolean;
  /** The one member below, as `parent.name`, that was typed although it is not called `arguments`. */
  typedAt?: string;
}

function zoneOf(parent: Place, name: string): Place['zone'] {
  const isPremises = parent.zone === 'open' && name === 'address' && PREMISES.test(parent.name);
  if (parent.field === undefined && (isPremises || parent.zone === 'public')) return 'public';
  if (STRUCTURAL.test(name) && parent.field === undefined) return 'open';
  return PRIVATE_GROUP.test(name) ? 'private' : parent.zone;
}

function enter(parent: Place, key: string): Place | undefined {
  const name = normaliseName(key);
  const place = { ...parent, name, parent: parent.name, zone: zoneOf(parent, name) };
  if (parent.field === '' && ENVELOPE.test(name)) return parent;
  if (parent.field !== undefined)
    return { ...place, field: (parent.field ? `${parent.field}.${key}` : key).slice(0, MAX_FIELD_LENGTH) };
  if (SCHEMA.test(name)) return undefined;
  const at = `${parent.name}.${name}`;
  if (at === 'run.task' || (at === parent.typedAt && /^(?:text|title)$/.test(name))) return { ...place, field: TASK };
  if (name === 'arguments' || at === parent.typedAt) return { name: '', parent: '', zone: 'open', field: '' };
  if (name === 'buyercontext') return { name: 'context', parent: '', zone: 'open', field: 'context' };
  // A line item has free-form `properties` too.
  return { ...place, inCatalog: parent.inCatalog || (CATALOG.test(name) && !/line|item/.test(parent.name)) };
}

/** The field to which a leaf belongs, if it was typed and is not known to be harmless. */
export function typedField({ field, name, parent, zone }: Place): string | undefined {
  return field === undefined || isHarmless(name, parent, zone === 'private') ? undefined : field || 'body';
}

/** An `address` that is one string is private even on premises, since a line item has free-form `properties` too. */
export function isPrivate({ field, zone, name }: Place): boolean {
  if (field !== undefined) return false;
  return zone === 'private' || (PRIVATE_LEAF.test(name) && (zone === 'open' || name === 'address'));
}

/** Rewrites the leaves of a session's summary or of an event, telling each whether it was typed. */
export function walkShared<T extends Shared>(value: T, changes: Omit<Rewriter<Place>, 'enter'>): T {
  const walk = <Part>(part: Part, typedAt?: string): Part =>
    rewrite<Part, Place>(part, { name: '', parent: '', zone: 'open', typedAt }, { ...changes, enter });
  if (!('type' in value)) return walk(value, '.title');
  const isToStore = value.type === 'embedded_message' && value.direction === 'to_store';
  const typedAt = (value.type === 'run_message' && '.text') || (isToStore ? '.message' : undefined);
  const exchanges = value.exchanges.map((exchange) => {
    const { request, response, transport } = exchange;
    if (transport !== 'model') return walk(exchange, transport === 'mcp' ? undefined : 'request.body');
    // A model's stream splits a name across events, where no mask could find it.
    return walk({
      ...exchange,
      request: { ...request, body: null, truncated: true },
      response: response && { ...response, body: '', truncated: true },
    });
  });
  return { ...walk({ ...value, exchanges: [] }, typedAt), exchanges };
}
