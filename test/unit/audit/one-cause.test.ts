import { afterAll, expect, test } from 'vitest';
import { audit } from '../../../workers/core/audit/audit.ts';
import { testContext } from '../../support/environment.ts';
import { CHECKOUT, rpcError, rpcResult, type Script, startScriptedStore } from '../../support/scripted-store.ts';
import { startServer } from '../../support/server.ts';

const store = await startScriptedStore();
afterAll(store.close);

async function findingsAt(script: Script, input: object) {
  const { requestContext } = store.play(script);
  return (await audit({ domain: store.origin, ...input }, requestContext)).report.findings;
}

test('a search that ignored its nested query is no evidence against filters or paging', async () => {
  const products = [100, 200].map((amount) => {
    const price = { amount, currency: 'USD' };
    return { id: `p${amount}`, price_range: { min: price, max: price }, variants: [{ id: `v${amount}`, price }] };
  });
  const call: Script['call'] = (request) => {
    const {
      name,
      arguments: { id, query, filters },
    } = request.json.params;
    const { min = 0, max = Infinity } = filters?.price ?? {};
    const found = products.filter(
      ({
        price_range: {
          min: { amount },
        },
      }) => !query && amount >= min && amount <= max,
    );
    if (name === 'search_catalog') return rpcResult(request, { structuredContent: { products: found } });
    if (name !== 'get_product') return rpcResult(request, { structuredContent: CHECKOUT });
    return id
      ? rpcResult(request, { structuredContent: { product: products[0] } })
      : rpcError(request, -32602, 'No id');
  };
  const only_rules = ['flat-arguments', 'filter-price', 'page-gap'];
  expect(await findingsAt({ transports: ['mcp'], call }, { only_rules })).toMatchObject([{ rule: 'flat-arguments' }]);
});

test('a crash with a known cure is not merged with other crashes', async () => {
  const rest: Script['rest'] = ({ method, path, json }) =>
    method === 'GET' || (path.includes('checkout') && json?.line_items && !json.currency)
      ? new Response(null, { status: 500 })
      : CHECKOUT;
  const findings = await findingsAt({ transports: ['rest'], rest }, { item_id: 'rose', only_rules: ['no-crash'] });
  expect(findings.map(({ message }) => message).sort()).toEqual([
    expect.stringMatching(/^create_checkout .* added\.$/),
    expect.stringMatching(/^get_checkout /),
  ]);
});

test('a misnamed service is one finding', async () => {
  const server = await startServer(() => ({ ucp: { version: '2026-08-25', services: { checkout: [] } } }));
  const { report } = await audit({ domain: server.origin }, testContext()).finally(server.close);
  expect(report.findings.filter(({ path }) => path === '$.ucp.services.checkout')).toHaveLength(1);
});

const PRODUCTS = { products: [{ id: 'rose', variants: [{ id: 'rose-red' }] }] };
const READY = { ...CHECKOUT, status: 'ready_for_complete', payment: { handlers: [{ id: 'wallet' }] } };

test('a checkout that loses the cart is not blamed on the item', async () => {
  const lost = { ucp: { status: 'error' }, messages: [{ type: 'error', code: 'not_found', content: 'No such cart' }] };
  const rest: Script['rest'] = ({ path, json }) => (path.includes('catalog') ? PRODUCTS : json?.cart_id ? lost : READY);
  const findings = await findingsAt({ transports: ['rest'], rest }, { only_rules: ['journey', 'catalog-item'] });
  expect(findings).toMatchObject([{ rule: 'journey', message: expect.stringContaining('refuses the cart') }]);
});

test('a missing tool is not hidden by a missing tool list, and placed no order', async () => {
  const { requestContext } = store.play({
    transports: ['mcp'],
    list: (request) => rpcError(request, -32601, 'Method not found'),
    call: (request) =>
      request.json.params.name.startsWith('create_')
        ? rpcResult(request, { structuredContent: READY })
        : rpcError(request, -32601, 'Unknown tool'),
  });
  const input = { domain: store.origin, item_id: 'rose', allow_purchase: true, only_rules: ['journey'] };
  const { report } = await audit(input, requestContext);
  expect(report).toMatchObject({ note: null, findings: [{ message: expect.stringContaining('complete_checkout') }] });
});

