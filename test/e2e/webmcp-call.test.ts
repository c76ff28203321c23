import { afterAll, afterEach, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { callReplySchema } from '../../workers/contract/call.ts';
import { timelinePageSchema } from '../../workers/contract/timeline.ts';
import { type App, startApp } from '../support/app.ts';
import { OFFLINE_CHROME_FLAGS } from '../support/offline-chrome.ts';
import { register, scriptPage, toolNames, toolsPage } from '../support/pages.ts';
import { startServer, type TestServer } from '../support/server.ts';

describe.each([
  ['native', ''],
  ['polyfill', '--enable-features='],
])('with the %s API', (api, flags) => {
  let app: App;
  let site: TestServer;
  const sessions: string[] = [];

  beforeAll(async () => {
    site = await startServer(({ path }) => (path === '/' ? toolsPage() : scriptPage(register('elsewhere'))));
    app = await startApp({ CARTWRIGHT_CHROME_FLAGS: `${OFFLINE_CHROME_FLAGS} ${flags}`, CARTWRIGHT_BROWSERS: '1' });
  });
  afterEach(() => Promise.all(sessions.splice(0).map((id) => app.api('DELETE', `/sessions/${id}/page`))));
  afterAll(() => Promise.all([app.stop(), site.close()]));

  async function newSession(domain = site.host) {
    const session_id = (await app.api('POST', '/sessions')).body.id;
    sessions.push(session_id);
    const send = (tool: string, args = {}, more = {}) =>
      app.api('POST', '/inspect/call', {
        domain,
        transport: 'webmcp',
        tool,
        arguments: args,
        session_id,
        allow_tools: [tool],
        ...more,
      });
    return {
      id: session_id,
      send,
      call: async (...input: Parameters<typeof send>) => callReplySchema.parse((await send(...input)).body),
      read: async (more = {}) =>
        (await app.api('POST', '/inspect/webmcp', { domain, session_id, screenshot: false, ...more })).body,
    };
  }

  test('buys at the flower shop on one page, and records each step', async () => {
    const session = await newSession('flower-shop.local');
    expect(await session.read()).toMatchObject({ ok: true, api, model_context: true });
    const found = await session.call('search_products', { query: 'sunflowers' });
    expect(found.payload).toMatchObject({ products: [{ id: 'sunflowers' }] });
    await session.call('add_to_cart', { variant_id: 'sunflowers-classic', quantity: 2 });
    expect((await session.call('view_cart')).payload).toMatchObject({ line_items: [{ quantity: 2 }] });
    const address = { street_address: '1 Example Street', address_locality: 'Springfield', postal_code: '62701' };
    await session.call('start_checkout', { email: 'buyer@example.com', ...address, address_country: 'US' });
    expect((await session.call('place_order', { token: 'tok_visa' })).payload).toMatchObject({ status: 'completed' });

    const { events } = timelinePageSchema.parse((await app.api('GET', `/sessions/${session.id}/timeline`)).body);
    expect(events.map(({ type }) => type)).toEqual(['page', 'call', 'call', 'call', 'call', 'call']);
    expect(events[2]).toMatchObject({
      tool: 'add_to_cart',
      transport: 'webmcp',
      ok: true,
      merchant: 'flower-shop.local',
    });
  });

  test('keeps the page between calls and reads, until it is reloaded', async () => {
    const { call, read } = await newSession();
    await Promise.all([call('add', { n: 1 }), call('add', { n: 2 })]);
    expect(await read()).toMatchObject({ attempts: 0 });
    expect((await call('add', { n: 4 })).result).toEqual({ count: 7 });
    await read({ reload: true });
    expect((await call('add', { n: 1 })).result).toEqual({ count: 1 });
  });

  test('tells the ways that a call fails apart, and keeps the page', async () => {
    const { call } = await newSession();
    await call('add', { n: 1 });
    expect((await call('break_down')).failure).toMatchObject({
      code: 'tool_error',
      message: expect.stringContaining('Out of order'),
    });
    expect((await call('absent')).failure).toMatchObject({
      code: 'tool_not_found',
      message: expect.stringContaining('break_down'),
    });
    expect(await call('never_answer', {}, { timeout_ms: 1500 })).toMatchObject({
      failure: { code: 'tool_timeout' },
      problems: [{ code: 'timeout' }],
    });
    expect(await call('add', { n: 0.5 })).toMatchObject({
      result: { count: 1.5 },
      problems: [{ code: 'invalid_arguments' }],
    });
  });

  test('calls a tool that is shared with another origin and returns nothing', async () => {
    expect(await (await newSession()).call('shared')).toMatchObject({ ok: true, result: null });
  });

  test('submits a form that waits for a person, and follows one that navigates', async () => {
    const { id, call } = await newSession();
    expect(await call('ask_question', { text: 'Open?' })).toMatchObject({
      result: 'Asked: Open?',
      advice: [{ code: 'form_needs_person' }],
    });
    expect(await call('find_store', { city: 'Springfield' })).toMatchObject({
      ok: true,
      advice: [{ code: 'page_navigated' }],
    });
    const { body: page } = await app.api('GET', `/sessions/${id}/page`);
    expect([page.url, toolNames(page)]).toEqual([`${site.origin}/found?city=Springfield`, ['elsewhere']]);
    await app.api('DELETE', `/sessions/${id}/page`);
    expect((await app.api('GET', `/sessions/${id}/page`)).status).toBe(404);
  });

  test('follows a tool that answers and then navigates, and reopens the page that was read', async () => {
    const [session, other] = [await newSession(), await newSession()];
    expect(await session.call('show_sale')).toMatchObject({ result: 'Going', advice: [{ code: 'page_navigated' }] });
    expect(await session.read({ domain: undefined, url: `${site.origin}/another` })).toMatchObject({ attempts: 1 });
    await other.call('read_mark');
    expect(await session.call('elsewhere')).toMatchObject({ ok: true, advice: [{ code: 'page_reopened' }] });
  });

  test('places an order at a real store only with leave', async () => {
    const { send, call } = await newSession();
    const orders = () => site.requests.filter(({ path }) => path === '/ordered').length;
    expect(await send('place_order')).toMatchObject({ status: 409, body: { code: 'purchase_not_allowed' } });
    expect(orders()).toBe(0);
    expect((await call('place_order', {}, { allow_purchase: true })).result).toBe('ordered');
    expect(orders()).toBe(1);
  });

  test('calls a tool of unknown effect only with permission, and a read-only one without', async () => {
    const tools = `document.modelContext.registerTool({ name: 'stock', description: 'Counts.', annotations: { readOnlyHint: true }, execute: () => 3 });`;
    const shop = await startServer(() =>
      scriptPage(tools, register('bestellen', '() => fetch("/ordered").then(() => 1)')),
    );
    onTestFinished(shop.close);
    const { send, read } = await newSession(shop.host);
    const needs = (await read()).tools.map((tool) => [tool.name, tool.needs]);
    expect(Object.fromEntries(needs)).toEqual({ stock: 'nothing', bestellen: 'allow_tools' });
    const unasked = { allow_tools: [] };
    expect((await send('stock', {}, unasked)).body.result).toBe(3);
    expect(await send('bestellen', {}, unasked)).toMatchObject({ status: 409, body: { code: 'tool_not_allowed' } });
    expect(shop.requests.map(({ path }) => path)).not.toContain('/ordered');
    await send('bestellen', {}, { remember_tool: true });
    expect((await send('bestellen', {}, unasked)).body.result).toBe(1);
  });

  test("gives an idle page's browser to the next visitor with none of its cookies, and says so afterwards", async () => {
    const [first, second] = [await newSession(), await newSession()];
    await first.call('leave_mark');
    expect((await first.call('read_mark')).result).toEqual({ cookie: 'mark=1', stored: 1 });
    expect(await second.call('read_mark')).toMatchObject({ result: { cookie: '', stored: 0 }, advice: [] });
    expect(await first.call('read_mark')).toMatchObject({
      result: { cookie: '' },
      advice: [{ code: 'page_reopened' }],
    });
  });

  test('opens no page for a session that does not exist', async () => {
    const { send } = await newSession();
    const before = site.requests.length;
    expect((await send('add', {}, { session_id: 'ses_unknown' })).status).toBe(404);
    expect(site.requests).toHaveLength(before);
  });
});
