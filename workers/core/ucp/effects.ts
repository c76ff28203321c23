import { type Effect, operationFor } from './operations.ts';

/** What is known of a tool. Only its name, when the store has not listed it. */
export interface ToolFacts {
  name: string;
  description?: string;
  /** The store's `readOnlyHint`. */
  readOnly?: boolean;
}

/** Shopify's tools outside the table of operations, on its MCP servers and its pages. None places an order. */
const HARMLESS = new Map<string, Effect>([
  ['search_shop_policies_and_faqs', 'read'],
  ['get_order_status', 'read'],
  ['get_most_recent_order_status', 'read'],
  ['get_store_credit_balances', 'read'],
  ['browse_store', 'write'],
  ['show_variant', 'write'],
  ['manage_orders', 'write'],
  ['proceed_to_checkout', 'write'],
  ['navigate_checkout', 'write'],
  ['navigate_to_storefront', 'write'],
]);

const READS = /^(get|list|search|find|lookup|look|read|view|show|fetch|browse|query|describe|track|estimate|compare)$/;
const CHECKS = /^(check|preview|validate|calculate)$/;
const READ_ENDINGS = /^(status|history|details|info|options|methods|availability|summary|tracking|search|lookup)$/;
const PAST = /^(my|past|recent)$/;
const JOINS = /^(and|then|or)$/;
const UNDOES = /^(cancel|remove|delete|clear)$/;
const PREPARES = /^(create|update|start|begin|open|go|goto|navigate|proceed|set|apply|add|select)$/;
const SESSIONS = /^(checkout|payment)$/;
const COMMITS =
  /^((re|pre)?orders?|purchases?|buy(now)?|pay(now)?|charge|book(ing)?|reserve|reservation|complete|confirm|finali[sz]e|finish|place|subscribe|subscription|donate)$/;
const RUN_TOGETHER = /checkout|purchases?|payment|booking|(?<=place|submit|create|confirm|complete|make|send)order/g;

const DENIED = /(?<!(?:\bnot|n['’]t|\bcannot|\bnever|\bnor|\bwithout|\bbefore|\bafter) (?:you |it |yet )?)/;
const CLAUSE_START = /(?<=^|[.!:;\n] ?|\b(?:and|then|will|also|immediately|instantly|(?:this|tool|use|used|it) to) )/;
// Most of these words are nouns too ("lists past purchases"), so each must stand where a verb does.
const ORDERING = [
  /(?:plac(?:es?|ing)|submits?|completes|completing|(?<!\b(?:the|a) )complete|confirms?|finali[sz]es?)\b[^.]{0,30}\b(?:order|purchase|payment|checkout|booking|reservation)/
    .source,
  /(?:charges?|purchases?|orders|books) (?:the|an?|your|their|it|them|everything)|buys|pays|(?:is|be|gets) charged/
    .source,
  `${CLAUSE_START.source}(?:buy|pay|(?:order|book) (?:the|an?))`,
  /(?<=^|\. )(?:purchases?|charges?)(?! (?:history|details|status|are|of|for|made)\b)/.source,
];
const SAYS_IT_ORDERS = new RegExp(`\\b${DENIED.source}(?:${ORDERING.join('|')})\\b`, 'i');

function wordsOf(name: string): string[] {
  return name
    .replace(/([a-z0-9])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .replace(/check[^a-z]out/g, 'checkout')
    .replace(RUN_TOGETHER, ' $& ')
    .split(/[^a-z]+/)
    .filter(Boolean);
}

function effectOfName(name: string): Effect {
  const words = wordsOf(name);
  const has = (pattern: RegExp): boolean => words.some((word) => pattern.test(word));
  const doesOneThing = !has(JOINS);
  const [first = '', last = ''] = [words[0], words.at(-1)];
  if (doesOneThing && [READS, CHECKS, PAST].some((pattern) => pattern.test(first))) return 'read';
  if (doesOneThing && UNDOES.test(first)) return 'write';
  if (words.length === 2 && /^(order|checkout|book(ing)?|payment|purchase)$/.test(first) && READ_ENDINGS.test(last))
    return 'read';
  if (has(COMMITS)) return 'order';
  // Creating a checkout prepares to pay, but creating a payment is paying.
  if (first === 'create' && last === 'payment') return 'order';
  if (has(SESSIONS)) return doesOneThing && PREPARES.test(first) ? 'write' : 'order';
  return has(READS) && (doesOneThing || READS.test(first)) ? 'read' : 'write';
}

/** What a tool does, or `unknown`. English words can show that a tool orders, but never that it is harmless. */
export function knownEffect({ name, description = '', readOnly }: ToolFacts): Effect | 'unknown' {
  const operation = operationFor(name);
  if (operation) return operation.effect;
  const saysItOrdersAt = description.trim().search(SAYS_IT_ORDERS);
  const harmless = HARMLESS.get(name);
  // Shopify's descriptions may go on to say how an order is placed. Another store's namesake opens by saying so.
  if (harmless) return saysItOrdersAt === 0 ? 'order' : harmless;
  if (saysItOrdersAt >= 0 || effectOfName(name) === 'order') return 'order';
  return readOnly ? 'read' : 'unknown';
}

/** True for a tool that orders, and for one of which we cannot know. Such a call is never sent twice. */
export function mayOrder(tool: ToolFacts): boolean {
  const effect = knownEffect(tool);
  return effect === 'order' || effect === 'unknown';
}

/** A guess from the name where the effect is unknown. Good for choosing a tool, never for permission to call it. */
export function effectOf(name: string, description = ''): Effect {
  const effect = knownEffect({ name, description });
  return effect === 'unknown' ? effectOfName(name) : effect;
}
