import { join } from 'node:path';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { afterAll, describe, expect, onTestFinished, test } from 'vitest';
import { dist } from '../../scripts/paths.ts';
import { startFront } from '../support/audit.ts';
import { cartwright } from '../support/command.ts';
import { eventually } from '../support/eventually.ts';
import { heldStore, openAt } from '../support/held-store.ts';
import { CHECKOUT, connectMcp, tryToOrder } from '../support/mcp-client.ts';
import { sharedApp } from '../support/shared.ts';
import { startTestStore } from '../support/test-store.ts';

const app = await sharedApp();
const shop = await startTestStore();
afterAll(() => shop.close());

const overStdio = (...flags: string[]) =>
  connectMcp(
    new StdioClientTransport({ command: process.execPath, args: [join(dist, 'cli', 'main.js'), 'mcp', ...flags] }),
  );

const overHttp = (query = '') =>
  connectMcp(
    new StreamableHTTPClientTransport(new URL(`${app.url}/mcp${query}`), {
      requestInit: { headers: { authorization: `Bearer ${app.token}` } },
    }),
  );

function post(body: unknown, { token = app.token, query = '', headers = {}, signal = undefined } = {}) {
  const accept = 'application/json, text/event-stream';
  return fetch(`${app.url}/mcp${query}`, {
    method: 'POST',
    headers: {
      accept,
      'content-type': 'application/json',
      ...(token && { authorization: `Bearer ${token}` }),
      ...headers,
    },
    body: JSON.stringify(body),
    signal,
  });
}

const isUpdate = (text: string) => text.includes('"update_checkout"');
const ONE_RULE = { store: 'rule-totals-sum.flower-shop.local', only_rules: ['totals-sum'] };

describe.each([
  ['stdio', () => overStdio('--store', shop.url, '--sandbox')],
  ['HTTP', () => overHttp(`?store=${shop.url}&sandbox=true`)],
])('over %s', (_, connect) => {
  test('each tool answers, with progress, and orders only where the person allowed it', async () => {
    const { client, call, errors } = await connect();
    expect((await client.listTools()).tools).toHaveLength(6);
    const store = shop.url;
    const progress = [];
    const audited = await call('audit', ONE_RULE, { onprogress: (told) => progress.push(told) });
    expect(audited.text).toMatch(/^Verdict: fail.*error totals-sum.*Got/s);
    expect(progress.length).toBeGreaterThan(0);
    expect((await call('discover', { store })).text).toMatch(/^The profile was read/);
    expect((await call('list_tools', { store })).text).toContain('create_checkout');
    expect((await call('explain_rule', { rule: 'totals-sum' })).text).toContain('Fix:');
    const scenario = 'name: A\nsteps:\n  - search: vase';
    expect((await call('run_scenario', { store, scenario })).text).toMatch(/^Verdict: pass/);
    expect((await tryToOrder(call, store)).text).toContain('"status":"completed"');
    const refused = await tryToOrder(call, store.replace('127.0.0.1', 'localhost'));
    expect(refused.text).toMatch(/^purchase_not_allowed.*(purchase --store |\?allow_purchase=true&store=)ADDRESS/);
    expect(errors).toEqual([]);
  });
});

test('over stdio, closing ends an audit, and nothing stays open at the store', async () => {
  const held = await heldStore(isUpdate);
  const { client, call } = await overStdio();
  const opened = await call('call_tool', {
    store: held.url,
    tool: 'create_checkout',
    arguments: { checkout: CHECKOUT },
  });
  const auditing = call('audit', { store: held.url }).catch(() => 'ended');
  await held.reached;
  const closing = client.close();
  held.release();
  await closing;
  expect(await auditing).toBe('ended');
  expect(JSON.stringify(held.requests)).toContain(/chk_\w+/.exec(opened.text)[0]);
  expect(await openAt(held)).toEqual([]);
});

describe('over HTTP', () => {
  const list = { jsonrpc: '2.0', id: 1, method: 'tools/list' };

  test("it has the API's guards", async () => {
    const { token } = (await app.api('POST', '/tokens', { name: 'other', abilities: ['monitors'] })).body;
    const replies = await Promise.all([
      post(list, { token: '' }),
      post(list, { token }),
      post(list, { headers: { origin: shop.url } }),
      post([list, list]),
      post(list, { query: '?sandbox=perhaps' }),
      post(list, { query: '?sandbax=true' }),
      fetch(`${app.url}/mcp`),
      post(list),
    ]);
    expect(replies.map(({ status }) => status)).toEqual([401, 403, 403, 400, 400, 400, 405, 200]);
  });

  test('an audit counts as a run, is kept, and can be read as brief', async () => {
    const used = async () => (await app.api('GET', '/usage')).body.runs.used;
    const before = await used();
    const { text } = await (await overHttp()).call('audit', ONE_RULE);
    expect(await used()).toBe(before + 1);
    const [{ id }] = (await app.api('GET', '/audits')).body.audits;
    expect((await app.api('GET', `/audits/${id}?format=brief`)).body).toBe(text);
  });

  test('call_tool reads the profile afresh', async () => {
    let path = '/nowhere"';
    const front = await startFront(shop, async (_, forward) => {
      const reply = await forward();
      return new Response((await reply.text()).replaceAll('/rest"', path), reply);
    });
    onTestFinished(front.close);
    const { call } = await overHttp();
    const args = {
      store: front.origin,
      tool: 'search_catalog',
      transport: 'rest',
      arguments: { catalog: { query: 'vase' } },
    };
    expect((await call('call_tool', args)).text).toMatch(/^The call failed/);
    path = '/rest"';
    expect((await call('call_tool', args)).text).toContain('Glass Vase');
  });

  test.each(['a notice', 'hanging up'])('an audit is canceled by %s, and cleans up', async (how) => {
    const held = await heldStore(isUpdate);
    const stop = new AbortController();
    const params = { name: 'audit', arguments: { store: held.url }, _meta: { progressToken: 1 } };
    const auditing =
      how === 'a notice'
        ? (await overHttp()).call(params.name, params.arguments, { signal: stop.signal })
        : post({ ...list, method: 'tools/call', params }, { signal: stop.signal }).then((reply) => reply.text());
    await held.reached;
    stop.abort();
    await expect(auditing).rejects.toThrow();
    const [{ id }] = (await app.api('GET', '/audits')).body.audits;
    await eventually(() => expect(JSON.stringify(held.requests)).toContain('cancel_checkout'));
    held.release();
    expect((await app.api('GET', `/audits/${id}?wait=30`)).body.note).toContain('interrupted');
    expect(await openAt(held)).toEqual([]);
  });
});

test('the command writes brief', async () => {
  const { code, stdout } = await cartwright(['audit', ONE_RULE.store, '--only', 'totals-sum', '--format', 'brief']);
  expect([code, stdout]).toEqual([1, expect.stringMatching(/^Verdict: fail.*<untrusted>/s)]);
});
