import { beforeEach, describe, expect, it } from 'vitest';
import { sessionRecordingSchema, sessionSchema } from '../../workers/contract/sessions.ts';
import { timelinePageSchema } from '../../workers/contract/timeline.ts';
import { type ChangeableStore, holdAnswers, startChangeableStore } from '../support/changeable-store.ts';
import { eventually } from '../support/eventually.ts';
import { sharedApp } from '../support/shared.ts';

const app = await sharedApp();
let store: ChangeableStore;
let id: string;

beforeEach(async () => {
  store = await startChangeableStore();
  id = (await app.api('POST', '/sessions')).body.id;
  return store.close;
});

const inspect = (route: string, more = {}) =>
  app.api('POST', `/inspect/${route}`, { domain: store.host, session_id: id, ...more });
const call = async (tool = 'get_cart', args: object = { id: 'cart-1' }, more = {}) =>
  (await inspect('call', { tool, arguments: args, ...more })).body;
const session = async () => sessionSchema.parse((await app.api('GET', `/sessions/${id}`)).body);
const expiringIn = (ms: number) => new Date(Date.now() + ms).toISOString();

async function timeline() {
  const events = [];
  for (let after: number | null = 0; after !== null; ) {
    const { body } = await app.api('GET', `/sessions/${id}/timeline?after=${after}&limit=70`);
    events.push(...body.events);
    after = timelinePageSchema.parse(body).next;
  }
  return events;
}

function watch(after: number) {
  const url = `${app.url.replace('http', 'ws')}/api/v1/sessions/${id}/live?after=${after}`;
  const socket = new WebSocket(url, { headers: { authorization: `Bearer ${app.token}` } } as never);
  const seen = { socket, seqs: [] as number[], closed: 0 };
  socket.onmessage = ({ data }) => seen.seqs.push(JSON.parse(data).seq);
  socket.onclose = ({ code }) => (seen.closed = code);
  // workerd hangs up on a client that has never spoken only when the object is next idle.
  socket.onopen = () => socket.send('hello');
  return seen;
}

describe('the timeline', () => {
  it('has each connect and call in order, as it was answered', async () => {
    await inspect('discover');
    const { body: tools } = await inspect('tools');
    const reply = await call();
    const target = { domain: store.host };
    expect(await timeline()).toMatchObject([
      { seq: 1, type: 'discover', ok: true, merchant: store.host, target, manifest: store.profile },
      { seq: 2, type: 'tools', tools: tools.tools },
      { seq: 3, type: 'call', tool: 'get_cart', arguments: { id: 'cart-1' }, ...reply },
    ]);
    expect(reply.exchanges).toHaveLength(1);
    await eventually(async () => {
      const { body } = await app.api('GET', '/sessions?limit=1');
      expect(body.sessions).toMatchObject([{ id, merchant: store.host, event_count: 3 }]);
    });
  });

  it('shows that a failed call recovered', async () => {
    store.rpcError = -32603;
    await call();
    store.rpcError = 0;
    await call('create_cart', { cart: {} });
    await call();
    expect(await timeline()).toMatchObject([
      { ok: false, failure: { code: 'internal_error' }, recovered_by: 3 },
      { recovers: [] },
      { recovers: [1] },
    ]);
  });

  it('keeps no header, password or payment credential', async () => {
    const cart = { note: 'header-secret-1', payment: { credential: { type: 'token', token: 'payment-secret-2' } } };
    const more = { domain: `http://user:password-secret-3@${store.host}`, headers: { 'x-api-key': 'header-secret-1' } };
    expect((await call('create_cart', { cart }, more)).ok).toBe(true);
    expect(JSON.stringify([await timeline(), await session()])).not.toMatch(/secret-\d/);
  });

  it('ends a page early when its events are large', async () => {
    store.cart.padding = 'x'.repeat(400_000);
    for (let n = 0; n < 3; n++) await call();
    const { body } = await app.api('GET', `/sessions/${id}/timeline`);
    expect(body.next).toBe(1);
    expect(await timeline()).toHaveLength(3);
  });

  it('is live, and resumes after a given event', async () => {
    await call();
    await call();
    const seen = watch(1);
    await call();
    await eventually(() => expect(seen.seqs).toEqual([2, 3]));
    await app.api('DELETE', `/sessions/${id}`);
    await eventually(() => expect(seen.closed).toBe(4404));
  });

  it('takes embedded checkout messages, masked', async () => {
    const message = { id: 1, result: { credential: { type: 'token', token: 'tok_visa' } } };
    const posted = { url: 'https://shop.example.com/c?ec_auth=abc', direction: 'to_store', message };
    expect((await app.api('POST', `/sessions/${id}/embedded-messages`, posted)).body).toEqual({ seq: 1 });
    expect(JSON.stringify(await timeline())).not.toMatch(/tok_visa|abc/);
  });

  it('has 200 events with no gap after 200 calls at once, and outlives kill -9 with its holds', async () => {
    const seen = watch(0);
    const replies = await Promise.all(Array.from({ length: 200 }, (_, n) => call('get_cart', { id: 'cart-1', n })));
    const numbers = replies.map((_, n) => n + 1);
    expect(replies.filter(({ ok }) => ok)).toHaveLength(200);
    await eventually(() => expect(seen.seqs).toEqual(numbers));
    const { hold } = await call();
    await app.restart();
    const events = await timeline();
    expect(events.map(({ seq }) => seq)).toEqual([...numbers, 201]);
    expect(new Set(events.map((event) => event.arguments.n)).size).toBe(201);
    expect((await session()).holds).toEqual([hold]);
  });
});

