import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { dist } from '../../scripts/paths.ts';
import { openPage } from '../support/browser.ts';
import { cartwright } from '../support/command.ts';
import { inspectorOn } from '../support/inspector.ts';
import { calling, startModelServer } from '../support/model-servers.ts';
import { register, scriptPage } from '../support/pages.ts';
import { runsOf } from '../support/runs.ts';
import { screenFaults } from '../support/screen-faults.ts';
import { startScriptedStore } from '../support/scripted-store.ts';
import { startServer } from '../support/server.ts';
import { sharedApp, sharedBrowser } from '../support/shared.ts';

// Requests and replies are compared as text, since parsing them here would round what is under test.

const app = await sharedApp();
const browser = await sharedBrowser();

const SENT = '820982911946154508';
const ID = '9007199254740993';
const OTHERS = '[0.1234567890123456789012,1e400,-1e-400]';
const CART = `{"id":${ID},"currency":"USD","line_items":[],"totals":[{"type":"total","amount":${ID}}],"more":${OTHERS}}`;
const ARGS = `{"id":${SENT},"more":${OTHERS}}`;
const SCHEMA = `{"type":"object","properties":{"id":{"type":"integer","maximum":${SENT}},"code":{"type":"string","pattern":"^a+$"}}}`;
const TOOLS = `{"tools":[{"name":"get_cart","description":"Reads a cart.","inputSchema":${SCHEMA}}]}`;
/** Makes any Node like Node 20. */
const NO_RAW_JSON = { NODE_OPTIONS: '--import=data:text/javascript,JSON.rawJSON=undefined' };

const json = (text: string) => new Response(text, { headers: { 'content-type': 'application/json' } });
const answer = (result: string) => (request) => json(`{"jsonrpc":"2.0","id":${request.json.id},"result":${result}}`);
const structured = answer(`{"content":[],"structuredContent":${CART}}`);

let store: Awaited<ReturnType<typeof startScriptedStore>>;
const play = (call = structured) => store.play({ list: answer(TOOLS), call, rest: () => json(CART) });
const lastCall = () => store.rpc().at(-1)?.body;

beforeAll(async () => {
  store = await startScriptedStore();
});
afterAll(() => store.close());

async function api(path: string, body?: string) {
  const headers = { authorization: `Bearer ${app.token}`, 'content-type': 'application/json' };
  return (await fetch(`${app.url}/api/v1${path}`, { method: body ? 'POST' : 'GET', headers, body })).text();
}

function call(more: object, args = ARGS, tool = 'get_cart') {
  return api(
    '/inspect/call',
    `${JSON.stringify({ domain: store.origin, tool, ...more }).slice(0, -1)},"arguments":${args}}`,
  );
}

test.each([
  ['structured content', structured],
  ['a text block', answer(JSON.stringify({ content: [{ type: 'text', text: CART }] }))],
])('the API passes them both ways over MCP, with %s', async (_, reply) => {
  play(reply);
  expect(await call({ transport: 'mcp' })).toContain(`"payload":${CART}`);
  expect(lastCall()).toContain(ARGS.slice(1, -1));
});

test('over REST they stand in the path and the body', async () => {
  play();
  const reply = await call({ transport: 'rest' }, `{"id":${SENT},"cart":{"more":${OTHERS}}}`, 'update_cart');
  expect(reply).toContain(`"payload":${CART}`);
  expect(store.rest()).toMatchObject([{ path: `/rest/carts/${SENT}`, body: expect.stringContaining(OTHERS) }]);
});

test('a schema judges them by their digits, and a stored result keeps them', async () => {
  play();
  const { result_id } = JSON.parse(await api('/inspect/tools', JSON.stringify({ domain: store.origin })));
  expect(await api(`/results/${result_id}`)).toContain(SCHEMA);
  expect(await call({})).not.toContain('invalid_arguments');
  expect(await call({}, '{"id":820982911946154509}')).toContain(`$.id must be at most ${SENT}.`);
});

test("in the API's own fields they are refused by name", async () => {
  for (const field of ['timeout_ms', 'arguments', 'headers', 'buyer_context']) {
    const reply = await api('/inspect/call', `{"domain":"flower-shop.local","tool":"get_cart","${field}":1e400}`);
    expect(JSON.parse(reply)).toMatchObject({ status: 400, errors: [{ field }] });
  }
});

test('a session keeps them in its events, holds, socket and export, and masks a card that is one', async () => {
  play();
  const { id } = (await app.api('POST', '/sessions', {})).body;
  const headers = { authorization: `Bearer ${app.token}` };
  const socket = new WebSocket(`${app.url.replace('http', 'ws')}/api/v1/sessions/${id}/live`, { headers } as never);
  onTestFinished(() => socket.close());
  let live = '';
  socket.onmessage = ({ data }) => (live += data);
  await once(socket, 'open');

  expect(await call({ session_id: id })).toContain(`"payload":${CART}`);
  expect(lastCall()).toContain(ARGS.slice(1, -1));
  await expect.poll(() => live).toContain(`"payload":${CART}`);
  expect(await api(`/sessions/${id}`)).toMatch(new RegExp(`"resource_id":"${ID}".*"amount":${ID}`));

  const card = '6011000990139424009';
  await call({ session_id: id }, `{"card_number":${card}}`);
  expect(lastCall()).toContain(card);
  for (const path of ['timeline', 'export']) {
    const kept = await api(`/sessions/${id}/${path}`);
    expect(kept).toContain(`"arguments":${ARGS}`);
    expect(kept).toContain(`"payload":${CART}`);
    expect(kept).not.toContain(card.slice(0, 15));
  }
});

