import type { Browser, Locator, Page } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { type App, startApp } from '../support/app.ts';
import { launchBrowser, openPage, screenFaults } from '../support/browser.ts';
import { startServer } from '../support/server.ts';
import type { Loose } from '../support/store-client.ts';
import { startTestStore } from '../support/test-store.ts';

let app: App;
let browser: Browser;

beforeAll(async () => {
  [app, browser] = await Promise.all([startApp(), launchBrowser()]);
});
afterAll(() => Promise.all([app.stop(), browser.close()]));

async function visit(query: Record<string, string>) {
  const page = await openPage(browser, `${app.url}/?${new URLSearchParams(query)}`, {
    viewport: { width: 1440, height: 1300 },
  });
  onTestFinished(() => page.context().close());
  return Object.assign(page, { view: page.locator('.journey') });
}

const button = (within: Locator | Page, name: string | RegExp) => within.getByRole('button', { name, exact: true });
const shows = (within: Locator, text: string | RegExp) => within.getByText(text).first().waitFor();

async function sendTestDetails(view: Locator) {
  await button(view, 'Use test details').click();
  await button(view, 'Send details').click();
}

async function payDeclinedThenApproved(view: Locator, action: string) {
  await view.getByLabel('Card that is declined').check();
  await button(view, action).click();
  await shows(view, 'The card was declined.');
  await view.getByLabel('Card that is approved').check();
  await button(view, action).click();
}

/** A test store on a port, behind a changed copy of its profile. To Cartwright it is a real store. */
async function storeWith(name: string, change: (ucp: Loose) => void) {
  const store = await startTestStore({ name });
  const profile: Loose = await (await fetch(`${store.url}/.well-known/ucp`)).json();
  delete profile.ucp.supported_versions;
  change(profile.ucp);
  const front = await startServer(() => profile);
  onTestFinished(async () => void (await Promise.all([store.close(), front.close()])));
  return { url: front.origin, requests: store.requests };
}

describe('shopping over REST', () => {
  it('buys flowers, from a search to an order', async () => {
    const page = await visit({ store: 'flower-shop.local', transport: 'rest' });
    const { view } = page;
    await view.getByLabel('Search for products').fill('flowers');
    await page.keyboard.press('Enter');
    await shows(view, 'Showing 12 of');
    await button(view, 'Show more').click();
    await shows(view, /Showing (\d+) of \1/);

    const roses = view.getByRole('article', { name: 'Red Roses' });
    await roses.getByLabel('Size').selectOption('24 stems');
    await roses.getByLabel('Wrap').selectOption('Vase');
    await shows(roses, '$81.00');
    await button(roses, 'Add to cart').click();
    const cart = view.getByRole('region', { name: 'Cart' });
    await button(cart, 'One more Red Roses (24 stems / Vase)').click();
    await shows(cart, '$162.00');
    expect(await screenFaults(page, 'shop')).toEqual([]);

    await button(cart, 'Check out').click();
    await button(view, 'Go to the field').first().click();
    expect(await page.evaluate('document.activeElement.name')).toBe('email');
    expect(await button(view, 'Place order').isDisabled()).toBe(true);
    await view.getByLabel('Discount codes').fill('welcome10');
    await sendTestDetails(view);
    await view.getByLabel('Express delivery').click();
    await shows(view, '$172.45');

    await page.reload();
    await shows(view, 'ready_for_complete');
    expect(await view.getByLabel('Postal code').inputValue()).toBe('62701');
    expect(await screenFaults(page, 'shop-checkout')).toEqual([]);
    await payDeclinedThenApproved(view, 'Place order');
    await shows(view, /The store confirmed order ord_/);
    expect(await screenFaults(page, 'shop-order')).toEqual([]);

    await button(view, 'Shop again').click();
    await shows(cart, 'The cart is empty.');
    expect(page.errors).toEqual([]);
  });

  it('fetches a variant that the search left out', async () => {
    const page = await visit({ store: 'flower-shop.local', transport: 'rest' });
    await page.view.waitFor();
    const session_id = new URL(page.url()).searchParams.get('session');
    const catalog = { query: 'sunflowers', filters: { price: { max: 3200 } } };
    await app.api('POST', '/inspect/call', {
      domain: 'flower-shop.local',
      tool: 'search_catalog',
      arguments: { catalog },
      session_id,
    });
    await page.view.getByLabel('Size').selectOption('Deluxe');
    await shows(page.view, 'sunflowers-deluxe');
    await shows(page.view, '$47.00');
  });

  it('shows what the store refuses', async () => {
    const { view } = await visit({ store: 'flower-shop.local', transport: 'rest' });
    await view.getByLabel('Search for products').fill('hydrangeas');
    await button(view, 'Search').click();
    await button(view, 'Add to cart').click();
    await shows(view, 'Everything asked for is out of stock.');
    await shows(view, 'The cart is empty.');
  });

  it('says so when the totals do not add up', async () => {
    const { view } = await visit({ store: 'rule-totals-sum.flower-shop.local', transport: 'rest' });
    await button(view, 'Search for roses').click();
    await button(view, 'Add to cart').first().click();
    await shows(view, 'These do not add up to the total');
    await button(view, 'Check out').click();
    await button(view, 'Use test details').waitFor();
    expect(await view.getByText('These do not add up').count()).toBe(0);
  });

  it('will not pay again while the first attempt may have gone through', async () => {
    const { view } = await visit({ store: 'outcome-unknown.flower-shop.local', transport: 'rest' });
    await button(view, 'Search for roses').click();
    await button(view, 'Add to cart').first().click();
    await button(view, 'Check out').click();
    await sendTestDetails(view);
    await view.getByLabel('Standard delivery').click();
    await button(view, 'Place order').click();
    await shows(view, 'outcome_unknown');
    expect(await button(view, 'Place order').isDisabled()).toBe(true);
    await button(view, 'Read again').click();
    await view.getByRole('button', { name: 'Place order', disabled: false }).waitFor();
  });

  it('takes an item id where there is no catalog or cart, and asks before a real order', async () => {
    const shop = await storeWith('flower-shop', ({ capabilities }) => {
      for (const name of ['catalog.search', 'catalog.lookup', 'cart']) delete capabilities[`dev.ucp.shopping.${name}`];
    });
    const page = await visit({ store: shop.url, transport: 'rest' });
    const { view } = page;
    await view.getByLabel('Item id', { exact: true }).fill('sunflowers-classic');
    expect(await screenFaults(page, 'shop-item')).toEqual([]);
    await button(view, 'Check out').click();
    await sendTestDetails(view);
    await view.getByLabel('Standard delivery').click();
    await view.getByLabel('Token', { exact: true }).fill('tok_visa');
    const completions = () => shop.requests.filter(({ path }) => path.endsWith('/complete')).length;

    await button(view, 'Place order').click();
    await button(page.getByRole('dialog'), 'Cancel').click();
    await page.locator('.journey[aria-busy="false"]').waitFor();
    expect(completions()).toBe(0);
    await button(view, 'Place order').click();
    await button(page.getByRole('dialog'), 'Place the order').click();
    await shows(view, /The store confirmed order/);
    expect(completions()).toBe(1);
  });
});