test('a route that is not served is no business failure, and no error of the wrong shape', async () => {
  const rest: Script['rest'] = ({ path }) =>
    /carts|lookup/.test(path) ? new Response('<p>Not Found</p>', { status: 404 }) : { ...PRODUCTS, ...READY };
  const only_rules = ['business-outcome', 'error-shape', 'unknown-item', 'impossible-quantity', 'sold-out'];
  const findings = await findingsAt({ transports: ['rest'], rest }, { only_rules });
  expect(findings.filter(({ message }) => message.includes('404'))).toEqual([]);
});

test("a January tool may require the checkout's members, but none of its own", async () => {
  const tool = (name: string, required: string[]) => {
    return { name, inputSchema: { required, properties: Object.fromEntries(required.map((each) => [each, {}])) } };
  };
  const tools = [tool('create_checkout', ['line_items', 'currency']), tool('complete_checkout', ['id', 'approval'])];
  const findings = await findingsAt({ version: '2026-01-23', tools }, { only_rules: ['tool-arguments'] });
  expect(findings).toMatchObject([{ message: expect.stringMatching(/^complete_checkout requires approval,/) }]);
});

test('a capability that is in no release is one finding, though its schema is in none either', async () => {
  const refund = [{ version: '2026-08-25', schema: 'https://ucp.dev/2026-08-25/schemas/shopping/refund.json' }];
  const server = await startServer(({ origin }) => {
    const services = { 'dev.ucp.shopping': [{ version: '2026-08-25', transport: 'rest', endpoint: origin }] };
    return { ucp: { version: '2026-08-25', services, capabilities: { 'dev.ucp.shopping.refund': refund } } };
  });
  const input = { domain: server.origin, only_rules: ['profile-capability-known', 'spec-files'] };
  const { report } = await audit(input, testContext()).finally(server.close);
  expect(report.findings).toMatchObject([{ rule: 'profile-capability-known' }]);
});

test('a line that outlives an empty update is not also said to lack a delivery', async () => {
  const line_items = [{ id: 'l1', item: { id: 'rose' }, quantity: 1 }];
  const rest: Script['rest'] = ({ json }) => {
    const line_item_ids = json?.line_items?.length === 0 ? [] : ['l1'];
    const groups = [{ id: 'g', line_item_ids, options: [{ id: 'post' }], selected_option_id: 'post' }];
    const to = { destinations: [{ id: 'd' }], selected_destination_id: 'd' };
    return { ...READY, line_items, fulfillment: { methods: [{ type: 'shipping', line_item_ids, groups, ...to }] } };
  };
  const input = { item_id: 'rose', only_rules: ['lines-delivered', 'empty-checkout'] };
  expect(await findingsAt({ transports: ['rest'], capabilities: ['fulfillment'], rest }, input)).toMatchObject([
    { rule: 'empty-checkout' },
  ]);
});

test.each([
  [401, 'AP2 mandate required', 1],
  [200, 'Something went wrong', 0],
])('after %i "%s" over MCP, the one purchase is tried over REST %i times', async (status, words, times) => {
  const call: Script['call'] = (request) =>
    request.json.params.name === 'complete_checkout'
      ? rpcError(request, -32000, words, status)
      : rpcResult(request, { structuredContent: READY });
  await findingsAt({ call, rest: () => READY }, { item_id: 'rose', allow_purchase: true, only_rules: ['journey'] });
  expect(store.rest().filter(({ path }) => path.endsWith('/complete'))).toHaveLength(times);
});

test.each([
  ['two options with one title lose nobody money', 'rule-option-titles', ['option-titles', 'same-terms'], 'B'],
  ['a missing link that stops only a large order is no F', 'missing-checkout-url', ['journey', 'escalation-url'], 'C'],
])('%s', async (_, fault, only_rules, grade) => {
  const { report } = await audit({ domain: `${fault}.flower-shop.local`, only_rules }, testContext());
  expect(report).toMatchObject({ grade, findings: [{ consequences: [] }] });
});

test.each(['agent-required', 'agent-version', 'unknown-id'])('%s can confirm a fix when run alone', async (rule) => {
  const { report } = await audit({ domain: 'flower-shop.local', only_rules: [rule] }, testContext());
  expect(report.passed).toMatchObject([{ rule }]);
});
