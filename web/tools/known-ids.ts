import type { TimelineEvent } from '../../workers/contract/timeline.ts';
import { asObject, asString, isContainer, isObject } from '../../workers/core/json.ts';
import { operationFor } from '../../workers/core/ucp/operations.ts';

/** An id that the store gave in an earlier reply. */
export interface KnownId {
  id: string;
  /** What it is the id of, from where it stood: "variant", "checkout", "line_item". */
  noun: string;
  label: string;
}

export type Path = readonly (string | number)[];

const CALLS_READ = 20;
const VALUES_READ = 5000;
const SYNONYMS = new Map([
  ['item', ['variant', 'item', 'product']],
  ['catalog', ['product']],
]);

function singular(name: string): string {
  return name.replace(/ies$/, 'y').replace(/s$/, '');
}

/** What a tool is about: "checkout" for `get_checkout`. */
function subjectOf(tool: string): string {
  return operationFor(tool)?.subject ?? singular(tool.split('_').at(-1) ?? '');
}

function idsIn(payload: unknown, subject: string): KnownId[] {
  const found: KnownId[] = [];
  const queue = [{ value: payload, noun: subject, owner: '' }];
  for (const { value, noun, owner } of queue) {
    if (!isContainer(value)) continue;
    const { id, title, name, label } = asObject(value);
    const own = asString(title ?? name ?? label) ?? '';
    if (typeof id === 'string' && id !== '')
      found.push({ id, noun, label: [noun === 'variant' && owner, own].filter(Boolean).join(': ') });
    for (const [key, inner] of Object.entries(value).slice(0, Math.max(0, VALUES_READ - queue.length))) {
      // A registry's keys are reverse domains, which say nothing of what its entries are.
      const named = isObject(value) && !key.includes('.');
      if (isContainer(inner)) queue.push({ value: inner, noun: named ? singular(key) : noun, owner: own || owner });
    }
  }
  return found;
}

/** Newest first. */
export function knownIds(events: readonly TimelineEvent[]): KnownId[] {
  const calls = events
    .filter((event) => event.type === 'call')
    .slice(-CALLS_READ)
    .reverse();
  const ids = new Map<string, KnownId>();
  for (const known of calls.flatMap((call) => idsIn(call.payload, subjectOf(call.tool)))) {
    const key = `${known.noun} ${known.id}`;
    if (!ids.has(key)) ids.set(key, known);
  }
  return [...ids.values()];
}

/** The ids that suit a field, best first. Nothing for a field that takes no id. */
export function idsFor(path: Path, tool: string, ids: readonly KnownId[]): KnownId[] {
  const [field = '', parent] = path.filter((step) => typeof step === 'string').reverse();
  const match = /^(?:selected_)?(?:(.+)_)?ids?$/.exec(field);
  if (!match) return [];
  const noun = match[1] ?? (parent ? singular(parent) : subjectOf(tool));
  const nouns = SYNONYMS.get(noun) ?? [noun];
  const candidates = nouns.map((wanted) => ids.filter((known) => known.noun === wanted));
  return candidates.find((found) => found.length > 0) ?? ids.filter((known) => known.noun.endsWith(`_${nouns[0]}`));
}