describe('lodging', () => {
  it.each(['mcp', 'rest'])('books a room over %s, declined and then approved', async (transport) => {
    const page = await visit({ store: 'hotel.local', transport, view: 'lodging' });
    const { view } = page;
    const check = async (name: string) => transport === 'rest' && expect(await screenFaults(page, name)).toEqual([]);
    await button(view, 'Search').first().click();
    const hotel = view.getByRole('article', { name: 'Harbour House' });
    await hotel.waitFor();
    await check('lodging-search');
    await button(hotel, /See \d rates/).click();
    await shows(view, 'Non-refundable');
    await check('lodging-rate');
    await button(view, 'Choose Courtyard Double, Flexible').click();

    await button(view, 'Go to the field').click();
    expect(await page.evaluate('document.activeElement.name')).toBe('first_name');
    await sendTestDetails(view);
    await shows(view, 'ready_for_complete');
    await view.getByLabel('Deposit now').click();
    await view.getByRole('radio', { name: 'Deposit now', checked: true }).waitFor();
    await shows(view, /whichever way you pay for the room/);
    await check('lodging-review');
    expect(await button(view, 'Book').isDisabled()).toBe(true);
    await view.getByLabel('I have read this').check();

    await payDeclinedThenApproved(view, 'Book');
    await shows(view, 'The store confirmed the booking.');
    expect(await view.locator('.schedule-due').allInnerTexts()).toEqual(
      [/Today/, /Later/, /At the property/].map((due) => expect.stringMatching(due)),
    );
    await check('lodging-booked');

    const { body } = await app.api('GET', `/sessions/${new URL(page.url()).searchParams.get('session')}/timeline`);
    const bookingCalls = body.events.filter(({ tool }: { tool?: string }) => tool?.endsWith('booking_session'));
    expect(new Set(bookingCalls.map((event: { transport: string }) => event.transport))).toEqual(new Set([transport]));
    expect(page.errors).toEqual([]);
  });

  it('takes ids where there is no search, shows yen whole, and wants each disclosure acknowledged', async () => {
    const restOnly = await storeWith('hotel', ({ services }) => services['dev.ucp.lodging'].shift());
    const page = await visit({ store: restOnly.url, transport: 'rest' });
    const { view } = page;
    await view.getByLabel('Property id').fill('cedar-ryokan');
    await view.getByLabel('Room type id').fill('attic');
    await view.getByLabel('Rate id').fill('saver');
    await button(view, 'Start booking').click();
    await shows(view, 'There is no such room type.');
    await view.getByLabel('Room type id').fill('tatami-room');
    await button(view, 'Start booking').click();
    await sendTestDetails(view);
    await shows(view, 'ready_for_complete');
    await shows(view, /^¥2,000$/);

    const boxes = await view.getByLabel('I have read this').all();
    expect(boxes).toHaveLength(2);
    for (const box of boxes) {
      expect(await button(view, 'Book').isDisabled()).toBe(true);
      await box.check();
    }
    await view.getByLabel('Token', { exact: true }).fill('tok_visa');
    await button(view, 'Book').click();
    await button(page.getByRole('dialog'), 'Place the order').click();
    await shows(view, 'The store confirmed the booking.');
  });
});
