import type { Capability, PromptVariant } from '../../../contract/discover.ts';
import { asObject, asString } from '../../json.ts';
import { clip } from '../../text.ts';
import { activeNames, BOOKING, CART, CHECKOUT, isSpecName, LOOKUP, OWN_CAPABILITIES, SEARCH } from '../capabilities.ts';
import { authorityViolation, isReverseDomain, ownerOf } from '../profile/names.ts';
import type { CapabilityEntry, Profile } from '../profile/read.ts';
import type { Version } from '../versions.ts';
import { sharesVersion } from './version.ts';

export interface Intersection {
  capabilities: Capability[];
  /** Each extension that survived the first cut, with its parents that are still there. None means it was dropped. */
  extensions: { name: string; parents: string[] }[];
  promptVariant: PromptVariant;
}

type Decision = Pick<Capability, 'status' | 'reason'>;

/** Works out which of a store's capabilities are in play at `version`, and why the others are not. */
export function intersect(profile: Profile, version: Version): Intersection {
  const chosen = new Map<string, { entry: CapabilityEntry; decision: Decision }>();
  for (const entry of profile.capabilities) {
    const decision = decide(entry, version, profile.version);
    const earlier = chosen.get(entry.name)?.decision.status;
    if (!earlier || (earlier === 'excluded' && decision.status !== 'excluded'))
      chosen.set(entry.name, { entry, decision });
  }
  const candidates = [...chosen.values()].flatMap(({ entry, decision }) =>
    decision.status === 'excluded' ? [] : [entry],
  );
  const kept = rootedNames(candidates);
  const capabilities = [...chosen.values()].map(({ entry, decision }): Capability => {
    const orphaned = decision.status !== 'excluded' && !kept.has(entry.name);
    return {
      name: entry.name,
      version: entry.version ?? null,
      kind: isSpecName(entry.name) ? 'spec' : 'vendor',
      ...(orphaned
        ? excluded(`Its parent is not available: it extends ${clip(parentsOf(entry).join(' or '))}.`)
        : decision),
      extends: parentsOf(entry),
    };
  });
  const extensions = candidates
    .filter((entry) => parentsOf(entry).length > 0)
    .map((entry) => ({ name: entry.name, parents: parentsOf(entry).filter((parent) => kept.has(parent)) }));
  return { capabilities, extensions, promptVariant: promptVariantFor(capabilities) };
}

function excluded(reason: string): Decision {
  return { status: 'excluded', reason };
}

function decide(entry: CapabilityEntry, version: Version, declared: string | null): Decision {
  if (!isReverseDomain(entry.name, '2026-08-25')) return excluded('Its name is not a reverse-domain name.');
  const violation = authorityViolation(entry, version);
  if (violation?.certain) {
    const owner = clip(ownerOf(entry.name));
    return excluded(`Its ${violation.field} URL is outside the authority of its name, https://${owner}.`);
  }
  const own = OWN_CAPABILITIES.find(({ name }) => name === entry.name);
  const boundToRelease = own !== undefined || (isSpecName(entry.name) && version >= '2026-08-25');
  if (boundToRelease && !sharesVersion(entry.version, version, declared)) {
    if (entry.version === undefined) return excluded('It declares no version.');
    return excluded(
      `No shared version: the store has ${clip(entry.version, 40)}, and Cartwright runs ${version} here.`,
    );
  }
  if (own && own.since > version) return excluded(`It does not exist at version ${version}: it began in ${own.since}.`);
  const range = asObject(asObject(entry.raw.requires).protocol);
  if (version < (asString(range.min) ?? version) || version > (asString(range.max) ?? version)) {
    return excluded(`It requires a protocol version other than ${version}.`);
  }
  if (own) return { status: 'active', reason: `Both sides run it at ${version}.` };
  const what = isSpecName(entry.name) ? 'Cartwright does not run it' : `It is defined by ${clip(ownerOf(entry.name))}`;
  return { status: 'passthrough', reason: `${what}; its tools and fields pass through untouched.` };
}

/** What an entry extends. An extension of the specification's has its parents whether or not it says so. */
export function parentsOf(entry: CapabilityEntry): string[] {
  if (entry.parents.length > 0) return entry.parents;
  return Object.keys(OWN_CAPABILITIES.find(({ name }) => name === entry.name)?.parents ?? {});
}

/** The entries that extend nothing, and every extension that a chain of parents ties to one of those. */
export function rootedNames(entries: CapabilityEntry[]): Set<string> {
  const children = new Map<string, string[]>();
  const rooted = new Set<string>();
  for (const entry of entries) {
    const parents = parentsOf(entry);
    if (parents.length === 0) rooted.add(entry.name);
    for (const parent of parents) {
      const siblings = children.get(parent) ?? [];
      siblings.push(entry.name);
      children.set(parent, siblings);
    }
  }
  for (const name of rooted) for (const child of children.get(name) ?? []) rooted.add(child);
  return rooted;
}

function promptVariantFor(capabilities: Capability[]): PromptVariant {
  const active = activeNames(capabilities);
  const catalog = active.has(SEARCH) || active.has(LOOKUP);
  if (catalog && (active.has(CHECKOUT) || active.has(CART))) return 'shopping';
  if (active.has(BOOKING)) return 'lodging';
  if (active.has(CHECKOUT)) return 'checkout_only';
  return catalog ? 'catalog_only' : 'generic';
}
