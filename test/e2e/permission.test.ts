import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { dist } from '../../scripts/paths.ts';
import { openPage } from '../support/browser.ts';
import { cartwright } from '../support/command.ts';
import { inspectorOn } from '../support/inspector.ts';
import { screenFaults } from '../support/screen-faults.ts';
import { dropConnection, rpcResult, startScriptedStore } from '../support/scripted-store.ts';
import { sharedApp, sharedBrowser } from '../support/shared.ts';

const app = await sharedApp();
const browser = await sharedBrowser();
const store = await startScriptedStore();
afterAll(() => store.close());

const inputSchema = { type: 'object', properties: { idempotency_key: { type: 'string' } } };
const tools = [{ name: 'bestellen', description: 'Sendet den Warenkorb ab.', inputSchema }];

test('the API remembers a tool only when asked to, and only for that store and session', async () => {
  store.play({ tools });
  const newSession = async () => (await app.api('POST', '/sessions')).body.id;
  const input = { domain: store.host, tool: 'bestellen', session_id: await newSession() };
  const statusOf = async (more = {}) => (await app.api('POST', '/inspect/call', { ...input, ...more })).status;
  const allowed = { allow_tools: ['bestellen'] };
  expect([await statusOf(allowed), await statusOf({ remember_tool: true }), await statusOf()]).toEqual([200, 409, 409]);
  expect([await statusOf({ ...allowed, remember_tool: true }), await statusOf()]).toEqual([200, 200]);
  expect(await statusOf({ session_id: await newSession() })).toBe(409);
  expect(await statusOf({ domain: `localhost:${store.port}` })).toBe(409);
  expect(store.rpc()).toHaveLength(3);
});

test('the command needs --allow-tool when nobody can be asked', async () => {
  store.play({ tools });
  const call = ['call', store.host, 'bestellen'];
  expect(await cartwright(call, { input: 'y\n' })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('--allow-tool bestellen'),
  });
  expect(store.rpc()).toEqual([]);
  expect((await cartwright([...call, '--allow-tool', 'bestellen'])).code).toBe(0);
});

// util-linux's `script` gives the command a terminal.
test.runIf(process.platform === 'linux').each([
  ['Y\n', 0, 1],
  ['\n', 2, 0],
  ['\u0003', 2, 0],
])('a terminal asks, and %j exits with %i', async (answer, code, sent) => {
  store.play({ tools });
  const command = `"${process.execPath}" "${join(dist, 'cli', 'main.js')}" call ${store.host} bestellen`;
  const child = spawn('script', ['-qec', command, '/dev/null'], { env: { ...process.env, CI: '' } });
  child.stdout.on('data', (chunk) => String(chunk).includes('[y/N]') && child.stdin.write(answer));
  expect((await once(child, 'close'))[0]).toBe(code);
  expect(store.rpc()).toHaveLength(sent);
});

test('the Inspector asks once, and after a reload its form repeats a lost call with the same key', async () => {
  store.play({ tools, call: dropConnection });
  const page = await openPage(browser, `${app.url}/?store=${store.host}&view=tools&tool=bestellen`);
  const ui = inspectorOn(page);
  const question = page.getByRole('dialog', { name: 'Allow this tool?' });
  await ui.press('Send');
  await question.waitFor();
  expect(await screenFaults(page, 'allow-tool')).toEqual([]);
  await question.getByRole('button', { name: 'Cancel' }).click();
  expect(store.rpc()).toEqual([]);
  await ui.press('Send');
  await question.waitFor();
  expect((await ui.send(() => ui.press('Allow and send'))).failure.code).toBe('outcome_unknown');

  await page.reload();
  await ui.events.getByText('outcome_unknown').waitFor();
  await ui.field('$.idempotency_key').fill('made-by-the-form');
  await ui.send();
  const [first, again] = store.rpc().map(({ json }) => json.params.arguments.idempotency_key);
  expect([first, again]).toEqual([expect.any(String), first]);
});

test("a run's page asks about each tool that the form did not allow", async () => {
  const listing = ['search_products', 'add_to_cart'].map((name) => ({ name, inputSchema }));
  const structuredContent = { products: [{ id: 'rose', title: 'Red roses' }] };
  store.play({ transports: ['mcp'], tools: listing, call: (request) => rpcResult(request, { structuredContent }) });
  const page = await openPage(browser, `${app.url}/agent?store=${store.host}&task=Find red roses and go to checkout`);
  await page.getByText('Limits, buyer context and purchases').click();
  await page.getByLabel('Tools to allow without asking').fill(' search_products, ');
  expect(await screenFaults(page, 'agent-allow-tools')).toEqual([]);
  await page.locator('main form button[type=submit]').first().click();
  await page.getByText('covers this tool for the rest of the session').waitFor();
  expect(await screenFaults(page, 'run-allow-tool')).toEqual([]);
  expect(store.rpc().map(({ json }) => json.params.name)).toEqual(['search_products']);
});
