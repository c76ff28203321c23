import { once } from 'node:events';
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { callReplySchema } from '../../workers/contract/call.ts';
import { discoverReplySchema } from '../../workers/contract/discover.ts';
import { toolsReplySchema } from '../../workers/contract/tools.ts';
import { cartwright, spawnCommand } from '../support/command.ts';
import { serveShop } from '../support/members.ts';

const SHOP = 'flower-shop.local';
const ROSES = '{"catalog":{"query":"rose"}}';
const folder = mkdtempSync(join(tmpdir(), 'cartwright-command-'));
afterAll(() => rmSync(folder, { recursive: true }));

function file(name: string, content: string | Buffer) {
  writeFileSync(join(folder, name), content);
  return join(folder, name);
}

test("--json prints the API's replies", async () => {
  expect(discoverReplySchema.parse((await cartwright(['discover', SHOP, '--json'])).json).health?.grade).toBe('A');
  expect(toolsReplySchema.parse((await cartwright(['tools', SHOP, '--json'])).json).tools.length).toBeGreaterThan(10);
  const { json, code } = await cartwright(['call', SHOP, 'search_catalog', '--args', '@-', '--json'], { input: ROSES });
  expect([callReplySchema.parse(json).ok, code]).toEqual([true, 0]);
});

test("with --json a refusal is the API's problem document too", async () => {
  const { json, code } = await cartwright(['call', SHOP, 'search_catalog', '--args', '{', '--json']);
  expect([code, json]).toMatchObject([
    2,
    { status: 400, code: expect.any(String), detail: expect.stringContaining('--args') },
  ]);
});

test('`store` serves a shop, and a cart lasts from one call to the next', async () => {
  const store = spawnCommand(['store', 'flower-shop', '--port', '0', '--json']);
  onTestFinished(() => void store.kill());
  const { url } = JSON.parse(String(await once(store.stdout, 'data')));
  const found = await cartwright([
    'call',
    url,
    'search_catalog',
    '--args',
    ROSES,
    '--buyer',
    'currency=euro',
    '--json',
  ]);
  const [variant] = found.json.payload.products[0].variants;
  expect(variant.price.currency).toBe('EUR');
  expect((await cartwright(['call', url, 'search_catalog', '--buyer', 'address_country=Narnia'])).stderr).toContain(
    '--buyer address_country: "Narnia" is not a known country.',
  );
  const cart = JSON.stringify({ cart: { line_items: [{ item: { id: variant.id }, quantity: 1 }] } });
  const made = await cartwright(['call', url, 'create_cart', '--args', cart, '--transport', 'rest', '--json']);
  const read = await cartwright([
    'call',
    '--endpoint',
    `${url}/mcp`,
    'get_cart',
    '--args',
    JSON.stringify({ id: made.json.payload.id }),
  ]);
  expect(read).toMatchObject({ code: 0, stdout: expect.stringContaining(variant.id) });
  const taken = await cartwright(['store', '--port', new URL(url).port]);
  expect(taken).toMatchObject({ code: 2, stderr: expect.stringContaining('already in use') });
});

test('a failing store exits with 1, and prints the fix', async () => {
  const { code, stdout } = await cartwright(['call', `internal-error.${SHOP}`, 'search_catalog', '--args', ROSES]);
  expect([code, stdout]).toEqual([1, expect.stringMatching(/internal_error.*\n.*\n {2}Fix: /)]);
});

test('--min-grade decides the exit status of a flawed profile', async () => {
  const path = file('flawed.json', '{"ucp":{"version":"2026-08-25","services":{},"payment_handlers":{}}}');
  expect((await cartwright(['discover', path])).code).toBe(0);
  expect(await cartwright(['discover', path, '--min-grade', 'b'])).toMatchObject({
    code: 1,
    stderr: 'Grade F is below --min-grade B.\n',
  });
});

test('a profile file reads the same with a BOM, CRLF or UTF-16, and a syntax error has its place', async () => {
  const text = JSON.stringify((await cartwright(['discover', SHOP, '--json'])).json.manifest, null, 2);
  const forms = [text, `\ufeff${text}`, text.replaceAll('\n', '\r\n'), Buffer.from(`\ufeff${text}`, 'utf16le')];
  const outputs = await Promise.all(
    forms.map(async (form, index) => (await cartwright(['discover', file(`${index}.json`, form), '--json'])).stdout),
  );
  expect(new Set(outputs).size).toBe(1);
  expect(JSON.parse(outputs[0] ?? '').health.grade).toBe('A');
  const broken = await cartwright(['discover', '-'], { input: '{\n  "ucp": {,}\n}' });
  expect(broken).toMatchObject({ code: 1, stdout: expect.stringContaining('line 2, column 11') });
});

