import { type Effect, operationFor } from './operations.ts';

const READS = /^(get|list|search|find|lookup|look|read|view|show|fetch|browse|query|describe|track|estimate|compare)$/;
const READ_ENDINGS = /^(status|history|details|info|options|methods|availability)$/;
const JOINS = /^(and|then|or)$/;
const UNDOES = /^(cancel|remove|delete|clear)$/;
const PREPARES = /^(create|update|start|begin|open|go|proceed|set|apply|add|select)$/;
const SESSIONS = /^(checkout|payment)$/;
const COMMITS =
  /^((re|pre)?orders?|purchases?|buy(now)?|pay|charge|book(ing)?|reserve|reservation|complete|confirm|finali[sz]e|finish|place|subscribe|subscription|donate)$/;
const SAYS_IT_COMMITS =
  /\b(plac(e|es|ing)|submits?|complet(e|es|ing)|confirms?|finali[sz]es?)\b[^.]{0,30}\b(order|purchase|payment|checkout|booking|reservation)\b|\b(charges?|buys?|pays?|purchases?)\b/i;

function wordsOf(name: string): string[] {
  return name
    .replace(/([a-z0-9])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .replace(/check[^a-z]out/g, 'checkout')
    .split(/[^a-z]+/)
    .filter(Boolean);
}

function effectOfName(name: string): Effect {
  const words = wordsOf(name);
  const has = (pattern: RegExp): boolean => words.some((word) => pattern.test(word));
  const doesOneThing = !has(JOINS);
  const [first = '', last = ''] = [words[0], words.at(-1)];
  if (doesOneThing && READS.test(first)) return 'read';
  if (doesOneThing && UNDOES.test(first)) return 'write';
  if (words.length === 2 && /^(order|checkout|booking|payment)$/.test(first) && READ_ENDINGS.test(last)) return 'read';
  if (has(COMMITS)) return 'order';
  // Creating a checkout prepares to pay, but creating a payment is paying.
  if (first === 'create' && last === 'payment') return 'order';
  if (has(SESSIONS)) return doesOneThing && PREPARES.test(first) ? 'write' : 'order';
  return has(READS) && (doesOneThing || READS.test(first)) ? 'read' : 'write';
}

/**
 * Whether a tool reads, writes, or places an order (or may). The table decides for the protocol's own tools. Others are
 * judged by name, and what the store says about one can only make us warier, never lift the guard.
 */
export function effectOf(name: string, description = ''): Effect {
  const known = operationFor(name)?.effect;
  if (known) return known;
  const effect = effectOfName(name);
  return effect === 'write' && SAYS_IT_COMMITS.test(description) ? 'order' : effect;
}
