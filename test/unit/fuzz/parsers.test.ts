import { expect, test } from 'vitest';
import { callReplySchema } from '../../../workers/contract/call.ts';
import { discoverReplySchema } from '../../../workers/contract/discover.ts';
import { holdSchema } from '../../../workers/contract/holds.ts';
import { toolsReplySchema } from '../../../workers/contract/tools.ts';
import { audit } from '../../../workers/core/audit/audit.ts';
import { StoreCache } from '../../../workers/core/cache.ts';
import { parseAddress } from '../../../workers/core/http/address.ts';
import { callTool } from '../../../workers/core/inspect/call.ts';
import { discover } from '../../../workers/core/inspect/discover.ts';
import { listTools } from '../../../workers/core/inspect/tools.ts';
import { holdAfter } from '../../../workers/core/session/holds.ts';
import { testContext } from '../../support/environment.ts';
import { type Dice, FUZZ_TIMEOUT, fuzz, garbleJson, garbleText, pick, unlessRefused } from '../../support/fuzz.ts';
import { testReading } from '../../support/garbled-audits.ts';

// Whatever comes in, the answer is a reply that fits the contract, or a `RequestError`. Anything else thrown is a 500.

const clean = testContext();
const recordings = (
  await Promise.all(['flower-shop.local', 'hotel.local'].map((domain) => audit({ domain }, testContext())))
).map(({ recording }) => recording);

/** The test stores, with the reply to each request that `chosen` picks passed through `bend`. */
function bentStore(
  roll: Dice,
  chosen: (url: string, body: string) => boolean,
  bend: (text: string) => string,
  type?: string,
) {
  const { testStores } = clean.env;
  async function send(url, init) {
    const response = await testStores.send(url, init);
    if (!chosen(url, init.body ?? '')) return response;
    const bytes = new TextEncoder().encode(bend(await new Response(response.body).text()));
    const cut = roll(bytes.length + 1);
    return {
      status: pick(roll, [response.status, response.status, response.status, 302, 400, 401, 404, 422, 429, 500]),
      headers: type ? [['content-type', type]] : response.headers,
      body: ReadableStream.from([bytes.subarray(0, cut), bytes.subarray(cut)]),
    };
  }
  return { ...clean, env: { ...clean.env, cache: new StoreCache(), testStores: { ...testStores, send } } };
}

function garbling(roll: Dice) {
  return (text: string) =>
    roll(4) === 0 || !text.startsWith('{')
      ? garbleText(roll, text)
      : JSON.stringify(garbleJson(roll, JSON.parse(text)));
}

async function callWith(
  roll: Dice,
  contextFor: (isCall: (url: string, body: string) => boolean) => ReturnType<typeof bentStore>,
  over?: string,
) {
  const { domain, calls } = pick(roll, recordings);
  const { tool, arguments: args, transport } = pick(roll, calls);
  const requestContext = contextFor(
    (url, body) => url.includes('/rest/') || body.includes('tools/call') || roll(8) === 0,
  );
  const reply = callReplySchema.parse(
    await callTool({ domain, tool, arguments: args, transport: over ?? transport }, requestContext),
  );
  holdSchema.nullable().parse(holdAfter({ merchant: domain, tool, arguments: args, reply }, [], Date.now()));
}

test('addresses', FUZZ_TIMEOUT, async () => {
  const seeds = [
    'Shop.Example.com',
    'https://user:p%40ss@shop.example.com:8443/a/b?c=d#e',
    'localhost:3000',
    'http://[::1]:80/',
    '<bücher.example/.well-known/ucp>',
    '0x7f.1',
  ];
  await fuzz(5000, (roll) => {
    const address = unlessRefused(() => parseAddress(garbleText(roll, pick(roll, seeds)), 'domain'));
    if (!address) return;
    expect(new URL(address.url)).toMatchObject({
      protocol: expect.stringMatching(/^https?:$/),
      username: '',
      password: '',
      host: address.host,
    });
    expect(parseAddress(address.url, 'domain').host).toBe(address.host);
  });
});

test('profiles', FUZZ_TIMEOUT, async () => {
  await fuzz(300, async (roll) => {
    const { domain } = pick(roll, recordings);
    const reply = discoverReplySchema.parse(
      await discover(
        { domain },
        bentStore(roll, () => true, garbling(roll)),
      ),
    );
    expect(reply.ok).toBe(reply.failure === undefined);
  });
});

test('tool lists', FUZZ_TIMEOUT, async () => {
  await fuzz(60, async (roll) => {
    const requestContext = bentStore(roll, (_url, body) => body.includes('tools/list'), garbling(roll));
    toolsReplySchema.parse(await listTools({ domain: pick(roll, recordings).domain }, requestContext));
  });
});

test('replies', FUZZ_TIMEOUT, async () => {
  await fuzz(150, (roll) => callWith(roll, (isCall) => bentStore(roll, isCall, garbling(roll))));
});

test('event streams', FUZZ_TIMEOUT, async () => {
  await fuzz(100, (roll) => {
    const frame = ': hello\n\nevent: message\nid: 1\ndata: BODY\n\n';
    const asEvents = (text: string) => garbleText(roll, frame).replace('BODY', () => text);
    return callWith(roll, (isCall) => bentStore(roll, isCall, asEvents, 'text/event-stream'), 'mcp');
  });
});

testReading(recordings, 8);