test("a page's tool is given the nearest double, and keeps the digits of the text that it answers with", async () => {
  const site = await startServer(() => scriptPage(register('get_cart', `({ id }) => '[' + id + ',${ID}]'`)));
  onTestFinished(() => site.close());
  const { id } = (await app.api('POST', '/sessions', {})).body;
  const reply = await call({ domain: site.host, transport: 'webmcp', session_id: id, allow_tools: ['get_cart'] });
  expect(reply).toContain(`"payload":[820982911946154500,${ID}]`);
});

test('a replay sends them as they were recorded, and tells a change in the last digit', async () => {
  play();
  const { id } = (await app.api('POST', '/sessions', {})).body;
  await call({ session_id: id });
  const input = await api(`/sessions/${id}/export`);
  play(answer(`{"content":[],"structuredContent":${CART.replace('789012,', '789013,')}}`));
  const { stdout } = await cartwright(['replay', '-', store.origin], { input, env: NO_RAW_JSON });
  expect(lastCall()).toContain(ARGS.slice(1, -1));
  expect(stdout).toMatch(/more\[0\].*0\.1234567890123456789012.*0\.1234567890123456789013/s);
  expect(stdout).not.toMatch(/more\[[12]\]|amount/);
});

test('a model is shown them, and what it sends reaches the store', async () => {
  play();
  const model = await startModelServer();
  onTestFinished(() => model.close());
  model.will(calling('get_cart', ARGS), { text: 'Done.' });
  await runsOf(() => app).run({ domain: store.origin, model: model.choice });
  expect(lastCall()).toContain(ARGS.slice(1, -1));
  const shown = model.requests[1].body.replaceAll('\\', '');
  for (const text of [`"maximum":${SENT}`, ARGS, CART]) expect(shown).toContain(text);
});

test.each([[[]], [['--json']]])('the command passes them without JSON.rawJSON, given %j', async (flags) => {
  play();
  const { stdout } = await cartwright(['call', store.origin, 'get_cart', '--args', ARGS, ...flags], {
    env: NO_RAW_JSON,
  });
  expect(stdout.replace(/\s/g, '')).toContain(CART);
  expect(lastCall()).toContain(ARGS.slice(1, -1));
});

test('the command loads the matcher when a schema has a pattern', async () => {
  play();
  const { json } = await cartwright(['call', store.origin, 'get_cart', '--args', '{"id":1,"code":"b"}', '--json']);
  expect(json.problems).toMatchObject([{ message: expect.stringContaining('$.code must match the pattern') }]);
});

test.each([
  [{}, ID],
  [NO_RAW_JSON, '9007199254740992'],
])('the library takes a bigint, and JSON.stringify takes its reply (%j)', async (env, native) => {
  play();
  const program = `
    const { callTool, toJson } = await import(${JSON.stringify(join(dist, 'cli', 'library.js'))});
    const call = (id) => callTool({ domain: '${store.origin}', tool: 'get_cart', arguments: { id } });
    const { payload } = await call(${SENT}n);
    await call(payload.id);
    console.log(toJson(payload), JSON.stringify(payload.id), BigInt(String(payload.id)) + 1n, payload.id > 1);`;
  const options = { env: { ...process.env, FORCE_COLOR: '0', ...env } };
  const { stdout } = await promisify(execFile)(process.execPath, ['--input-type=module', '-e', program], options);
  expect(stdout).toBe(`${CART} ${native} 9007199254740994n true\n`);
  expect(store.rpc().map(({ body }) => /"arguments":.*?"id":(\d+)/.exec(body)?.[1])).toEqual([SENT, ID]);
});

test('the form, the editor, the reply, the hold and Send again keep them', async () => {
  play();
  const page = await openPage(browser, `${app.url}/?${new URLSearchParams({ store: store.origin, tool: 'get_cart' })}`);
  const ui = inspectorOn(page);
  await ui.fill({ '$.id': '820982911946154509', '$.code': 'b' });
  await ui.form.getByText(`id must be at most ${SENT}`, { exact: true }).waitFor();
  await ui.form.getByText('code must match the pattern ^a+$', { exact: true }).waitFor();
  await ui.fill({ '$.id': SENT, '$.code': 'a' });
  await ui.send();
  expect(lastCall()).toContain(`"id":${SENT}`);
  await ui.reply.locator('.json-number', { hasText: ID }).first().waitFor();
  await ui.held.getByText('$90,071,992,547,409.93').waitFor();
  expect(await screenFaults(page, 'long-numbers')).toEqual([]);

  await ui.tab('JSON');
  await ui.editor.getByText(SENT).waitFor();
  await ui.events.getByText('get_cart').click();
  await ui.send(() => ui.press('Send again'));
  expect(store.rpc().map(({ body }) => body.includes(`"id":${SENT}`))).toEqual([true, true]);
  expect(page.errors).toEqual([]);
});
