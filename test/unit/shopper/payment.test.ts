import { afterAll, describe, expect, test } from 'vitest';
import { audit } from '../../../workers/core/audit/audit.ts';
import { testContext } from '../../support/environment.ts';
import { type SeenRequest, startServer } from '../../support/server.ts';
import type { Loose } from '../../support/store-client.ts';

interface Shop {
  version: string;
  /** Whether a create or update with this body makes the checkout ready. A response refuses it. */
  isReady(body: Loose): boolean | Response;
  messages?: object[];
  handlersInProfile?: string[];
  handlersInCheckout?: string[];
  fulfillmentSchema?: string;
  /** What the checkout says of fulfillment, whatever was sent. */
  fulfillment?: object;
}

let shop: Shop;
let isReady = false;

function profile(origin: string) {
  const { version, handlersInProfile = ['wallet'], fulfillmentSchema } = shop;
  const capabilities = [
    { name: 'dev.ucp.shopping.checkout', version },
    ...(fulfillmentSchema ? [{ name: 'dev.ucp.shopping.fulfillment', version, schema: fulfillmentSchema }] : []),
  ];
  const services = { 'dev.ucp.shopping': { version, rest: { endpoint: origin } } };
  const handlers = handlersInProfile.map((id) => ({ id, name: `com.example.${id}`, version }));
  return { ucp: { version, services, capabilities }, payment: { handlers } };
}

function respond({ path, json, origin }: SeenRequest) {
  if (path === '/.well-known/ucp') return profile(origin);
  const checkout = {
    id: 'c1',
    fulfillment: shop.fulfillment,
    line_items: [],
    payment: { handlers: shop.handlersInCheckout?.map((id) => ({ id })) },
  };
  if (path.endsWith('/complete')) {
    const mayPay = isReady || shop.isReady(json) === true;
    return mayPay ? { ...checkout, status: 'completed', order: { id: 'o1' } } : new Response(null, { status: 400 });
  }
  const verdict = json?.line_items ? shop.isReady(json) : isReady;
  if (verdict instanceof Response) return verdict;
  isReady = verdict;
  return {
    ...checkout,
    ...(isReady ? { status: 'ready_for_complete' } : { status: 'incomplete', messages: shop.messages }),
  };
}

const server = await startServer(respond);
afterAll(server.close);

async function walk(at: Shop, input = {}) {
  [shop, isReady, server.requests.length] = [at, false, 0];
  const given = { domain: server.origin, item_id: 'rose', only_rules: ['journey'], ...input };
  const { report } = await audit(given, testContext());
  const [paying, others] = [true, false].map((wanted) =>
    server.requests.filter(({ path }) => path.endsWith('/complete') === wanted).map(({ json }) => json),
  );
  return { ...report, paying, others, ready: report.journey.find(({ step }) => step === 'ready') };
}

const PAY = { allow_purchase: true, payment: { token: 'secret_token' } };
const NO_PAYMENT = [{ type: 'error', code: 'missing', path: '$.payment', content: 'Pay', severity: 'recoverable' }];

describe.each([
  ['2026-01-11', (body: Loose) => Boolean(body.payment?.selected_instrument_id)],
  ['2026-01-23', (body: Loose) => body.payment?.instruments?.[0]?.selected === true],
])('a %s store that waits for an instrument', (version, isReady) => {
  test.each([undefined, NO_PAYMENT])('is sent one with no credential, and gets ready (%#)', async (messages) => {
    const { ready, paying, others } = await walk({ version, isReady, messages });
    expect(ready).toMatchObject({ status: 'pass', detail: expect.stringContaining('ready to pay') });
    expect(paying).toEqual([]);
    expect(JSON.stringify(others)).not.toContain('credential');
  });

  test('sells, and sees the token only on complete', async () => {
    const { reached, others } = await walk({ version, isReady }, PAY);
    expect(reached).toBe('order');
    expect(JSON.stringify(others)).not.toContain('secret_token');
  });
});

test('a store that refuses an instrument before complete is not blamed, and sells', async () => {
  const isReady = ({ payment, payment_data }: Loose) =>
    payment?.selected_instrument_id ? new Response(null, { status: 422 }) : Boolean(payment_data);
  const strict = { version: '2026-01-11', isReady, messages: NO_PAYMENT };
  expect(await walk(strict)).toMatchObject({ findings: [], ready: { detail: 'Only the payment is missing.' } });
  expect(await walk(strict, PAY)).toMatchObject({ findings: [], reached: 'order' });
});

test('a bare token becomes a card with all that the first release demands', async () => {
  const { paying } = await walk({ version: '2026-01-11', isReady: () => true }, PAY);
  const card = { handler_id: 'wallet', brand: expect.any(String), last_digits: expect.any(String) };
  expect(paying).toMatchObject([{ payment_data: { ...card, credential: { token: 'secret_token' } } }]);
});

test('an address is given though the fulfillment extension was not negotiated', async () => {
  const isReady = (body: Loose) => Boolean(body.fulfillment);
  const fulfillmentSchema = 'https://example.com/fulfillment.json';
  expect((await walk({ version: '2026-01-11', isReady, fulfillmentSchema }, PAY)).reached).toBe('order');
});

test('an address to which the store gives its own id is selected by that id', async () => {
  const method = { id: 'm1', type: 'shipping', destinations: [{ id: 'saved_7' }], selected_destination_id: 'dest_1' };
  const isReady = (body: Loose) => body.fulfillment?.methods[0].selected_destination_id === 'saved_7';
  expect((await walk({ version: '2026-01-11', isReady, fulfillment: { methods: [method] } }, PAY)).reached).toBe(
    'order',
  );
});

test("the checkout's handlers come before the profile's, and none is invented", async () => {
  const ready = { version: '2026-01-11', isReady: () => true };
  const narrowed = await walk({ ...ready, handlersInCheckout: ['bank'] }, PAY);
  expect(narrowed.paying).toMatchObject([{ payment_data: { handler_id: 'bank' } }]);
  const { paying, journey } = await walk({ ...ready, handlersInProfile: [] }, PAY);
  expect(paying).toEqual([]);
  expect(journey.at(-1)?.detail).toContain('no payment handler');
});
