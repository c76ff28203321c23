import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { embeddedReplySchema } from '../../workers/contract/browser.ts';
import { htmlPage, scriptPage } from '../support/pages.ts';
import { type Handler, startServer, type TestServer } from '../support/server.ts';
import { sharedApp } from '../support/shared.ts';

const app = await sharedApp();
const READY = '{ jsonrpc: "2.0", id: 1, method: "ec.ready", params: { delegate: ["payment.credential"] } }';
const CHECKOUT = '{ id: "c", ucp: { payment_handlers: { "com.example": [{ id: "card" }] } } }';

let site: TestServer;

const pages: Record<string, Handler> = {
  '/ready-once': () => scriptPage(`top.postMessage(${READY}, "*");`),
  '/nested': () => htmlPage('<iframe src="/ready-once"></iframe>'),
  '/moved': () => Response.redirect(`http://localhost:${site.port}/ready-once`),
  '/gone': () => htmlPage('Gone', { status: 410 }),
  '/gone-for-browsers': ({ headers }) =>
    htmlPage('Gone', { status: /Chrome/.test(`${headers['user-agent']}`) ? 410 : 200 }),
  '/eager': () =>
    scriptPage(
      `const ask = { jsonrpc: "2.0", id: 2, method: "ec.payment.credential_request", params: { checkout: ${CHECKOUT} } };`,
      'onmessage = ({ data }) => JSON.parse(data).id === 1 && parent.postMessage(JSON.stringify(ask), "*");',
      `parent.postMessage(JSON.stringify(${READY}), "*");`,
    ),
};

beforeAll(async () => {
  site = await startServer((request, response) => pages[request.path](request, response));
});
afterAll(() => site.close());

async function probe(url: string, more: object = {}) {
  return embeddedReplySchema.parse((await app.api('POST', '/inspect/embedded', { url, ...more })).body);
}

async function checkoutAt(domain: string) {
  const checkout = { line_items: [{ item: { id: 'sunflowers-classic' }, quantity: 1 }] };
  const { body } = await app.api('POST', '/inspect/call', { domain, tool: 'create_checkout', arguments: { checkout } });
  return body.payload.continue_url;
}

describe.concurrent('the headless probe', () => {
  test('shakes hands with the flower shop, moves to a port, and is recorded', async () => {
    const session_id = (await app.api('POST', '/sessions')).body.id;
    const reply = await probe(await checkoutAt('flower-shop.local'), { session_id });
    expect(reply).toMatchObject({ ok: true, framing: { allowed: true }, handshake: { ready: true, upgraded: true } });
    expect(reply.messages.map(({ direction, method, channel }) => `${direction} ${method} ${channel}`)).toEqual([
      'from_store ec.ready window',
      'to_store ec.ready window',
      'from_store ec.ready port',
      'to_store ec.ready port',
      'from_store ec.start port',
    ]);
    const { events } = (await app.api('GET', `/sessions/${session_id}/timeline`)).body;
    expect(events).toMatchObject([{ type: 'embedded', ok: true, merchant: 'flower-shop.local' }]);
  });

  test('does not take an error page in the frame for a checkout that stays silent', async () => {
    expect((await probe(`${site.origin}/gone-for-browsers`)).failure).toMatchObject({
      code: 'no_handshake',
      message: expect.stringMatching(/did not load in the frame.*HTTP 410/),
    });
  });

  test.each([
    ['frame-denied', 'X-Frame-Options: DENY', 'frame-ancestors'],
    ['frame-ancestors', "frame-ancestors 'self'", "frame-ancestors 'self'"],
  ])('names the header of %s, and the line that would allow us', async (fault, header, line) => {
    const { failure, framing } = await probe(await checkoutAt(`${fault}.flower-shop.local`));
    expect(framing.allowed).toBe(false);
    expect(failure).toMatchObject({ layer: 'ecp', code: 'framing_blocked', message: expect.stringContaining(header) });
    expect(failure?.fix).toContain(`Content-Security-Policy: ${line} ${app.url}`);
  });

  test('says when the frame loads and never shakes hands', async () => {
    const reply = await probe(await checkoutAt('no-handshake.flower-shop.local'));
    expect(reply).toMatchObject({ failure: { code: 'no_handshake' }, framing: { allowed: true }, messages: [] });
  });

  test.each([
    ['/ready-once', 'did not repeat it on the MessagePort'],
    ['/nested', 'never sent ec.ready'],
    ['/moved', 'from an origin other than'],
    ['/gone', 'HTTP 410'],
  ])('finds no handshake at %s, and says why', async (path, words) => {
    const { failure } = await probe(site.origin + path);
    expect(failure).toMatchObject({ code: 'no_handshake', message: expect.stringContaining(words) });
  });

  test('declines a request for payment', async () => {
    const { ok, messages } = await probe(`${site.origin}/eager`);
    expect(ok).toBe(true);
    expect(messages.at(-1)).toMatchObject({
      direction: 'to_store',
      method: 'ec.payment.credential_request',
      kind: 'error',
    });
  });
});
