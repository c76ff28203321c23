import { afterAll, expect, test } from 'vitest';
import { meddlingWith, startAuditor } from '../../../../test/support/audit.ts';
import { testContext } from '../../../../test/support/environment.ts';
import { startTestStore } from '../../../../test/support/test-store.ts';
import { audit } from '../../audit/audit.ts';
import { fromJson } from '../../json-text.ts';

const [auditor, shop] = await Promise.all([startAuditor(), startTestStore()]);
const auditThrough = meddlingWith(shop, auditor);
afterAll(() => Promise.all([auditor.close(), shop.close()]));

// biome-ignore lint/suspicious/noExplicitAny: test data
type Json = any;
type Change = (reply: Json, sent: Json, method: string) => unknown;

/** What these rules find at the flower shop over REST, when each of its baskets is changed on the way back. */
async function findingsWith(only_rules: string[], change: Change) {
  const { report } = await auditThrough(
    async ({ path, method, body }, forward) => {
      const response = await forward();
      const reply: Json = await response.json();
      if (path.includes('well-known')) reply.ucp.services['dev.ucp.shopping'].shift();
      if (reply.line_items) change(reply, fromJson(body || '{}'), method);
      return Response.json(reply, response);
    },
    { only_rules },
  );
  return report.findings.map(({ rule, severity, message }) => `${rule} ${severity}: ${message}`);
}

const totalsOf = (amount: number) => ['subtotal', 'total'].map((type) => ({ type, amount }));

test('a gift and a tidied buyer raise nothing', async () => {
  const rules = ['items-as-asked', 'update-replaces', 'buyer-kept', 'basket-isolated', 'line-price', 'read-back'];
  const findings = await findingsWith([...rules, 'subtotal-sum', 'line-total', 'cart-converts'], (reply) => {
    reply.line_items.push({
      id: 'gift',
      item: { id: 'card', title: 'Card', price: 0 },
      quantity: 1,
      totals: totalsOf(0),
    });
    if (reply.buyer?.phone_number)
      reply.buyer.phone_number = reply.buyer.phone_number.replace(/^\+1(\d{3})(\d{3})/, '($1) $2-');
    if (reply.buyer?.email) reply.buyer.email = reply.buyer.email.toUpperCase();
  });
  expect(findings).toEqual([]);
});

test.each<[string, string, Change]>([
  [
    'buyer-kept',
    'warning: … dropped buyer.phone_number that it was sent',
    (reply) => reply.buyer && delete reply.buyer.phone_number,
  ],
  [
    'buyer-kept',
    'error: update_checkout was sent buyer.first_name Zoë, and answered Zo?',
    (reply) => reply.status && reply.buyer?.first_name === 'Zoë' && Object.assign(reply.buyer, { first_name: 'Zo?' }),
  ],
  [
    'items-as-asked',
    'error: … asked for 1 × glass-vase-large, 4 × glass-vase-small and got 1 × glass-vase-large, 3 ×',
    (reply) =>
      reply.line_items.length === 3 && reply.line_items.at(-1).item.id === 'glass-vase-small' && reply.line_items.pop(),
  ],
  [
    'caller-price',
    'error: … took currency from the request: XTS',
    (reply, sent) => Object.assign(reply, { currency: sent.currency ?? reply.currency }),
  ],
  [
    'caller-price',
    'error: update_cart took totals from the request: 5',
    (reply, sent, method) =>
      method === 'PUT' && !reply.status && Object.assign(reply, { totals: sent.totals ?? reply.totals }),
  ],
  [
    'canceled-final',
    'error: get_checkout on a canceled checkout answered incomplete',
    (reply, _, method) =>
      method === 'GET' && reply.status === 'canceled' && Object.assign(reply, { status: 'incomplete' }),
  ],
])('%s gives %s', async (rule, message, change) => {
  const pattern = `${rule} ${message}`.replace('?', '\\?').replace('…', '.*');
  expect(await findingsWith([rule], change)).toEqual([expect.stringMatching(pattern)]);
});

test('a cancel that is answered by its key alone is found, and the checkout that it left open is canceled', async () => {
  const answers = new Map<unknown, string>();
  const { report } = await auditThrough(
    async ({ path, headers }, forward) => {
      if (!path.endsWith('/cancel')) return forward();
      const key = headers['idempotency-key'];
      if (!answers.has(key)) answers.set(key, await (await forward()).text());
      return new Response(answers.get(key), { headers: { 'content-type': 'application/json' } });
    },
    { only_rules: ['idempotent-conflict', 'id-stable'] },
  );
  expect(report.findings).toMatchObject([
    {
      severity: 'error',
      message: 'cancel_checkout with a used key returned another checkout, and left this one open.',
    },
  ]);
  expect(report.left_behind).toEqual([]);
});

test('a key that is ignored on create and update over MCP is only a warning', async () => {
  const { report } = await auditThrough(
    (request, forward) => {
      if (request.path === '/mcp' && /"(create|update)_/.test(request.body)) {
        const key = String(request.headers['idempotency-key']);
        const fresh = crypto.randomUUID();
        Object.assign(request, {
          body: request.body.replace(key, fresh),
          headers: { ...request.headers, 'idempotency-key': fresh },
        });
      }
      return forward();
    },
    { only_rules: ['idempotent-retry', 'idempotent-conflict'] },
  );
  expect(report.findings).toMatchObject([{ rule: 'idempotent-retry', severity: 'warning', transports: ['mcp'] }]);
});

test('shipping under another type is one finding', async () => {
  const input = {
    domain: 'rule-total-type.flower-shop.local',
    only_rules: ['total-type', 'total-label', 'shipping-charged'],
  };
  expect((await audit(input, testContext())).report.findings).toMatchObject([{ rule: 'total-type', consequences: [] }]);
});
