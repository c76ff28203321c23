import type { CallReply } from '../../contract/call.ts';
import type { Hold } from '../../contract/holds.ts';
import type { EmbeddedMessage } from '../../contract/timeline.ts';
import { checkoutIn } from '../embedded/checkout-message.ts';
import { hideCardData } from '../http/card-data.ts';
import { asObject, isObject, type JsonObject } from '../json.ts';
import { toJson } from '../json-text.ts';
import { clip } from '../text.ts';
import { isErrorOutcome } from '../ucp/messages.ts';
import { type Operation, operationFor } from '../ucp/operations.ts';
import { readId } from '../ucp/payload.ts';
import { isTerminal, type Resource, readResource } from '../ucp/resource.ts';

const MAX_ITEMS_LENGTH = 128 * 1024;
const MAX_TEXT_LENGTH = 4096;
const MAX_TOTALS = 100;
const ITEMS_TOO_LARGE = 'The items are too many to copy here: see the reply in the timeline.';

export interface AnsweredCall {
  merchant: string;
  tool: string;
  arguments: JsonObject;
  reply: Pick<CallReply, 'ok' | 'payload'>;
}

function heldKind(operation: Operation): Hold['kind'] | undefined {
  const { subject } = operation;
  return subject === 'cart' || subject === 'checkout' || subject === 'booking' ? subject : undefined;
}

const OFFER_ID = /^(offer|hold|quote|reservation)_?id$/i;

/** A vendor's tool may name the id after what it holds, as in `{"offer_id": …}`. */
function readOffer(payload: unknown): Resource {
  const resource = readResource(payload);
  const [, named] = Object.entries(resource.raw).find(([name]) => OFFER_ID.test(name)) ?? [];
  return resource.id || resource.kind ? resource : { ...resource, id: readId(named) };
}

/** A vendor's tool may wrap what it holds, as in `{"quote": {…}}`. */
function readHeld(payload: unknown): Resource {
  const resource = readOffer(payload);
  if (resource.id || resource.kind) return resource;
  const inner = Object.values(asObject(payload)).filter((member) => isObject(member) && 'expires_at' in member);
  const wrapped = inner.length === 1 ? readOffer(inner[0]) : undefined;
  return wrapped ? { ...wrapped, messages: [...wrapped.messages, ...resource.messages] } : resource;
}

/** The row that a vendor's tool fills: an offer, unless the reply is plainly one of the protocol's resources. */
function vendorKind(tool: string, resource: Resource, held: readonly Hold[]): Hold['kind'] | undefined {
  const known = held.find((hold) => hold.resource_id === resource.id && (resource.kind ?? 'offer') === hold.kind);
  if (known) return known.kind;
  if (resource.kind && (isObject(resource.raw.ucp) || tool.toLowerCase().includes(resource.kind))) return resource.kind;
  if (resource.expiresAt) return 'offer';
  return resource.kind === 'cart' && resource.continueUrl ? 'cart' : undefined;
}

function noteOf(resource: Resource, ...more: string[]): string | null {
  const said = resource.messages.filter(({ type }) => type !== 'info').map(({ content, code }) => content || code);
  return clip([...new Set(said), ...more].join('\n'), MAX_TEXT_LENGTH) || null;
}

/** When a live hold goes stale by itself, if the merchant gave a time that can be read. */
export function expiryOf(hold: Hold): number | undefined {
  const time = Date.parse(hold.expires_at ?? '');
  return hold.status === 'live' && !Number.isNaN(time) ? time : undefined;
}

function copy(resource: Resource, row: Pick<Hold, 'id' | 'merchant' | 'kind' | 'resource_id'>, closed: boolean): Hold {
  const { raw } = resource;
  const items = [raw.line_items, raw.lines, raw.stays, raw.room_rates].find(Array.isArray) ?? null;
  const fits = toJson(items).length <= MAX_ITEMS_LENGTH;
  const bounded = (text: string | null): string | null => text && clip(text, MAX_TEXT_LENGTH);
  return {
    ...row,
    status: closed ? 'closed' : 'live',
    stale_reason: null,
    currency: bounded(resource.currency),
    totals: resource.totals.slice(0, MAX_TOTALS).filter((total) => toJson(total).length <= 1024),
    line_items: fits ? items : null,
    continue_url: bounded(resource.continueUrl),
    expires_at: bounded(resource.expiresAt),
    note: fits ? noteOf(resource) : noteOf(resource, ITEMS_TOO_LARGE),
  };
}

/** The row that a call was about: the one whose id it names, or else the one of its kind if it names none. */
function subjectOf(call: AnsweredCall, operation: Operation | undefined, held: readonly Hold[]): Hold | undefined {
  if (!operation) {
    const named = Object.values(call.arguments).map(readId);
    return held.find((hold) => named.includes(hold.resource_id));
  }
  const kind = heldKind(operation);
  const hold = held.find((row) => row.kind === kind);
  const id = readId(call.arguments.id ?? call.arguments[`${kind}_id`]);
  return id === null || id === hold?.resource_id ? hold : undefined;
}

export function markStale(hold: Hold, reason: NonNullable<Hold['stale_reason']>): Hold {
  return hold.status === 'live' ? { ...hold, status: 'stale', stale_reason: reason } : hold;
}

/** The row as a call leaves it, given the rows `held` at that merchant. Null when the call concerns none. */
export function holdAfter(call: AnsweredCall, held: readonly Hold[], now: number): Hold | null {
  const operation = operationFor(call.tool);
  const subject = subjectOf(call, operation, held);
  if (!call.reply.ok) return subject ? markStale(subject, 'call_failed') : null;

  const resource = readHeld(hideCardData(call.reply.payload));
  const refused = isErrorOutcome(call.reply.payload);
  const cancelled = operation?.action === 'cancel' && !refused && !resource.messages.some((m) => m.type === 'error');
  if (resource.id === null || resource.id.length > MAX_TEXT_LENGTH) {
    // With no resource in the reply, the last good copy stands. A refused create says nothing about the one before.
    if (!subject || operation?.action === 'create') return null;
    const kept = { ...subject, note: noteOf(resource) ?? subject.note };
    if (cancelled) return { ...kept, status: 'closed', stale_reason: null };
    return refused ? markStale(kept, 'call_failed') : kept;
  }

  const kind = operation ? heldKind(operation) : vendorKind(call.tool, resource, held);
  if (!kind) return null;
  const same = held.find((hold) => hold.kind === kind && hold.resource_id === resource.id);
  const row = { id: same?.id ?? crypto.randomUUID(), merchant: call.merchant, kind, resource_id: resource.id };
  const hold = copy(resource, row, isTerminal(resource.status) || (cancelled && resource.status === null));
  return (expiryOf(hold) ?? Number.POSITIVE_INFINITY) <= now ? markStale(hold, 'expired') : hold;
}

/** The checkout as a message from its frame leaves it. Such a message may hold only what changed. */
export function holdAfterMessage(posted: EmbeddedMessage, held: readonly Hold[]): Hold | undefined {
  const checkout = checkoutIn(posted);
  const id = readId(checkout?.id);
  const hold = held.find(
    (row) => row.kind === 'checkout' && (row.resource_id === id || row.continue_url === posted.url),
  );
  if (!checkout || !hold || hold.status === 'closed') return undefined;
  const { currency, totals, line_items, continue_url, expires_at } = hold;
  const resource = readResource({ currency, totals, line_items, continue_url, expires_at, ...hideCardData(checkout) });
  return copy(resource, hold, isTerminal(resource.status));
}
