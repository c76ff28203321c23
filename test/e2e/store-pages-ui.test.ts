import type { Page } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { type App, startApp } from '../support/app.ts';
import { openPage, QUICK_BROWSER } from '../support/browser.ts';
import { register, scriptPage } from '../support/pages.ts';
import { screenFaults } from '../support/screen-faults.ts';
import { startServer, type TestServer } from '../support/server.ts';
import { sharedBrowser } from '../support/shared.ts';
import { type RunningStore, startTestStore } from '../support/test-store.ts';

const browser = await sharedBrowser();
const PATIENTLY = { timeout: 45_000 };
const CHECKOUT = { line_items: [{ item: { id: 'sunflowers-classic' }, quantity: 1 }] };

let app: App;
let store: RunningStore;
let site: TestServer;
const release = Promise.withResolvers<void>();

beforeAll(async () => {
  [app, store] = await Promise.all([startApp({ ...QUICK_BROWSER, CARTWRIGHT_BROWSERS: '1' }), startTestStore()]);
  site = await startServer(async ({ path }) => {
    if (path === '/held') await release.promise;
    return path.startsWith('/.well-known')
      ? new Response(null, { status: 404 })
      : scriptPage(register(`at_${path.slice(1)}`));
  });
});
afterAll(() => Promise.all([app.stop(), store.close(), site.close()]));

const inspect = (query: Record<string, string>) => openPage(browser, `${app.url}/?${new URLSearchParams(query)}`);
const press = (within: Pick<Page, 'getByRole'>, name: string | RegExp) => within.getByRole('button', { name }).click();
const see = (within: Pick<Page, 'getByText'>, text: string | RegExp) =>
  within.getByText(text).filter({ visible: true }).first().waitFor();