test.each([
  [[], 'Usage'],
  [['frobnicate'], 'no such command'],
  [['Audit', SHOP], 'Did you mean audit?'],
  [['audit', SHOP, '--item_id', 'x'], 'Did you mean --item-id?'],
  [['audit', SHOP, '--format', 'json', '-only', 'journey'], 'Write --only, with two dashes'],
  [['audit', SHOP, '--only', 'total-sum'], 'cartwright: --only: There is no rule'],
  [['audit', SHOP, '--upgrade-to', 'latest'], 'cartwright: --upgrade-to: '],
  [['audit', SHOP, '--save-tests', 'package.json'], 'Cannot write package.json'],
  [['store', 'nope', '--list'], 'no test store "nope"'],
  [['tools'], 'Name a store'],
  [['tools', SHOP, '--nope'], "'--nope'"],
  [['tools', SHOP, '--endpoint', SHOP], 'not both'],
  [['tools', SHOP, '--timeout', '1.5'], '--timeout must be a whole number'],
  [['tools', SHOP, '--header', 'no colon'], "'Name: value'"],
  [['tools', SHOP, '--ca-file', 'package.json'], 'no PEM certificate'],
  [['discover', 'missing.json'], 'no such file'],
  [['discover', 'two words'], 'is not an address'],
  [['call', SHOP], 'Name the tool'],
  [['call', SHOP, 'get_cart', '{"id":"1"}'], 'Put --args before'],
  [['call', SHOP, 'get_cart', '--args', '{id:1}'], 'line 1, column 2'],
  [['call', SHOP, 'get_cart', '--args', '[]'], 'must be a JSON object'],
  [['store', '--fault', 'nope'], 'internal-error'],
  [['profile', '1999-01-01'], '2026-08-25'],
])('%j is bad usage', async (args, words) => {
  expect(await cartwright(args)).toMatchObject({ code: 2, stdout: '', stderr: expect.stringContaining(words) });
});

test('an order at a real store needs --allow-purchase, and nothing is sent without it', async () => {
  const shop = await serveShop(null);
  const refused = await cartwright(['call', shop.host, 'complete_checkout', '--args', '{"id":"chk_1"}']);
  expect(refused).toMatchObject({ code: 2, stderr: expect.stringContaining('--allow-purchase') });
  expect(shop.requests.filter(({ method }) => method === 'POST')).toEqual([]);
});

test("a store's control characters never reach the terminal, and NO_COLOR wins", async () => {
  const hostile = JSON.stringify('\u001b]0;title\u0007\u009b2J\u202e').slice(1, -1);
  const shop = await serveShop(null, async ({ method }, own) => {
    const reply = await own();
    const text = (await reply.text()).replace(
      method === 'GET' ? /shopping\.discount/g : /(?<="(?:description|title|name)":")/g,
      `$&${hostile}`,
    );
    return new Response(text || null, reply);
  });
  const env = { FORCE_COLOR: '1', NO_COLOR: '1' };
  for (const args of [['discover'], ['tools'], ['call', 'search_catalog', '--args', ROSES]]) {
    for (const format of ['--verbose', '--json']) {
      const { stdout } = await cartwright([...args.toSpliced(1, 0, shop.host), format], { env });
      expect(stdout).toContain(']0;title');
      expect(stdout.replaceAll('\n', '')).not.toMatch(/[\p{Cc}\u202e]/u);
    }
  }
  expect((await cartwright(['discover', SHOP], { env: { FORCE_COLOR: '1' } })).stdout).toContain('\u001b[32m');
});

test('--sign satisfies a store that demands signatures', async () => {
  const args = ['call', (await serveShop('signatures')).host, 'search_catalog', '--args', ROSES];
  expect(await cartwright(args)).toMatchObject({ code: 1, stdout: expect.stringContaining('--sign') });
  expect((await cartwright([...args, '--sign'])).code).toBe(0);
});

test('`profile` writes every version, with the key of a lasting secret', async () => {
  const env = { CARTWRIGHT_SIGNING_SECRET: 's'.repeat(32) };
  await cartwright(['profile', '--out', join(folder, 'profiles')], { env });
  expect(readdirSync(join(folder, 'profiles'))).toContain('2026-01-11.json');
  const { stdout } = await cartwright(['profile'], { env });
  expect(stdout).toBe(readFileSync(join(folder, 'profiles', '2026-08-25.json'), 'utf8'));
  expect(JSON.parse(stdout).keys).toMatchObject([{ crv: 'P-256' }]);
});

test('`serve` runs the API', async () => {
  const server = spawnCommand(['serve', '--port', '0', '--data-dir', join(folder, 'data')]);
  onTestFinished(async () => void (server.kill() && (await once(server, 'close'))));
  const [url] = /http:\S+/.exec(String(await once(server.stdout, 'data'))) ?? [];
  expect(await (await fetch(`${url}/api/v1/status`)).json()).toMatchObject({ ok: true, mode: 'local' });
});
