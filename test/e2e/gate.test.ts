import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, describe, expect, onTestFinished, test } from 'vitest';
import { startFront } from '../support/audit.ts';
import { openPage } from '../support/browser.ts';
import { cartwright } from '../support/command.ts';
import { screenFaults } from '../support/screen-faults.ts';
import { sharedApp, sharedBrowser } from '../support/shared.ts';
import { startTestStore } from '../support/test-store.ts';

const app = await sharedApp();
const browser = await sharedBrowser();
const cwd = mkdtempSync(join(tmpdir(), 'cartwright-gate-'));
const shop = await startTestStore({ fault: 'rule-reply-schema' });
let change: ((body) => unknown) | undefined;
const front = await startFront(shop, async (request, forward) => {
  const reply = await forward();
  if (!change || !request.path.includes('checkout-sessions')) return reply;
  const body = await reply.json();
  change(body);
  return Response.json(body, reply);
});
afterAll(async () => {
  await Promise.all([shop.close(), front.close()]);
  rmSync(cwd, { recursive: true });
});

const read = (name: string) => readFileSync(join(cwd, name), 'utf8');
const example = (name: string) => readFileSync(`docs/examples/${name}.yaml`, 'utf8');

describe('a project', () => {
  const run = (...args: string[]) => cartwright(args, { cwd, env: { CARTWRIGHT_X_KEY: 'hush-hush-1234' } });

  test('is set up by init, with no secret written, and then passes with no arguments', async () => {
    const init = await run('init', front.origin, '-H', 'X-Key: hush-hush-1234', '--max-requests', '60');
    expect(init.code, init.stderr).toBe(0);
    const files = [
      'cartwright.yaml',
      'cartwright-baseline.json',
      'ucp-tests/checkout.yaml',
      '.github/workflows/cartwright.yml',
    ];
    expect(files.map(read).join()).not.toContain('hush');
    front.requests.length = 0;
    const [audited, tested] = [await run('audit'), await run('test', '--json')];
    expect([audited.code, audited.stdout]).toEqual([0, expect.stringContaining('Known, from the baseline')]);
    expect(tested.json).toMatchObject({ verdict: 'pass', tests: [{ passed: true }] });
    expect(front.requests[0].headers['x-key']).toBe('hush-hush-1234');
    expect((await run('init', front.origin)).stderr).toContain('give --force');
  });

  test('fails for a new fault alone, in every format', async () => {
    change = (body) => delete body.currency;
    const { code, stdout } = await run('audit', '--only', 'reply-schema', '--format', 'github', '-o', 'a.sarif');
    expect([code, stdout.match(/^::error.*?%0A/gm)]).toEqual([1, [expect.stringContaining('$.currency is missing')]]);
    expect(
      JSON.parse(read('a.sarif'))
        .runs[0].results.map(({ level }) => level)
        .sort(),
    ).toEqual(['error', 'note']);
    const tested = await run('test', '-o', 't.xml');
    expect([tested.code, tested.stdout]).toEqual([1, expect.stringContaining('$.currency is missing')]);
    expect(read('t.xml')).toContain('failures="1"');
    change = undefined;
  });

  test('keeps its secrets from another store, and names a variable that is not set', async () => {
    shop.requests.length = 0;
    const other = await run('audit', shop.url, '--only', 'journey');
    expect(other.stderr).toContain('cartwright.yaml is for another store');
    expect(shop.requests.filter(({ headers }) => headers['x-key'])).toEqual([]);
    expect((await cartwright(['audit'], { cwd })).stderr).toMatch(
      /cartwright\.yaml:\d+: The environment variable CARTWRIGHT_X_KEY is not set/,
    );
    expect(existsSync(join(cwd, 'a.sarif'))).toBe(true);
  });
});

test('many stores are ranked, and one that is down stops nothing', async () => {
  const list = join(cwd, 'stores.csv');
  writeFileSync(
    list,
    '\ufeffOur stores\r\n\r\nName,Domain\r\nDown,dns-failed.flower-shop.local\r\nHotel,hotel.local\r\n',
    'utf16le',
  );
  const { code, json } = await cartwright([
    'audit',
    'rule-reply-schema.flower-shop.local',
    '--stores',
    list,
    '--only',
    'reply-schema,profile-readable',
    '--json',
  ]);
  expect([code, json.verdict]).toEqual([1, 'fail']);
  expect(json.audits.map(({ grade }) => grade)).toEqual(['A', 'B', 'F']);
});

