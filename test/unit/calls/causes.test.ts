import { afterAll, describe, expect, test } from 'vitest';
import { CHECKOUT, rpcError, rpcResult, startScriptedStore } from '../../support/scripted-store.ts';
import type { Handler } from '../../support/server.ts';

const store = await startScriptedStore();
afterAll(store.close);

const NEW_CHECKOUT = { checkout: { line_items: [{ item: { id: 'rose' }, quantity: 9 }] } };
const LISTED = [{ name: 'get_checkout', inputSchema: { type: 'object' } }];
const text = (words: string) => ({ content: [{ type: 'text', text: words }] });

function getCheckout(result: object, tools: object[] = []) {
  const { call } = store.play({ tools, transports: ['mcp'], call: (request) => rpcResult(request, result) });
  return call('get_checkout', { id: 'chk_1' });
}

describe('a result without isError', () => {
  test.each([
    { structuredContent: { error: 'unknown tool' } },
    { structuredContent: { error: 'Unknown tool: get_checkout', available: ['search'] } },
    { error: { message: 'No such tool' } },
    text('{"error": "unknown tool"}'),
    text('Error: Unknown tool: get_checkout'),
  ])('%j is a missing tool', async (result) => {
    expect(await getCheckout(result)).toMatchObject({ ok: false, failure: { code: 'tool_not_found' } });
  });

  test('that holds only an error is a failure', async () => {
    const reply = await getCheckout({ structuredContent: { success: false, error: 'No session' } }, LISTED);
    expect(reply).toMatchObject({ ok: false, failure: { code: 'tool_error', store_message: 'No session' } });
  });

  test.each([
    [{ structuredContent: { ...CHECKOUT, error: 'unknown tool' } }, []],
    [{ structuredContent: { error: null, count: 0 } }, []],
    [{ structuredContent: { error: 'No exact match', results: [] } }, []],
    [text('Returns are free. Note: unknown tool brands are excluded.'), []],
    [text('Unknown tool brands are excluded.'), LISTED],
  ])('%j is an answer', async (result, tools) => {
    expect(await getCheckout(result, tools)).toMatchObject({ ok: true });
  });
});

describe.each(['mcp', 'rest'] as const)('over %s', (transport) => {
  function refusedWith(status: number, content: string, code?: string) {
    const rest: Handler = () => Response.json({ code, content }, { status });
    const call: Handler = (request) => rpcError(request, -32000, content, status, { code });
    return store.play({ transports: [transport], rest, call }).call('create_checkout', NEW_CHECKOUT);
  }

  test.each([
    [400, 'Not enough stock'],
    [409, 'Only 3 left'],
    [404, 'This product is sold out'],
    [400, 'Payment was declined'],
    [422, 'We do not ship to Narnia'],
  ])('%i "%s" is a business outcome, and no fault of the arguments', async (status, words) => {
    const failure = { code: 'business_outcome', status, fix: expect.not.stringContaining('schema') };
    expect(await refusedWith(status, words)).toMatchObject({ ok: false, failure, problems: [] });
  });

  test.each([
    [403, 'Not in the registry', 'profile_not_trusted', 'untrusted', /--profile-listen.*--sign/],
    [400, 'Not in the registry', 'profile_not_trusted', 'untrusted', /--profile-listen.*--sign/],
    [403, 'This platform is not approved', undefined, 'untrusted', /--profile-listen.*--sign/],
    [401, 'Requests must be signed', undefined, 'unsigned', /--sign.*--profile-listen/],
    [401, 'Missing Signature-Input header', undefined, 'unsigned', /--sign.*--profile-listen/],
    [401, 'ap2.checkout_mandate is absent', 'mandate_required', 'mandate', /AP2/],
    [400, 'This store requires an AP2 mandate', undefined, 'mandate', /AP2/],
  ])('%i "%s" names what the store wants', async (status, words, code, demand, fix) => {
    const { failure } = await refusedWith(status, words, code);
    expect(failure).toMatchObject({ code: 'unauthorized', case: demand, fix: expect.stringMatching(fix) });
    expect(failure?.fix).not.toMatch(/scope|sign in/);
  });

  test('a token with a bad signature still needs a sign-in', async () => {
    expect((await refusedWith(401, 'Invalid token signature')).failure?.fix).toContain('sign in');
  });
});
