import { clip } from '../../text.ts';
import { nameOf, productsShown, type Shown } from './catalog.ts';
import { each, type Result, type Rule, type Sighting, seen, told } from './rule.ts';
import { contentsOf } from './state.ts';
import { ofKind, type Reply, type Trail } from './trail.ts';

/** Pairs what was seen over REST with its counterpart over MCP, and compares them. */
function compare<Subject extends { reply: Reply }>(
  trail: Trail,
  subjects: Subject[],
  keyOf: (subject: Subject) => string,
  look: (mcp: Subject, rest: Subject) => Sighting | undefined,
): Result {
  if ((trail.recording.store?.transports.length ?? 0) < 2) return 'The store has only one transport.';
  const overMcp = new Map(
    subjects.filter(({ reply }) => reply.transport === 'mcp').map((subject) => [keyOf(subject), subject]),
  );
  const pairs = subjects.flatMap((rest) => {
    const mcp = rest.reply.transport === 'rest' && overMcp.get(keyOf(rest));
    return mcp ? [{ mcp, rest }] : [];
  });
  return each(pairs, 'Nothing alike was seen over both transports.', ({ mcp, rest }) => look(mcp, rest));
}

function productDifference({ product: mcp }: Shown, { product: rest, reply, path }: Shown): Sighting | undefined {
  const differs = (what: string, left: unknown, right: unknown, ...at: (string | number)[]): Sighting =>
    seen(reply, `${what} is ${told(left)} over MCP, but ${told(right)} over REST.`, ...path, ...at);
  if (mcp.id !== rest.id) return differs(`The id of ${nameOf(rest)}`, mcp.id, rest.id, 'id');
  const prices = new Map(mcp.variants.map(({ id, price }) => [id, `${price?.amount} ${price?.currency}`]));
  if (rest.variants.length > 0 && !rest.variants.some(({ id }) => prices.has(id))) {
    return differs(
      `The first variant of ${nameOf(rest)}`,
      mcp.variants[0]?.id,
      rest.variants[0]?.id,
      'variants',
      0,
      'id',
    );
  }
  for (const [index, { id, price }] of rest.variants.entries()) {
    const [left, right] = [prices.get(id), `${price?.amount} ${price?.currency}`];
    if (left && left !== right)
      return differs(`The price of ${clip(id ?? '', 80)}`, left, right, 'variants', index, 'price');
  }
  return undefined;
}

/** The products that their title tells apart from the rest of their reply. */
function distinctlyTitled(trail: Trail): Shown[] {
  const shown = productsShown(trail).filter(({ reply }) => reply.purpose === 'journey' || reply.purpose === 'lookup');
  const idsByTitle = new Map<string, Set<unknown>>();
  const keyOf = ({ reply, product }: Shown): string => `${reply.transport} ${product.title}`;
  for (const each of shown)
    idsByTitle.set(keyOf(each), (idsByTitle.get(keyOf(each)) ?? new Set()).add(each.product.id));
  return shown.filter((each) => idsByTitle.get(keyOf(each))?.size === 1);
}

function totalsOf({ resource }: Reply): string {
  return `${clip(
    resource.totals
      .map(({ type, amount }) => `${type} ${amount}`)
      .sort()
      .join(', '),
  )} ${clip(resource.currency ?? '', 8)}`;
}

export const parityRules: Rule[] = [
  {
    id: 'parity-catalog',
    title: 'MCP and REST give the same ids and prices',
    severity: 'error',
    practical: true,
    since: '2026-04-08',
    page: 'overview',
    fix: 'Serve both transports from one catalogue. An agent may find an item over one and buy it over the other.',
    check: (trail) =>
      compare(
        trail,
        distinctlyTitled(trail),
        ({ reply, product }) => `${reply.tool} ${product.title}`,
        productDifference,
      ),
  },
  {
    id: 'parity-totals',
    title: 'MCP and REST give the same totals',
    severity: 'error',
    practical: true,
    page: 'overview',
    fix: 'Price both transports with the same code.',
    check: (trail) =>
      compare(
        trail,
        ofKind(trail, 'cart', 'checkout', 'booking')
          .filter(
            ({ purpose, resource }) =>
              purpose === 'open' ||
              purpose === 'sample' ||
              (purpose === 'journey' && resource.status === 'ready_for_complete'),
          )
          .map((reply) => ({ reply })),
        ({ reply }) => JSON.stringify([reply.purpose, reply.tool, contentsOf(reply.body)]),
        ({ reply: mcp }, { reply: rest }) => {
          const message = `For the same basket, ${rest.tool} gives ${totalsOf(mcp)} over MCP, but ${totalsOf(rest)} over REST.`;
          return totalsOf(mcp) === totalsOf(rest) ? undefined : seen(rest, message, 'totals');
        },
      ),
  },
];
