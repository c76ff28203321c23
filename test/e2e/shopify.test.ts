import type { Page } from 'playwright-core';
import { describe, expect, test } from 'vitest';
import { openPage } from '../support/browser.ts';
import { cartwright } from '../support/command.ts';
import { inspectorOn } from '../support/inspector.ts';
import { runsOf } from '../support/runs.ts';
import { screenFaults } from '../support/screen-faults.ts';
import { sharedApp, sharedBrowser } from '../support/shared.ts';
import { BUYER_IP, CLIENT, serveShopifyLike } from '../support/shopify-like.ts';
import type { Loose } from '../support/store-client.ts';

const app = await sharedApp();
const browser = await sharedBrowser();
const domain = 'shopify-like.local';
const SEARCH = { tool: 'search_catalog', arguments: { catalog: { query: 'rose' } } };

const post = async (path: string, body: object = {}) => (await app.api('POST', path, { domain, ...body })).body;
const visit = (query: Record<string, string>) =>
  openPage(browser, `${app.url}/?${new URLSearchParams({ store: domain, ...query })}`);
const shows = (page: Page, text: string | RegExp) => page.getByText(text).first().waitFor();

describe('a merchant on Shopify', () => {
  test("discovers the store, and is told that its one warning is Shopify's", async () => {
    const { health, capabilities } = await post('/inspect/discover');
    const flawed = health.checks.filter(({ status }: Loose) => status === 'warn' || status === 'fail');
    expect(flawed).toMatchObject([{ id: 'same-release', owner: { party: 'platform' } }]);
    const common = capabilities.filter(({ name }: Loose) => name.startsWith('dev.ucp.common.'));
    expect(common.map(({ status }: Loose) => status)).toEqual(['active', 'active', 'active']);
  });

  test('lists its tools, asks it a question and finds its shops, with no permission given', async () => {
    expect((await post('/inspect/tools')).advice).toContainEqual(
      expect.objectContaining({ code: 'tools_by_platform' }),
    );
    // On a port it is a real store to Cartwright.
    const shop = await serveShopifyLike();
    expect((await post('/inspect/tools', { domain: shop.host })).tools).toHaveLength(16);
    const call = async (tool: string, args: object) => {
      const reply = await post('/inspect/call', { domain: shop.host, tool, arguments: args });
      expect(reply).toMatchObject({ ok: true, problems: [] });
      return reply.payload;
    };
    expect((await call('ask_business', { ask: { query: 'Refunds?' } })).answer.plain).toContain('refunded');
    const { locations } = await call('search_locations', { location: { query: 'station' } });
    expect((await call('lookup_locations', { location: { ids: [locations[0].id] } })).locations).toMatchObject([
      { name: 'Station kiosk' },
    ]);
  });

  test("shops as far as the handoff, which opens the store's page, embedded or not", async () => {
    const page = await visit({ transport: 'mcp', view: 'shop' });
    const { press } = inspectorOn(page);
    await shows(page, 'This store runs on Shopify');
    await page.getByLabel('Search for products').fill('roses');
    await page.keyboard.press('Enter');
    const roses = page.getByRole('article', { name: 'Red Roses' });
    await roses.getByLabel('Size').selectOption('24 stems');
    await roses.getByRole('button', { name: 'Add to cart' }).click();
    await press(/^One more Red Roses/);
    await shows(page, /\$13\d\.00/);
    expect(await page.locator('.journey').innerText()).not.toMatch(/<p>|\$0\.00|Default Title/);
    for (const button of ['Check out', 'Use test details', 'Send details']) await press(button);
    await shows(page, 'requires_escalation');
    await page.locator('.notice[data-tone="warn"]', { hasText: 'extension_interaction_required' }).waitFor();
    await page.getByLabel('Express delivery').click();
    await page.locator('.journey').getByText('$14.99').nth(1).waitFor();
    expect(await screenFaults(page, 'shopify-handoff')).toEqual([]);
    await shows(page, "The buyer has to continue on the store's site.");
    const link = await page.locator('.journey a[href*="/cart/c/"]').first().getAttribute('href');
    await press('Open embedded checkout');
    const frame = page.getByRole('dialog').frameLocator('iframe');
    await frame.getByRole('button', { name: /^Pay/ }).click();
    // The frame asks the host for a card, which it can do only after the handshake.
    await page.getByRole('dialog').getByText('tok_visa').first().waitFor();
    await page.goto(link ?? '');
    await shows(page, 'Express delivery');
    expect(page.errors).toEqual([]);
  });

  test("audits it, and sees that every finding is Shopify's", async () => {
    const { id } = await post('/audits', { max_requests: 100 });
    const audit = (await app.api('GET', `/audits/${id}?wait=60`)).body;
    expect(audit).toMatchObject({ verdict: 'fail', grade: 'B', note: null, left_behind: [] });
    expect(new Set(audit.findings.map(({ owner }: Loose) => owner.party))).toEqual(new Set(['platform']));
    expect(audit.journey).toContainEqual(
      expect.objectContaining({ step: 'shipping', detail: 'The store selected a shipping option itself.' }),
    );
    // No option would get an audit past the handoff.
    expect(JSON.stringify(audit.not_checked)).not.toMatch(/--sandbox|--allow-purchase/);
    const page = await openPage(browser, `${app.url}/audit/${id}`);
    await shows(page, 'Yours to fix: none.');
    expect(await page.getByText("Shopify's to fix").count()).toBe(audit.findings.length);
    expect(await screenFaults(page, 'shopify-audit')).toEqual([]);
  });

  test('sends an agent, which hands over and blames nobody', async () => {
    const ended = await runsOf(() => app).run({ domain, task: 'Buy red roses and pay' });
    expect(ended).toMatchObject({ status: 'finished', outcome: 'checkout_reached', error_type: null, problems: [] });
    expect(ended.answer).toContain('on its own page');
  });

  test('monitors it, and sees no change from one check to the next', async () => {
    const { id } = await post('/monitors', { interval_minutes: 60, depth: 'audit' });
    for (const _ of ['first', 'second']) {
      expect((await app.api('POST', `/monitors/${id}/run`)).body).toMatchObject({
        ok: true,
        grade: 'B',
        changes: [],
      });
    }
  });
});

