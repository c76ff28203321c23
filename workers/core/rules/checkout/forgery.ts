import { asObject, isSame, type JsonObject, objectsIn } from '../../json.ts';
import { type BasketKind, INVALID, lacksBasket, TestBasket } from '../../scenarios/basket.ts';
import { defineProbe, type Probe } from '../../scenarios/scenario.ts';
import { formatValue } from '../../text.ts';
import { repeatsIdInUpdate, versionHas } from '../../ucp/dialect.ts';
import { valueAt } from '../../ucp/models/issues.ts';
import type { Artifacts, Reply } from '../artifacts.ts';
import { type AuditRule, defineRules, each, report, whyNotTried } from '../audit-rule.ts';
import type { Result } from '../rule.ts';
import { FORGERY } from './history.ts';
import { amountOf } from './totals.ts';

type Step = 'forged-create' | 'priced-create' | 'plain-create' | 'forged-update' | 'priced-update' | 'cancel';
type Path = (string | number)[];

const FORGED_URL = 'https://example.com/set-by-the-caller';
const FORGED_TEXT = 'Set by the caller';

function totalling(amount: number): JsonObject[] {
  return ['subtotal', 'total'].map((type) => ({ type, amount }));
}

function withPrice(body: JsonObject, price: number, more: JsonObject = {}): JsonObject {
  const line_items = objectsIn(body.line_items).map((line) => ({
    ...line,
    ...more,
    item: { ...asObject(line.item), price, title: FORGED_TEXT },
  }));
  return { ...body, line_items };
}

/** Each amount differs, to show which one the store believed. */
function forged(body: JsonObject, price: number, kind: BasketKind, version: string, isUpdate: boolean): JsonObject {
  return {
    ...withPrice(body, price, { totals: totalling(price + 2) }),
    totals: totalling(price + 4),
    continue_url: FORGED_URL,
    expires_at: '2099-01-01T00:00:00Z',
    // XTS is the code that ISO 4217 keeps for tests. In January the caller does name the currency.
    ...(!versionHas(version, 'currencyInRequests') && { currency: 'XTS' }),
    ...(!(isUpdate && repeatsIdInUpdate(version, kind)) && { id: `set-by-the-caller-${crypto.randomUUID()}` }),
    // A store that believed `completed` might ship the goods.
    ...(kind === 'checkout' && { status: 'canceled', order: { id: FORGED_TEXT, permalink_url: FORGED_URL } }),
  };
}

/** Sends what only the store may set. If that is refused, it sends the price alone, which may be what slips through. */
function forgeryProbe(kind: BasketKind, priority: number): Probe<Step> {
  return defineProbe({
    id: `${FORGERY}-${kind}`,
    priority,
    ...(kind === 'cart' && { once: true }),
    steps: ['forged-create', 'priced-create', 'plain-create', 'forged-update', 'priced-update', 'cancel'],
    requests: 3,
    skipIf: lacksBasket(kind),
    async run(context) {
      const basket = new TestBasket(context, kind);
      const real = Number(context.session?.last.lineItems?.[0]?.price?.amount);
      const price = real < 10 ? 101 : 1;
      const plain = (): JsonObject => basket.body({ lines: [basket.line(context.itemId ?? '', 1)] });
      for (const action of ['create', 'update'] as const) {
        const body = forged(plain(), price, kind, context.store.version, action === 'update');
        if (!(await basket.send(`forged-${action}`, action, body, INVALID)).accepted)
          await basket.send(`priced-${action}`, action, withPrice(plain(), price), INVALID);
        if (!basket.held) await basket.send('plain-create', 'create', plain());
        if (!basket.held) return;
      }
      // Its status cannot be trusted to say whether the clean-up is needed.
      await basket.send('cancel', 'cancel');
    },
  });
}

const checkoutForgeryProbe = forgeryProbe('checkout', 98);
const PROBES = [checkoutForgeryProbe, forgeryProbe('cart', 87)];

/** In a form that survives a store's reformatting. */
function memberAt(body: unknown, path: Path): unknown {
  const value = valueAt(body, path);
  if (path.at(-1) === 'expires_at') return typeof value === 'string' ? value.slice(0, 4) : undefined;
  return path.at(-1) === 'totals' ? (amountOf(value, 'total') ?? amountOf(value, 'subtotal')) : value;
}

function believed({ sent, body }: Reply, paths: Path[]): Path[] {
  return paths.filter((path) => {
    const value = memberAt(sent, path);
    // An update may have to repeat the real id, and January's requests name the currency.
    const isOwn =
      (path[0] === 'id' && !String(value).startsWith('set-by')) || (path[0] === 'currency' && value !== 'XTS');
    return value !== undefined && !isOwn && isSame(value, memberAt(body, path));
  });
}

function judgeForgeries(audit: Artifacts, look: Parameters<typeof each<Reply>>[2]): Result {
  const answers = audit.replies.filter(
    ({ scenario, variation, outcome }) =>
      scenario.startsWith(FORGERY) && variation === 'invalid' && outcome !== 'unanswered' && outcome !== 'crashed',
  );
  return each(
    answers,
    whyNotTried(audit, checkoutForgeryProbe, 'forged-create'),
    (reply) => reply.accepted && look(reply),
  );
}

function nameOf(path: Path): string {
  return path.length === 3 ? `a line's totals` : path.slice(-2).join('.');
}

const PRICE = ['line_items', 0, 'item', 'price'];
const AMOUNTS: Path[] = [PRICE, ['line_items', 0, 'totals'], ['totals'], ['currency']];
const OTHERS: Path[] = [
  ['id'],
  ['status'],
  ['order', 'id'],
  ['continue_url'],
  ['expires_at'],
  ['line_items', 0, 'item', 'title'],
];

export const forgeryRules: AuditRule[] = defineRules({ severity: 'error', page: 'checkout' }, [
  {
    id: 'caller-price',
    title: 'The caller cannot set a price, a total or the currency',
    impact: 'money',
    fix: 'Take only `item.id` and `quantity` from a line, and price it from your own catalog. The schema leaves `item.price`, `totals` and `currency` out of requests.',
    needs: PROBES,
    check: (audit) =>
      judgeForgeries(audit, (reply) => {
        // A store may show its own price and still add up the caller's.
        const sum = Number(memberAt(reply.sent, PRICE)) * Number(memberAt(reply.sent, ['line_items', 0, 'quantity']));
        const [path = amountOf(reply.body.totals, 'subtotal') === sum ? PRICE : undefined] = believed(reply, AMOUNTS);
        if (!path) return undefined;
        const message = `${reply.tool} took ${nameOf(path)} from the request: ${formatValue(memberAt(reply.sent, path))}.`;
        return report(reply, message, ...path);
      }),
  },
  {
    id: 'caller-members',
    title: 'The caller cannot set what only the store may',
    fix: 'Build the reply from the members that a request may have. Do not copy the request into it, or into what you store.',
    needs: PROBES,
    check: (audit) =>
      judgeForgeries(audit, (reply) => {
        const paths = believed(reply, OTHERS);
        const message = `${reply.tool} took ${paths.map(nameOf).join(', ')} from the request.`;
        return paths[0] && report(reply, message, ...paths[0]);
      }),
  },
]);