describe('a fallback', () => {
  const transports = (reply: { exchanges: { transport: string }[] }) => reply.exchanges.map((made) => made.transport);

  it('is remembered for that tool until it is reset', async () => {
    store.rpcError = -32601;
    expect(transports(await call()).slice(-2)).toEqual(['mcp', 'rest']);
    expect(transports(await call())).toEqual(['rest']);
    expect(transports(await call('create_cart', { cart: {} }))).toEqual(['mcp', 'rest']);
    await app.api('DELETE', `/sessions/${id}/fallbacks?tool=get_cart&merchant=HTTP://${store.host}/`);
    expect((await session()).fallbacks).toMatchObject([{ merchant: store.host, tool: 'create_cart' }]);
    expect(transports(await call())).toEqual(['mcp', 'rest']);
  });
});

describe('held state', () => {
  it('has one row of a kind, which a failed call turns stale', async () => {
    await call();
    store.cart.id = 'cart-2';
    await call('create_cart', { cart: {} });
    store.rpcError = -32603;
    await call('get_cart', { id: 'cart-2' });
    expect((await session()).holds).toMatchObject([{ resource_id: 'cart-2', stale_reason: 'call_failed' }]);
  });

  it('goes stale on expiry, also across a restart', async () => {
    store.cart.expires_at = expiringIn(4000);
    expect((await call()).hold.status).toBe('live');
    await app.restart();
    await eventually(async () => expect((await session()).holds).toMatchObject([{ stale_reason: 'expired' }]));
    expect((await timeline()).at(-1)).toMatchObject({ type: 'hold', change: 'expired' });
  });

  it('is forgotten without a word to the merchant', async () => {
    const { hold } = await call();
    const heard = store.requests.length;
    expect((await app.api('DELETE', `/sessions/${id}/holds/${hold.id}`)).status).toBe(204);
    expect((await app.api('DELETE', `/sessions/${id}/holds/${hold.id}`)).status).toBe(404);
    expect((await session()).holds).toEqual([]);
    expect(store.requests).toHaveLength(heard);
  });
});

describe('a session', () => {
  it('exports as a recording and as HAR', async () => {
    const { exchanges } = await call();
    const recording = sessionRecordingSchema.parse((await app.api('GET', `/sessions/${id}/export`)).body);
    expect(recording.events).toMatchObject([{ exchanges }]);
    const { body, headers } = await app.api('GET', `/sessions/${id}/export?format=har`);
    expect(body.log.entries).toHaveLength(exchanges.length);
    expect(headers.get('content-disposition')).toMatch(/attachment.*\.har"/);
  });

  it.each(['json', 'har'])("exports as %s without its cart's key", async (format) => {
    store.cart.continue_url = 'https://shop.example.com/c/1?key=CartKey456';
    await call();
    const text = JSON.stringify((await app.api('GET', `/sessions/${id}/export?format=${format}`)).body);
    expect(text).toContain('/c/1?key=masked-1');
    expect(text).not.toContain('CartKey456');
  });

  it('is shared masked and read-only, until that is revoked', async () => {
    const buyer = { first_name: 'Placeholder', email: 'buyer@example.com' };
    store.cart.messages = [{ type: 'warning', content: 'Hello, Placeholder.' }];
    store.cart.id = 'gid://shop/Cart/CartToken123?key=CartKey456';
    await call('get_cart', { id: store.cart.id });
    await call('create_cart', { cart: { buyer } });
    const { url } = (await app.api('POST', `/sessions/${id}/share`)).body;
    const share = `/shares/${url.split('/').at(-1)}`;
    const read = (path: string) => app.api('GET', share + path, undefined, { token: null });
    for (const path of ['', '/timeline?limit=1', '/timeline', '/export', '/export?format=har']) {
      const { status, body } = await read(path);
      expect(status).toBe(200);
      expect(JSON.stringify(body)).toContain('Hello, [masked]');
      expect(JSON.stringify(body)).not.toMatch(new RegExp(`Placeholder|buyer@|CartToken|CartKey|${id}`));
    }
    timelinePageSchema.parse((await read('/timeline')).body);
    expect((await session()).share_url).toBe(url);
    await app.api('DELETE', `/sessions/${id}/share`);
    expect((await read('')).status).toBe(404);
  });

  it('is gone once deleted, even for a call that was on its way', async () => {
    const release = holdAnswers(store);
    const late = inspect('discover');
    await eventually(() => expect(store.requests).toHaveLength(1));
    expect((await app.api('DELETE', `/sessions/${id}`)).status).toBe(204);
    release();
    expect((await late).status).toBe(404);
    const heard = store.requests.length;
    expect((await inspect('tools')).status).toBe(404);
    expect(store.requests).toHaveLength(heard);
    expect(JSON.stringify((await app.api('GET', '/sessions')).body)).not.toContain(id);
  });
});