describe('the token tier', () => {
  test("the connect dialog gets a token, and the missing buyer's address is named and then given", async () => {
    const page = await visit({ transport: 'mcp', tool: 'get_order', args: '{"id":"gid://shopify/Order/1"}' });
    const { press, send } = inspectorOn(page);
    async function connect(buyerIp: string) {
      await press('Connect to this store');
      await page.getByLabel('Client id').fill(CLIENT.client_id);
      await page.getByLabel('Client secret').fill(CLIENT.client_secret);
      await page.getByLabel("Buyer's IP address").fill(buyerIp);
      if (buyerIp) expect(await screenFaults(page, 'connect-client')).toEqual([]);
      await press('Get a token');
      await page.getByRole('dialog').waitFor({ state: 'hidden' });
    }
    expect((await send()).failure).toMatchObject({ status: 403, case: 'agent_token' });
    await connect('');
    expect((await send()).failure).toMatchObject({ status: 422, header: 'Shopify-Buyer-IP' });
    await connect(BUYER_IP);
    expect((await send()).payload.messages).toMatchObject([{ code: 'orders_not_allowed' }]);
    expect(page.errors).toEqual([]);
  });

  test('a stored connection renews its token once for many callers, until its secret is withdrawn', async () => {
    let isWithdrawn = false;
    const shop = await serveShopifyLike(({ path }) =>
      isWithdrawn && path === '/auth/access_token' ? new Response(null, { status: 401 }) : undefined,
    );
    const input = { kind: 'client_credentials', domain: shop.host, ...CLIENT, buyer_ip: BUYER_IP };
    expect((await post('/connections', input)).errors).toMatchObject([{ field: 'token_url' }]);
    const own = { ...input, token_url: `${shop.origin}/auth/access_token` };
    expect((await post('/connections', { ...own, buyer_ip: 'mine' })).errors).toMatchObject([{ field: 'buyer_ip' }]);
    expect(await post('/connections', { ...own, client_secret: 'mistyped' })).toMatchObject({
      failure: { code: 'client_refused' },
      connection: null,
    });
    const connected = await post('/connections', own);
    expect(connected.connection).toMatchObject({
      status: 'connected',
      header_names: ['authorization', 'shopify-buyer-ip'],
    });

    const search = () => post('/inspect/call', { domain: shop.host, ...SEARCH });
    await search();
    shop.requests.length = 0;
    shop.clock.aheadMs = 3_600_000;
    const replies = await Promise.all(Array.from({ length: 4 }, search));
    expect(replies.map(({ ok }) => ok)).toEqual(Array(4).fill(true));
    expect(shop.requests.filter(({ body }) => body.includes(CLIENT.client_secret))).toHaveLength(1);
    const shown = JSON.stringify([connected, replies, (await app.api('GET', '/connections')).body, app.output()]);
    expect(shown).not.toMatch(/test-agent-secret|agent_[\da-f]{16}|203\.0\.113/);

    isWithdrawn = true;
    shop.clock.aheadMs = 2 * 3_600_000;
    for (const _ of ['when it is found out', 'afterwards'])
      expect((await search()).failure).toMatchObject({ layer: 'auth', code: 'expired' });
  });

  test('the command takes the secret from the environment', async () => {
    const args = ['call', domain, 'get_order', '--args', '{"id":"1"}', '--client-id', CLIENT.client_id, '--json'];
    const env = { CARTWRIGHT_CLIENT_SECRET: CLIENT.client_secret };
    const { json, stdout } = await cartwright([...args, '--buyer-ip', BUYER_IP], { env });
    expect(json.payload.messages).toMatchObject([{ code: 'orders_not_allowed' }]);
    expect(stdout).not.toContain(CLIENT.client_secret);
    const unset = await cartwright(args.slice(0, -1));
    expect(unset).toMatchObject({ code: 2, stderr: expect.stringContaining('CARTWRIGHT_CLIENT_SECRET') });
  });
});
