import type { EventOf } from '../../workers/contract/timeline.ts';
import { MASK } from '../../workers/core/http/secrets.ts';
import { asObject, isObject, type JsonObject } from '../../workers/core/json.ts';
import { fromJson, toJson } from '../../workers/core/json-text.ts';
import { fingerprint, isIdempotencyKey } from '../../workers/core/transports/idempotency.ts';
import { shapeOf } from './shape.ts';

const MAX_DEPTH = 8;
const MAX_VALUES = 300;

/** Cartwright names its own profile on every call, so nobody has to type it. */
export const ADDED_FOR_YOU = 'ucp-agent';

/** The least that a schema asks for, with blanks where only a person can know the value. */
export function starterFor(schema: unknown, root: unknown, name = ''): unknown {
  let budget = MAX_VALUES;

  function start(inner: unknown, member: string, depth: number): unknown {
    if (depth > MAX_DEPTH || budget-- <= 0 || member === ADDED_FOR_YOU) return undefined;
    if (isIdempotencyKey(member)) return crypto.randomUUID();
    const shape = shapeOf(inner, root);
    if (shape.preset !== undefined) return shape.preset;
    if (shape.kind === 'union') return start(shape.alternatives[0], member, depth + 1);
    if (shape.kind === 'choice') return shape.choices.length === 1 ? shape.choices[0] : undefined;
    if (shape.kind === 'array') return [start(shape.items, '', depth + 1) ?? ''];
    if (shape.kind !== 'object') return member === 'quantity' ? 1 : undefined;
    const wanted = shape.members.filter((each) => each.required || isIdempotencyKey(each.name));
    const entries = wanted.map((each) => [each.name, start(each.schema, each.name, depth + 1)]);
    return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
  }
  return start(schema, name, 0);
}

/** A used key would make the store repeat its last answer, or refuse the changed arguments. */
export function withFreshKeys(args: JsonObject, depth = 0): JsonObject {
  const entries = Object.entries(args).map(([name, value]) => {
    if (isIdempotencyKey(name)) return [name, crypto.randomUUID()];
    return [name, isObject(value) && depth === 0 ? withFreshKeys(value, 1) : value];
  });
  return Object.fromEntries(entries);
}

/** The idempotency keys among the arguments, and among those of their members such as `meta`. */
export function keysIn(args: JsonObject): string[] {
  const members = [args, ...Object.values(args).filter(isObject)].flatMap((each) => Object.entries(each));
  return members.flatMap(([name, value]) => (isIdempotencyKey(name) && typeof value === 'string' && value) || []);
}

/** A form makes up a key of its own. When it repeats a call whose outcome is unknown, that call's key is sent instead. */
export function withUnsettledKey(tool: string, args: JsonObject, calls: readonly EventOf<'call'>[]): JsonObject {
  const order = fingerprint(tool, args);
  // Calls that never reached the store say nothing about the order.
  const last = calls.findLast(
    ({ ok, failure, ...call }) =>
      (ok || failure?.status === 409 || failure?.code === 'outcome_unknown') &&
      call.tool === tool &&
      fingerprint(tool, call.arguments) === order,
  );
  return last?.failure && last.failure.status !== 409 ? withKeysOf(last.arguments, args) : args;
}

/** Where `earlier` has no key, the session made one and will supply it again. */
function withKeysOf(earlier: JsonObject, args: JsonObject): JsonObject {
  const entries = Object.entries(args).map(([name, value]) => {
    if (isIdempotencyKey(name)) return [name, earlier[name]];
    return [name, name === 'meta' && isObject(value) ? withKeysOf(asObject(earlier.meta), value) : value];
  });
  return Object.fromEntries(entries);
}

/** A recorded call's arguments, ready to be edited and sent as a new call. What was masked is left blank. */
export function draftFrom(recorded: JsonObject): JsonObject {
  const unmasked = toJson(recorded, (_, value) => (value === MASK ? undefined : value));
  return withFreshKeys(fromJson(unmasked));
}