describe('the server', () => {
  const domain = 'flower-shop.local';

  test('runs a scenario, webhook included, and refuses a bad one with its line', async () => {
    const { body } = await app.api('POST', '/tests', { domain, scenario: example('webhook') });
    expect(body).toMatchObject({ tests: [{ reason: null }], verdict: 'pass' });
    const bad = await app.api('POST', '/tests', { domain, scenario: 'name: a\nstep: []' });
    expect([bad.status, bad.body.detail]).toEqual([
      400,
      'scenario:2: There is no key "step" here. Did you mean steps?',
    ]);
  });

  test('saves a session as a test that passes with new ids, and fails at a store that differs', async () => {
    const session_id = (await app.api('POST', '/sessions', {})).body.id;
    const call = async (tool: string, args: object) =>
      (await app.api('POST', '/inspect/call', { domain, session_id, tool, arguments: args })).body.payload;
    const item = { id: 'glass-vase-small' };
    const cart = await call('create_cart', { cart: { line_items: [{ item, quantity: 1 }] } });
    await call('update_cart', {
      id: cart.id,
      cart: { line_items: [{ id: cart.line_items[0].id, item, quantity: 3 }] },
    });
    const saved = await fetch(`${app.url}/api/v1/sessions/${session_id}/scenario`, {
      headers: { authorization: `Bearer ${app.token}` },
    });
    const scenario = await saved.text();
    expect(scenario).toContain('{{cart}}');
    expect(scenario).not.toContain(cart.id);
    expect((await app.api('POST', '/tests', { domain, scenario })).body.tests).toMatchObject([{ reason: null }]);
    expect((await app.api('POST', '/tests', { domain: `rule-catalog-item.${domain}`, scenario })).body.verdict).toBe(
      'fail',
    );
  });

  test("runs a scenario on a monitor's schedule, but none that pays", async () => {
    const settings = { domain, interval_minutes: 60, paused: true };
    expect((await app.api('POST', '/monitors', { ...settings, scenario: example('decline') })).body.detail).toContain(
      'never places an order',
    );
    const { id } = (await app.api('POST', '/monitors', { ...settings, scenario: example('discount') })).body;
    expect((await app.api('POST', `/monitors/${id}/run`)).body.ok).toBe(true);
    await app.api('PATCH', `/monitors/${id}`, { scenario: example('discount').replace('-780', '-781') });
    const { failure } = (await app.api('POST', `/monitors/${id}/run`)).body;
    expect(failure).toMatchObject({ code: 'test_failed', message: expect.stringContaining('expected -781, got -780') });
  });

  test('does not call a monitor recovered when its failing scenario could not be run', async () => {
    let isThrottling = false;
    const sound = await startTestStore();
    const store = await startFront(sound, ({ path, body }, forward) =>
      isThrottling && /create_checkout|checkout-sessions/.test(path + body)
        ? new Response(null, { status: 429, headers: { 'retry-after': '600' } })
        : forward(),
    );
    onTestFinished(async () => void (await Promise.all([store.close(), sound.close()])));
    const scenario = example('discount').replace('-780', '-781');
    const settings = { domain: store.origin, interval_minutes: 60, paused: true, scenario };
    const { id } = (await app.api('POST', '/monitors', settings)).body;
    const run = async () => (await app.api('POST', `/monitors/${id}/run`)).body;
    expect((await run()).failure.message).toContain('expected -781');
    isThrottling = true;
    expect((await run()).failure.message).toContain('throttled');
    const { alerts } = (await app.api('GET', `/monitors/${id}/alerts`)).body;
    expect(alerts.map(({ payload }) => payload.type)).toEqual(['down']);
  });

  test('has a page that runs one', async () => {
    const page = await openPage(browser, `${app.url}/tests`);
    await page.getByRole('button', { name: 'Run the scenario' }).click();
    await page.getByText('1 of 1 test passed').waitFor();
    await page.getByLabel('Scenario', { exact: true }).fill(example('discount').replace('-780', '-781'));
    await page.getByRole('button', { name: 'Run the scenario' }).click();
    await page.getByText(/Line 9\. .*expected -781, got -780/).waitFor();
    expect(await screenFaults(page, 'tests')).toEqual([]);
  });
});
