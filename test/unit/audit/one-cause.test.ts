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
