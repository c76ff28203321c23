import type { Version } from './versions.ts';

export type Effect = 'read' | 'write' | 'order';
export type ResourceKind = 'cart' | 'checkout' | 'booking';
export type Subject = ResourceKind | 'catalog' | 'location' | 'ask' | 'order';
export type Action = 'search' | 'lookup' | 'get' | 'create' | 'update' | 'complete' | 'cancel';

export interface Operation {
  tool: string;
  /** Older names, whose arguments are flat. */
  aliases: readonly string[];
  service: string;
  capability: string;
  since: Version;
  subject: Subject;
  action: Action;
  effect: Effect;
  /** The argument whose value is the REST body. */
  bodyKey: string | null;
  /** `{id}` in the path is the `id` argument. */
  rest: { method: 'GET' | 'POST' | 'PUT'; path: string };
}

type Family = Pick<Operation, 'service' | 'capability' | 'since'>;

function family(service: string, capability: string, since: Version): Family {
  return { service: `dev.ucp.${service}`, capability: `dev.ucp.${service}.${capability}`, since };
}

function query(tool: string, from: Family, subject: Subject, action: Action, path: string, alias?: string): Operation {
  const aliases = alias ? [alias] : [];
  return { tool, aliases, ...from, subject, action, effect: 'read', bodyKey: subject, rest: { method: 'POST', path } };
}

/** Carts, checkouts and bookings are all made, read, replaced and ended in the same way. */
function lifecycle(noun: string, from: Family, subject: Subject, path: string, actions: Action[]): Operation[] {
  const steps: [Action, Effect, Operation['rest']['method'], string, boolean][] = [
    ['create', 'write', 'POST', path, true],
    ['get', 'read', 'GET', `${path}/{id}`, false],
    ['update', 'write', 'PUT', `${path}/{id}`, true],
    ['complete', 'order', 'POST', `${path}/{id}/complete`, true],
    ['cancel', 'write', 'POST', `${path}/{id}/cancel`, false],
  ];
  return steps
    .filter(([action]) => actions.includes(action))
    .map(([action, effect, method, route, hasBody]) => ({
      tool: `${action}_${noun}`,
      aliases: [],
      ...from,
      subject,
      action,
      effect,
      bodyKey: hasBody ? subject : null,
      rest: { method, path: route },
    }));
}

const SEARCH = family('shopping', 'catalog.search', '2026-04-08');
const LOOKUP = family('shopping', 'catalog.lookup', '2026-04-08');
const common = (capability: string): Family => family('common', capability, '2026-08-25');
const KEPT: Action[] = ['create', 'get', 'update', 'cancel'];
const PAID: Action[] = [...KEPT, 'complete'];

export const OPERATIONS: readonly Operation[] = [
  query('search_catalog', SEARCH, 'catalog', 'search', '/catalog/search', 'search_shop_catalog'),
  query('lookup_catalog', LOOKUP, 'catalog', 'lookup', '/catalog/lookup'),
  query('get_product', LOOKUP, 'catalog', 'get', '/catalog/product', 'get_product_details'),
  ...lifecycle('cart', family('shopping', 'cart', '2026-04-08'), 'cart', '/carts', KEPT),
  ...lifecycle('checkout', family('shopping', 'checkout', '2026-01-11'), 'checkout', '/checkout-sessions', PAID),
  ...lifecycle('order', family('shopping', 'order', '2026-04-08'), 'order', '/orders', ['get']),
  ...lifecycle('booking_session', family('lodging', 'booking', '2026-09-24'), 'booking', '/booking-sessions', PAID),
  query('search_locations', common('location.search'), 'location', 'search', '/locations/search'),
  query('lookup_locations', common('location.lookup'), 'location', 'lookup', '/locations/lookup'),
  query('ask_business', common('ask'), 'ask', 'search', '/ask'),
];

/** The operation that a tool's name, current or older, stands for. */
export function operationFor(tool: string): Operation | undefined {
  return OPERATIONS.find((operation) => operation.tool === tool || operation.aliases.includes(tool));
}

export function operationOn(subject: Subject, action: Action): Operation | undefined {
  return OPERATIONS.find((operation) => operation.subject === subject && operation.action === action);
}
