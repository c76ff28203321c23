import { afterAll, beforeAll, expect, test } from 'vitest';
import { type App, startApp } from '../support/app.ts';
import { browserOf, HOSTED, signUp } from '../support/people.ts';
import { startServer } from '../support/server.ts';

const LIMIT = 6;
let hosted: App;
let local: App;

beforeAll(async () => {
  hosted = await startApp({ ...HOSTED, CARTWRIGHT_RATE_GUEST: `${LIMIT}`, CARTWRIGHT_RATE_CALLER: `${LIMIT}` });
  local = await startApp({ CARTWRIGHT_RATE_STORE: `${LIMIT}` });
});
afterAll(() => Promise.all([hosted.stop(), local.stop()]));

/** The count starts again each minute, so twice the limit may pass before the first refusal. */
async function expectRefusal(ask: () => ReturnType<App['api']>) {
  const replies = [];
  do replies.push(await ask());
  while (replies.at(-1).status === 200 && replies.length <= 2 * LIMIT);
  expect(replies.length).toBeGreaterThan(LIMIT);
  expect(replies.at(-1).body).toMatchObject({ status: 429, code: 'rate_limited' });
  expect(replies.at(-1).headers.get('retry-after')).toBe('60');
  return replies.length - 1;
}

test('guests at one address share a limit, however many cookies they hold', async () => {
  const guests = [browserOf(hosted), browserOf(hosted), browserOf(hosted)];
  for (const guest of guests) await guest.me();
  let turn = 0;
  await expectRefusal(() => guests[turn++ % guests.length].api('GET', '/results'));
});

test('each token has a limit of its own', async () => {
  const person = await signUp(hosted, 'Busy');
  const make = async () => (await person.api('POST', '/tokens', { name: 'ci', abilities: ['inspect'] })).body.token;
  const [first, second] = [await make(), await make()];
  await expectRefusal(() => hosted.api('GET', '/results', undefined, { token: first }));
  expect((await hosted.api('GET', '/results', undefined, { token: second })).status).toBe(200);
});

test("/mcp counts against its token's limit, as the API does", async () => {
  const person = await signUp(hosted, 'Coder');
  const { token } = (await person.api('POST', '/tokens', { name: 'mcp', abilities: ['inspect'] })).body;
  await expectRefusal(async () => {
    const accept = 'application/json, text/event-stream';
    const reply = await fetch(`${hosted.url}/mcp`, {
      method: 'POST',
      headers: { accept, 'content-type': 'application/json', authorization: `Bearer ${token}` },
      body: JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'ping' }),
    });
    return { status: reply.status, headers: reply.headers, body: await (reply.ok ? reply.text() : reply.json()) };
  });
  expect((await hosted.api('GET', '/results', undefined, { token })).status).toBe(429);
});

test('a store gets no request past its limit', async () => {
  const store = await startServer(() => new Response('', { status: 404 }));
  const allowed = await expectRefusal(() => local.api('POST', '/inspect/discover', { domain: store.origin }));
  expect(store.requests).toHaveLength(allowed);
  await store.close();
});