describe('the WEBMCP view', () => {
  test("shows the page's tools beside UCP's, and calls one", async () => {
    const page = await inspect({ store: 'flower-shop.local' });
    await page.getByText('WEBMCP', { exact: true }).click();
    await see(page, 'Uses document.modelContext');
    await see(page, 'They are not part of UCP');
    await page.getByRole('img', { name: 'The page in our browser' }).waitFor();
    await page.getByLabel('variant_id').fill('sunflowers-classic');
    await press(page.getByRole('form', { name: 'Arguments' }), 'Send');
    await see(page, 'Sunflowers (Classic)');
    expect(await screenFaults(page, 'webmcp')).toEqual([]);
    await page.getByText(/7 page tools beside \d+ UCP tools/).click();
    await see(page.getByRole('region', { name: /At the store's endpoint/ }), 'search_catalog');
    expect(page.errors).toEqual([]);
  });

  test('shows the queue, and reads any page of a site with no profile', async () => {
    const holding = app.api('POST', '/inspect/webmcp', { url: `${site.origin}/held` });
    await expect.poll(() => site.requests.length, PATIENTLY).toBeGreaterThan(0);
    const page = await inspect({ store: site.host, transport: 'webmcp' });
    await see(page, 'Waiting for a browser: you are number 1');
    release.resolve();
    await holding;
    await see(page, '1 page tool beside no UCP profile');
    await page.getByRole('textbox', { name: 'Page' }).fill('/sale');
    await press(page, /^Open$/);
    await see(page, 'at_sale');
  });

  test('gives a failure its fix', async () => {
    const page = await inspect({ store: 'no-model-context.flower-shop.local', transport: 'webmcp' });
    await see(page, 'Does not use document.modelContext');
    await see(page, 'Call document.modelContext.registerTool()');
    expect(await screenFaults(page, 'webmcp-failure')).toEqual([]);
  });
});

describe('the embedded checkout', () => {
  async function openCheckout(domain: string) {
    const session = (await app.api('POST', '/sessions')).body.id;
    const call = { domain, tool: 'create_checkout', arguments: { checkout: CHECKOUT }, session_id: session };
    const { payload } = (await app.api('POST', '/inspect/call', call)).body;
    const page = await inspect({ store: domain, session, transport: 'mcp', tool: 'create_checkout' });
    await press(page, 'Open embedded checkout');
    const host = page.getByRole('dialog');
    const frame = host.frameLocator('iframe');
    expect(await host.getByRole('link', { name: 'Open in a new tab' }).getAttribute('href')).toBe(payload.continue_url);
    const events = async () => (await app.api('GET', `/sessions/${session}/timeline`)).body.events;
    async function goToPayment() {
      await press(frame, 'Choose address');
      await press(host, 'Use this address');
      await see(frame, '1 Example Street, Springfield');
      await press(frame, /^Pay/);
    }
    return { page, host, frame, session, events, goToPayment };
  }

  test('completes a purchase after a decline, with each message in the timeline and no token', async () => {
    const { page, host, frame, session, events, goToPayment } = await openCheckout('flower-shop.local');
    await goToPayment();
    await host.getByLabel('Token', { exact: true }).fill('tok_decline');
    expect(await screenFaults(page, 'embedded')).toEqual([]);
    await press(host, 'Confirm payment');
    await see(frame, 'The card was declined');
    await press(frame, /^Pay/);
    await press(host, 'Confirm payment');
    await see(host, 'The store says that the order is placed');
    await see(frame, 'Thank you');

    const methods = async () =>
      (await events()).map((event: { message?: { method?: string } }) => event.message?.method);
    await expect.poll(methods, PATIENTLY).toContain('ec.complete');
    expect(await methods()).toEqual(
      expect.arrayContaining(['ec.ready', 'ec.start', 'ec.fulfillment.address_change_request', 'ec.totals.change']),
    );
    const recorded = JSON.stringify(
      (await events()).filter(({ type }: { type: string }) => type === 'embedded_message'),
    );
    expect(recorded).toContain('"token":"[masked]"');
    expect(recorded).not.toMatch(/tok_visa|tok_decline/);
    await press(host, 'Close');
    const holds = async () => (await app.api('GET', `/sessions/${session}`)).body.holds;
    await expect.poll(holds, PATIENTLY).toMatchObject([{ status: 'closed' }]);
    expect(page.errors).toEqual([]);
  });

  test('completes a purchase at a store on another site, and hears only its own frame', async () => {
    const { page, host, goToPayment } = await openCheckout(store.url);
    await see(host, 'Paying here places a real order');
    expect(await host.locator('iframe').getAttribute('sandbox')).toBe('allow-scripts allow-forms allow-same-origin');
    await goToPayment();
    await host.getByLabel('Token', { exact: true }).fill('tok_visa');

    // Were this heard, it would start a new handshake and take the payment sheet away.
    const attached = page.waitForEvent('framenavigated', (frame) => frame.url().endsWith('/policies/terms'));
    await page.evaluate(
      `document.body.append(Object.assign(document.createElement('iframe'), { src: '${store.url}/policies/terms' }))`,
    );
    await page.evaluate('void (window.heard = new Promise((resolve) => addEventListener("message", () => resolve())))');
    await (await attached).evaluate(
      'parent.postMessage({ jsonrpc: "2.0", id: 9, method: "ec.ready", params: {} }, "*")',
    );
    await page.evaluate('heard');

    await press(host, 'Pay and place the order');
    await see(host, 'The store says that the order is placed');
  });

  test('names the header that refuses the frame', async () => {
    const { page, host } = await openCheckout('frame-denied.flower-shop.local');
    await see(host, 'ecp · framing_blocked');
    await see(host, 'X-Frame-Options: DENY');
    await see(host, `Content-Security-Policy: frame-ancestors ${app.url}`);
    expect(await screenFaults(page, 'embedded-blocked')).toEqual([]);
  });

  test('says when there is no handshake', async () => {
    await see((await openCheckout('no-handshake.flower-shop.local')).host, 'never sent ec.ready');
  });

  test('says when no payment token is produced', async () => {
    const { host, goToPayment } = await openCheckout('no-payment-token.flower-shop.local');
    await goToPayment();
    await see(host, 'ecp · no_payment_token');
    await see(host, 'names no payment handler');
  });
});

test('a person can buy on the storefront, with no agent and no host', async () => {
  const page = await openPage(browser, store.url);
  expect(await screenFaults(page, 'storefront')).toEqual([]);
  await page.getByRole('searchbox').fill('sunflowers');
  await press(page, 'Search');
  await see(page, 'Results for');
  await page.getByRole('link', { name: /^Sunflowers/ }).click();
  await page.waitForLoadState();
  await press(page, 'Add to cart');
  await see(page, 'Added to your cart');
  expect(await screenFaults(page, 'storefront-product')).toEqual([]);
  await page.getByRole('link', { name: 'Cart 1' }).click();
  await page.waitForLoadState();
  await press(page, 'Check out');
  const address = { Street: '1 Example Street', City: 'Springfield', 'Postal code': '62701', Country: 'US' };
  for (const [label, value] of Object.entries(address)) await page.getByLabel(label).fill(value);
  expect(await screenFaults(page, 'storefront-checkout')).toEqual([]);
  await press(page, /^Pay/);
  await page.getByRole('link', { name: /^ord_/ }).click();
  await see(page, 'Standard delivery');
  expect(page.errors).toEqual([]);
});
