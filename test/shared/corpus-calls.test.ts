import { readdirSync, readFileSync } from 'node:fs';
import { afterAll, expect, test } from 'vitest';
import { readProducts } from '../../workers/core/ucp/products.ts';
import { readResource } from '../../workers/core/ucp/resource.ts';
import { SHARED } from '../support/oracle.ts';
import { startScriptedStore } from '../support/scripted-store.ts';
import type { Handler } from '../support/server.ts';

const CORPUS = `${SHARED}/corpus`;
const read = (path: string) => JSON.parse(readFileSync(`${CORPUS}/${path}`, 'utf8'));

const store = await startScriptedStore();
afterAll(store.close);

test.each(readdirSync(`${CORPUS}/tool-lists`))(
  '%s is listed whole, and none of it is taken for a purchase',
  async (file) => {
    const { tools } = read(`tool-lists/${file}`);
    const reply = await store.play({ tools }).tools();
    expect(reply.tools.map(({ name, description, input_schema }) => [name, description, input_schema])).toEqual(
      tools.map((tool: Record<string, unknown>) => [tool.name, tool.description, tool.inputSchema ?? null]),
    );
    const purchases = reply.tools.filter(({ effect }) => effect === 'order').map(({ name }) => name);
    expect(purchases).toEqual(file === 'shopify-ucp-mcp.json' ? ['complete_checkout'] : []);
  },
);

test("what is added to a call fits each of Shopify's tool lists", async () => {
  const buyer_context = { address_country: 'FR' };
  for (const [file, tool, args, added] of [
    ['ucp-mcp', 'search_catalog', { catalog: { query: 'a' } }, ['meta']],
    ['ucp-mcp', 'complete_checkout', { id: 'a', checkout: { payment: { instruments: [] } } }, ['meta']],
    ['storefront-mcp', 'update_cart', { cart_id: 'a' }, []],
    ['storefront-mcp-2025', 'search_shop_catalog', { query: 'a', context: 'b' }, []],
  ] as const) {
    const shop = store.play(read(`tool-lists/shopify-${file}.json`));
    const reply = await shop.call(tool, args, { buyer_context, allow_purchase: true });
    expect(Object.keys(store.rpc()[0]?.json.params.arguments)).toEqual([...Object.keys(args), ...added]);
    expect(reply.problems.filter(({ code }) => code === 'invalid_arguments')).toEqual([]);
  }
});

const failed = (layer: string, code: string, words: string, more = {}) => ({
  ok: false,
  failure: { layer, code, message: expect.stringContaining(words), ...more },
});
const totals = (total: number | string) =>
  expect.arrayContaining([expect.objectContaining({ type: 'total', amount: total })]);
const url = expect.stringMatching(/^https:/);

const READINGS: Record<string, object> = {
  'sample-node-rest-complete-checkout': {
    resource: { status: 'completed', totals: totals(3500), order: { id: expect.stringMatching(/^ord_/) } },
  },
  'sample-node-rest-out-of-stock': failed('rest', 'business_outcome', 'Insufficient stock', { status: 400 }),
  'sample-rest-payment-declined': failed('rest', 'http_error', 'Insufficient Funds', { status: 402 }),
  'sample-rest-version-unsupported': failed('manifest', 'version_unsupported', 'implements version 2026-04-08'),
  'shopify-mcp-buyer-ip-missing': failed('mcp', 'unauthorized', 'buyer IP header', {
    case: 'missing_header',
    header: 'Shopify-Buyer-IP',
    fix: expect.not.stringMatching(/sign in|connect/i),
  }),
  'shopify-mcp-create-checkout-escalation': {
    resource: { status: 'requires_escalation', continueUrl: url, totals: totals(11261) },
  },
  'shopify-mcp-create-checkout-incomplete': {
    resource: {
      status: 'incomplete',
      messages: Array(3).fill({ severity: 'recoverable' }),
      lineItems: [{ quantity: 1 }],
    },
  },
  'shopify-mcp-invalid-arguments-text': failed('mcp', 'invalid_arguments', 'line_item_ids'),
  'shopify-mcp-profile-missing': failed('platform', 'profile_unreachable', 'Missing profile uri', { rpc_code: -32001 }),
  'shopify-mcp-search-catalog': {
    product: {
      title: 'The Complete Snowboard',
      minPrice: { amount: 69995 },
      variants: Array(5).fill({ listPrice: null }),
    },
  },
  'shopify-mcp-tool-not-found': failed('mcp', 'tool_not_found', 'search_catalog', { rpc_code: -32602 }),
  'shopify-storefront-policies-prose': { payload: null, result: { isError: false } },
  'shopify-storefront-update-cart-text-only': {
    resource: {
      kind: 'cart',
      currency: 'VND',
      totals: totals('130.0'),
      continueUrl: url,
      lineItems: [{ quantity: 1 }],
    },
  },
  'woocommerce-rest-checkout-decimal-money': {
    resource: { totals: totals('69.78'), continueUrl: url, lineItems: [{ price: { amount: 2999, currency: 'USD' } }] },
  },
};

test.each(readdirSync(`${CORPUS}/responses`))('%s is read correctly', async (file) => {
  const [, name = '', status = 200] = /^([^.]+)(?:\.http(\d+))?/.exec(file) ?? [];
  const body = read(`responses/${file}`);
  const answer: Handler = ({ json }) =>
    Response.json(body.jsonrpc ? { ...body, id: json.id } : body, { status: Number(status) });
  const shop = store.play({ call: answer, rest: answer, transports: [body.jsonrpc ? 'mcp' : 'rest'] });
  const reply = await shop.call('search_catalog', { catalog: {} });
  const reading = { ...reply, resource: readResource(reply.payload), product: readProducts(reply.payload)[0] };
  expect(READINGS).toHaveProperty([name]);
  expect(reading).toMatchObject({ ok: true, ...READINGS[name] });
});
