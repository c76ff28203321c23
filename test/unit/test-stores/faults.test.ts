import { describe, expect, it } from 'vitest';
import type { CallReply } from '../../../workers/contract/call.ts';
import { besidesFailure } from '../../../workers/core/failures/repeats.ts';
import { callTool } from '../../../workers/core/inspect/call.ts';
import { discover } from '../../../workers/core/inspect/discover.ts';
import { listTools } from '../../../workers/core/inspect/tools.ts';
import { listTestStores } from '../../../workers/test-stores/directory.ts';
import { mcpFaults } from '../../../workers/test-stores/faults/mcp.ts';
import { networkFaults } from '../../../workers/test-stores/faults/network.ts';
import { profileFaults } from '../../../workers/test-stores/faults/profile.ts';
import { restFaults } from '../../../workers/test-stores/faults/rest.ts';
import { toolFaults } from '../../../workers/test-stores/faults/tools.ts';
import { testContext } from '../../support/environment.ts';
import { type Loose, lines, paymentWith, readyCheckout, storeClient } from '../../support/store-client.ts';
import { startTestStore } from '../../support/test-store.ts';

const faults = [...networkFaults, ...profileFaults, ...mcpFaults, ...restFaults, ...toolFaults].filter(
  ({ id }) => id !== 'short-expiry',
);

/** Lists the tools and tries to buy, and gives every code that the Inspector shows on the way. */
async function codesRaisedAt(domain: string, timeout_ms?: number) {
  const requestContext = testContext();
  const listing = await listTools({ domain, timeout_ms }, requestContext);
  const codes = [listing.failure?.code, ...listing.advice.map(({ code }) => code)];
  codes.push(...listing.tools.flatMap(({ quality }) => quality.findings.map(({ rule }) => rule)));
  // With no list, there is nothing to call.
  if (!listing.ok) return codes;

  async function call(tool: string, args: CallReply['payload']): Promise<Loose> {
    const reply = await callTool(
      { domain, tool, arguments: args as Loose, allow_purchase: true, timeout_ms },
      requestContext,
    );
    const failures = [reply.failure, reply.fallback?.failure];
    const shown = [...failures, ...besidesFailure(reply.problems, ...failures), ...reply.advice];
    codes.push(...shown.map((each) => each?.code));
    return reply.ok ? reply.payload : undefined;
  }
  const found = await call('search_catalog', { catalog: { query: 'roses' } });
  const checkout =
    found && (await call('create_checkout', { checkout: readyCheckout(lines(found.products[0].variants[0].id)) }));
  if (checkout?.id) await call('complete_checkout', { id: checkout.id, checkout: paymentWith('tok_visa') });
  return codes.filter(Boolean);
}

describe.concurrent.each(faults)('$id', ({ id, expect: code, inProcessOnly }) => {
  const timeout = code === 'timeout' ? 1500 : undefined;

  it(`raises ${code} in process`, async () => {
    expect(await codesRaisedAt(`${id}.flower-shop.local`, timeout)).toContain(code);
  });

  it(inProcessOnly ? 'will not listen' : `raises ${code} over a socket`, async () => {
    if (inProcessOnly) return expect(startTestStore({ fault: id })).rejects.toThrow(`${id}.flower-shop.local`);
    const store = await startTestStore({ fault: id });
    expect(await codesRaisedAt(store.url, timeout).finally(store.close)).toContain(code);
  });
});

it('raises nothing at the clean shop', async () => {
  expect(await codesRaisedAt('flower-shop.local')).toEqual([]);
});

it.each(['flower-shop.local', 'hotel.local'])('gives %s full marks', async (domain) => {
  expect((await discover({ domain }, testContext())).health?.score).toBe(1);
  expect((await listTools({ domain }, testContext())).quality?.grade).toBe('A');
});

it('shortens lifetimes under short-expiry', async () => {
  const { call } = storeClient({ domain: 'short-expiry.flower-shop.local', now: () => 0 });
  expect((await call('create_cart', { cart: { line_items: lines() } })).expires_at).toBe('1970-01-01T00:00:05.000Z');
});

it('gives every store a host name of its own', () => {
  const domains = listTestStores().map(({ domain }) => domain);
  expect(new Set(domains).size).toBe(domains.length);
  expect(domains.filter((domain) => !/^([a-z0-9-]{1,63}\.)+local$/.test(domain))).toEqual([]);
});

it('names the choices when asked for a fault that does not exist', async () => {
  await expect(startTestStore({ fault: 'nothing' })).rejects.toThrow(/no fault "nothing".*internal-error/);
});
