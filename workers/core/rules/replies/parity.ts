import { toJson } from '../../json-text.ts';
import { clip, formatValue } from '../../text.ts';
import { type Artifacts, ofKind, type Reply } from '../artifacts.ts';
import { type AuditRule, defineRules, each, isStep, report } from '../audit-rule.ts';
import { cartProbe } from '../cart/cart.ts';
import { lookupProbe } from '../catalog/lookup.ts';
import { nameOf, productsShown, type Shown } from '../catalog/products.ts';
import { contentsOf } from '../checkout/contents.ts';
import { lifecycleProbe } from '../checkout/lifecycle.ts';
import type { Result, Violation } from '../rule.ts';

/** Pairs what was seen over REST with its counterpart over MCP, and compares them. */
function compare<Subject extends { reply: Reply }>(
  audit: Artifacts,
  subjects: Subject[],
  keyOf: (subject: Subject) => string,
  look: (mcp: Subject, rest: Subject) => Violation | undefined,
): Result {
  if ((audit.recording.store?.transports.length ?? 0) < 2) return 'The store has only one transport.';
  const overMcp = new Map(
    subjects.filter(({ reply }) => reply.transport === 'mcp').map((subject) => [keyOf(subject), subject]),
  );
  const pairs = subjects.flatMap((rest) => {
    const mcp = rest.reply.transport === 'rest' && overMcp.get(keyOf(rest));
    return mcp ? [{ mcp, rest }] : [];
  });
  return each(pairs, 'Nothing alike was seen over both transports.', ({ mcp, rest }) => look(mcp, rest));
}

function productDifference({ product: mcp }: Shown, { product: rest, reply, path }: Shown): Violation | undefined {
  const differs = (what: string, left: unknown, right: unknown, ...at: (string | number)[]): Violation =>
    report(reply, `${what} is ${formatValue(left)} over MCP, but ${formatValue(right)} over REST.`, ...path, ...at);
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
function distinctlyTitled(audit: Artifacts): Shown[] {
  const shown = productsShown(audit).filter(
    ({ reply }) => reply.scenario === 'journey' || isStep(reply, lookupProbe, 'lookup'),
  );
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

export const parityRules: AuditRule[] = defineRules({ severity: 'error', practical: true, page: 'overview' }, [
  {
    id: 'parity-catalog',
    impact: 'money',
    title: 'MCP and REST give the same ids and prices',
    since: '2026-04-08',
    fix: 'Serve both transports from one catalog. An agent may find an item over one and buy it over the other.',
    needs: [lookupProbe],
    check: (audit) =>
      compare(
        audit,
        distinctlyTitled(audit),
        ({ reply, product }) => `${reply.tool} ${product.title}`,
        productDifference,
      ),
  },
  {
    id: 'parity-totals',
    impact: 'money',
    title: 'MCP and REST give the same totals',
    fix: 'Price both transports with the same code.',
    needs: [lifecycleProbe, cartProbe],
    check: (audit) =>
      compare(
        audit,
        ofKind(audit, 'cart', 'checkout', 'booking')
          .filter(
            (reply) =>
              isStep(reply, lifecycleProbe, 'open') ||
              isStep(reply, cartProbe, 'sample') ||
              (reply.scenario === 'journey' && reply.resource.status === 'ready_for_complete'),
          )
          .map((reply) => ({ reply })),
        ({ reply }) => toJson([reply.scenario, reply.tool, contentsOf(reply.body)]),
        ({ reply: mcp }, { reply: rest }) => {
          const message = `For the same basket, ${rest.tool} gives ${totalsOf(mcp)} over MCP, but ${totalsOf(rest)} over REST.`;
          return totalsOf(mcp) === totalsOf(rest) ? undefined : report(rest, message, 'totals');
        },
      ),
  },
]);
