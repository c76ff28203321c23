import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import type { CheckoutMessage } from '../../../workers/contract/browser.ts';
import { EmbeddedHost } from '../../../workers/core/embedded/host.ts';
import { DELEGATIONS } from '../../../workers/core/embedded/offer.ts';

const ORIGIN = 'https://shop.example.com';
const checkout = { id: 'c', line_items: [{ id: 'l' }], ucp: { payment_handlers: { 'com.example': [{ id: 'card' }] } } };
const rpc = (method: string, params: object = { checkout }, id?: number) => ({ jsonrpc: '2.0', id, method, params });
const ready = (delegate: readonly string[] = DELEGATIONS) => rpc('ec.ready', { delegate }, 0);
const askToPay = rpc('ec.payment.credential_request', { checkout }, 1);

function newHost(version = '2026-08-25') {
  const posted: { message: unknown; channel: string; upgrade: boolean }[] = [];
  const recorded: CheckoutMessage[] = [];
  const host = new EmbeddedHost(
    { url: `${ORIGIN}/checkout`, version, delegate: DELEGATIONS },
    {
      post: (message, channel, upgrade) => void posted.push({ message, channel, upgrade }),
      record: (message) => void recorded.push(message),
      now: () => 0,
    },
  );
  return { host, posted, recorded, last: () => posted.at(-1)?.message };
}

function connected(version?: string, delegate?: string[]) {
  const parts = newHost(version);
  parts.host.receiveFromWindow(ready(delegate), ORIGIN);
  parts.host.receiveFromPort(ready(delegate));
  return parts;
}

const refusal = (code: string) => ({ result: { ucp: { status: 'error' }, messages: [{ code }] } });

test('offers a port, and is connected only once ec.ready is repeated on it', () => {
  const { host, posted } = newHost();
  host.receiveFromWindow(ready(), ORIGIN);
  expect(host.state).toMatchObject({ ready: true, upgraded: false, phase: 'waiting' });
  expect(host.handshakeFailure().message).toContain('did not repeat it');
  host.receiveFromPort(ready(['payment.credential', 'unasked']));
  expect(host.state).toMatchObject({ upgraded: true, phase: 'connected', delegate: ['payment.credential'] });
  expect(posted).toMatchObject([
    { channel: 'window', upgrade: true },
    {
      channel: 'port',
      upgrade: false,
      message: { id: 0, result: { ucp: { version: '2026-08-25', status: 'success' } } },
    },
  ]);
});

test('answers JSON text with JSON text, on the window', () => {
  const { host, last } = newHost('2026-01-23');
  host.receiveFromWindow(JSON.stringify(ready()), ORIGIN);
  expect(last()).toBe('{"jsonrpc":"2.0","id":0,"result":{}}');
  expect(host.state).toMatchObject({ upgraded: false, phase: 'connected' });
});

test.each([
  [ready(), 'https://other.example.com', 'from an origin other'],
  [rpc('ec.ready'), ORIGIN, 'not as a JSON-RPC request'],
  [{ type: 'resize' }, ORIGIN, 'never sent ec.ready'],
])('does not answer %j from %s', (data, origin, words) => {
  const { host, posted } = newHost();
  host.receiveFromWindow(data, origin);
  expect(posted).toEqual([]);
  expect(host.handshakeFailure().message).toContain(words);
});

test('releases a token only when the person pays, and records it masked, echoes included', () => {
  const { host, posted, recorded, last } = connected();
  host.pay({ handlerId: 'card', token: 'tok_secret' });
  host.receiveFromPort(askToPay);
  expect(posted).toHaveLength(2);
  host.pay({ handlerId: 'card', token: 'tok_secret' });
  const instruments = [{ handler_id: 'card', selected: true, credential: { token: 'tok_secret' } }];
  expect(last()).toMatchObject({ id: 1, result: { checkout: { payment: { instruments } } } });
  host.receiveFromPort(rpc('ec.complete', { checkout: { ...checkout, note: 'Paid with tok_secret.' } }));
  expect(host.state.phase).toBe('completed');
  expect(JSON.stringify(recorded)).not.toContain('tok_secret');
});

test('refuses a request that is on the old channel, not agreed, unknown, or made while another is open', () => {
  const { host, last } = connected(undefined, ['payment.credential', 'window.open']);
  host.receiveFromWindow(askToPay, ORIGIN);
  expect(last()).toMatchObject(refusal('invalid_state_error'));
  host.receiveFromPort(rpc('ec.fulfillment.address_change_request', { checkout }, 2));
  expect(last()).toMatchObject(refusal('not_supported_error'));
  host.receiveFromPort(rpc('ec.window.open_request', { url: 'javascript:alert(1)' }, 3));
  expect(last()).toMatchObject(refusal('window_open_rejected_error'));
  host.receiveFromPort(rpc('ec.dance', {}, 4));
  expect(last()).toMatchObject({ error: { code: -32601 } });
  host.receiveFromPort(askToPay);
  host.receiveFromPort({ ...askToPay, id: 5 });
  expect(last()).toMatchObject({ id: 5, ...refusal('invalid_state_error') });
});

test.each([
  ['2026-01-23', { error: { code: 'abort_error' } }],
  ['2026-04-08', refusal('abort_error')],
])('cancels in the form of %s, and says that no token was produced', (version, reply) => {
  const { host, last } = connected(version);
  host.receiveFromPort(askToPay);
  host.decline();
  expect(last()).toMatchObject(reply);
  expect(host.state.failure?.code).toBe('no_payment_token');
});

test("reads ec.error in both of its shapes, and tells the store's own payment failure from others", () => {
  const failureAfter = (params: object) => {
    const { host } = connected(undefined, []);
    host.receiveFromPort(rpc('ec.error', params));
    return host.state.failure;
  };
  const messages = (code: string) => ({ messages: [{ type: 'error', code, content: 'No luck.' }] });
  expect(failureAfter({ error: messages('payment_failed') })?.code).toBe('no_payment_token');
  expect(failureAfter(messages('other'))).toMatchObject({
    code: 'checkout_error',
    message: expect.stringContaining('No luck.'),
  });
});

test('no messages from a frame make the host throw or give out a credential', () => {
  const methods = [
    'ec.ready',
    'ec.auth',
    'ec.error',
    'ec.complete',
    ...DELEGATIONS.map((name) => `ec.${name}_request`),
  ];
  const params = fc.oneof(fc.constant({ checkout, delegate: DELEGATIONS }), fc.anything());
  const call = fc.record({
    jsonrpc: fc.constant('2.0'),
    id: fc.option(fc.nat()),
    method: fc.constantFrom(...methods),
    params,
  });
  const message = fc.oneof(call, fc.anything({ withBigInt: true }));
  const property = fc.property(fc.array(fc.tuple(message, fc.boolean())), (sent) => {
    const { host, posted } = newHost();
    for (const [data, onPort] of sent) onPort ? host.receiveFromPort(data) : host.receiveFromWindow(data, ORIGIN);
    expect(JSON.stringify(posted)).not.toContain('"credential"');
  });
  fc.assert(property, { seed: 4 });
});
