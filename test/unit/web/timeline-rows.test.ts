import { expect, test } from 'vitest';
import { filterRows } from '../../../web/timeline/rows.ts';
import { callTool } from '../../../workers/core/inspect/call.ts';
import { discover } from '../../../workers/core/inspect/discover.ts';
import { listTools } from '../../../workers/core/inspect/tools.ts';
import { describeCheck } from '../../../workers/core/reporters/health.ts';
import { testContext } from '../../support/environment.ts';
import { lines, paymentWith, readyCheckout } from '../../support/store-client.ts';

const requestContext = testContext();
const at = new Date().toISOString();

async function call(tool: string, args: Record<string, unknown>, domain = 'flower-shop.local') {
  return { type: 'call', at, tool, ...(await callTool({ domain, tool, arguments: args }, requestContext)) };
}
const problems = (...events: object[]) =>
  filterRows(events as never, 'is:problem').map(({ name, tone, status }) => `${name} ${tone} ${status}`);

test('a declined payment and an unknown cart are problems, and a checkout that lacks its buyer is not', async () => {
  const unfinished = await call('create_checkout', { checkout: { line_items: lines() } });
  expect(unfinished.payload.messages).toContainEqual(expect.objectContaining({ type: 'error' }));
  const ready = await call('create_checkout', { checkout: readyCheckout() });
  const pay = (id: string, token: string) => call('complete_checkout', { id, checkout: paymentWith(token) });
  const events = [
    unfinished,
    ready,
    await pay(ready.payload.id, 'tok_decline'),
    await pay(ready.payload.id, 'tok_visa'),
    await pay(unfinished.payload.id, 'tok_visa'),
    await call('get_cart', { id: 'none' }),
  ];
  expect(problems(...events)).toEqual([
    'complete_checkout warn payment_failed',
    expect.stringMatching(/^complete_checkout warn /),
    'get_cart warn not_found',
  ]);
});

test.each([
  ['rest-fallback', 'tool_not_found'],
  ['mcp-down', 'http_error'],
])('the fallback at %s shows %s', async (fault, code) => {
  const event = await call('search_catalog', { catalog: { query: 'rose' } }, `${fault}.flower-shop.local`);
  expect(problems(event)).toEqual([`search_catalog warn ${code}`, 'POST /rest/catalog/search pass 200']);
});

test('a profile or a tool list with errors is a problem, and a request for the profile is called that', async () => {
  const read = async (domain: string) => [
    { type: 'discover', at, merchant: domain, ...(await discover({ domain }, requestContext)) },
    { type: 'tools', at, ...(await listTools({ domain }, requestContext)) },
  ];
  const sound = await read('flower-shop.local');
  expect(problems(...sound)).toEqual([]);
  expect(problems(...(await read('no-endpoint.flower-shop.local')))[0]).toMatch(/^Discover warn \d+ error/);
  expect(problems(...(await read('vague-tools.flower-shop.local')))).toEqual([
    expect.stringMatching(/^List tools warn \d+ errors/),
  ]);
  for (const word of ['profile', 'manifest'])
    expect(filterRows(sound as never, `transport:${word}`)).toMatchObject([{ transport: 'profile' }]);
});

test.each([
  ['The profile has no Cache-Control header.', 'The profile has no Cache-Control header.'],
  ['dev.ucp.x is in no release. Did you mean dev.ucp.y?', 'dev.ucp.x is in no release.'],
  ['"a. b" is not a date. `c. d` is missing.', '"a. b" is not a date.'],
])('a failed health check that says %j is headed by its first sentence', (detail, heading) => {
  const check = { id: 'id', title: 'All is well', detail, fix: null };
  expect(describeCheck({ ...check, status: 'fail' }).heading).toBe(heading);
  expect(describeCheck({ ...check, status: 'pass' }).heading).toBe('All is well');
});
