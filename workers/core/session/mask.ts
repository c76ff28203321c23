import { isObject, tryParse } from '../json.ts';
import { limits } from '../limits.ts';
import { type Hide, hideInIds, hideInLink } from '../net/link-secrets.ts';
import { MASK } from '../net/secrets.ts';
import type { Echoes } from './echoes.ts';
import {
  CAPABILITY_LINK,
  normaliseName,
  PREMISES,
  PRIVATE_GROUP,
  PRIVATE_LEAF,
  SCHEMA,
  STRUCTURAL,
} from './private-fields.ts';
import { hideContactDetails } from './private-text.ts';

/** Room for a reply at the depth limit, inside an event. Anything deeper is masked unread. */
const MAX_DEPTH = limits.jsonDepth + 32;
/** A string member in JSON that cannot be parsed because it was cut short, perhaps JSON inside JSON. */
const LOOSE_MEMBER = /("([\w.-]{1,64})\\{0,7}"\s{0,8}:\s{0,8}\\{0,7}")((?:[^"\\]|\\+[^"\\])*)/g;

interface Policy {
  hide: Hide;
  /** Masks what is private in free text, found under the member `name`. */
  text(text: string, name: string): string;
}

interface Place {
  name: string;
  zone: 'open' | 'private' | 'public';
  depth: number;
}

function enter(parent: Place, key: string): Place {
  const name = normaliseName(key);
  const depth = parent.depth + 1;
  const isPremises = parent.zone === 'open' && name === 'address' && PREMISES.test(parent.name);
  if (isPremises || parent.zone === 'public') return { name, depth, zone: 'public' };
  if (STRUCTURAL.test(name)) return { name, depth, zone: 'open' };
  return { name, depth, zone: PRIVATE_GROUP.test(name) ? 'private' : parent.zone };
}

/** An `address` that is one string is private even on premises, since a line item has free-form `properties` too. */
function isPrivate(place: Place): boolean {
  return (
    place.zone === 'private' || (PRIVATE_LEAF.test(place.name) && (place.zone === 'open' || place.name === 'address'))
  );
}

/** Bodies, and the text copy of an MCP result, are JSON inside a string. Untouched text keeps its layout. */
function maskString(text: string, place: Place, policy: Policy): string {
  const parsed = /^\s*[[{]/.test(text) ? tryParse(text) : undefined;
  if (parsed !== undefined) {
    const masked = walk(parsed, { ...place, depth: place.depth + 1 }, policy);
    return masked === parsed ? text : JSON.stringify(masked);
  }
  const inner = { ...place, depth: place.depth + 1 };
  const loose = text
    .replace(/^(data: ?)(\{.*)$/gm, (_, field: string, data: string) => field + maskString(data, inner, policy))
    .replace(LOOSE_MEMBER, (whole, lead: string, key: string, value: string) => {
      const member = enter(place, key);
      if (value && isPrivate(member)) return lead + policy.hide(value);
      return CAPABILITY_LINK.test(member.name) ? lead + policy.text(value, member.name) : whole;
    });
  return policy.text(loose, place.name);
}

/** Returns `value` itself when nothing in it is private. */
function walk(value: unknown, place: Place, policy: Policy): unknown {
  if (place.depth > MAX_DEPTH) return MASK;
  if (SCHEMA.test(place.name)) return value;
  if (typeof value === 'string' || typeof value === 'number') {
    if (value !== '' && isPrivate(place)) return policy.hide(String(value));
    return typeof value === 'string' ? maskString(value, place, policy) : value;
  }
  if (Array.isArray(value)) {
    const items = value.map((item) => walk(item, { ...place, depth: place.depth + 1 }, policy));
    return items.every((item, index) => item === value[index]) ? value : items;
  }
  if (!isObject(value)) return value;
  let changed = false;
  const members = Object.entries(value).map(([key, member]) => {
    // A map may be keyed by an id or an address.
    const maskedKey = /^[a-z_-]*$/i.test(key) ? key : policy.text(key, '');
    const masked = walk(member, enter(place, key), policy);
    changed ||= masked !== member || maskedKey !== key;
    return [maskedKey, masked];
  });
  return changed ? Object.fromEntries(members) : value;
}

function apply<T>(value: T, policy: Policy): T {
  return walk(value, { name: '', zone: 'open', depth: 0 }, policy) as T;
}

function sharePolicy(hide: Hide, echoes?: Echoes): Policy {
  const text = (original: string, name: string): string => {
    const linkless = CAPABILITY_LINK.test(name) ? hideInLink(original, hide) : original;
    const masked = hideContactDetails(hideInIds(linkless, hide), hide);
    // A guest called "live" must not cost every hold its status; ids are still searched, for the secrets in them.
    return echoes && (name === 'id' || !STRUCTURAL.test(name)) ? echoes.replace(masked, MASK) : masked;
  };
  return { hide, text };
}

/** Everything that a share would mask in `value`, so that it can also be masked where it turns up unlabelled. */
export function findPrivateValues(value: unknown): Set<string> {
  const found = new Set<string>();
  const note = (secret: string): string => {
    if (!secret.includes(MASK)) found.add(secret);
    return MASK;
  };
  apply(value, sharePolicy(note));
  return found;
}

/** Masks personal data, credentials and the secrets inside ids and links, and every echo of those known. */
export function maskForShare<T>(value: T, echoes: Echoes): T {
  return apply(
    value,
    sharePolicy(() => MASK, echoes),
  );
}
