import type { Locator, Page } from 'playwright-core';
import { describe, expect, it, onTestFinished } from 'vitest';
import { openPage } from '../support/browser.ts';
import { heldStore } from '../support/held-store.ts';
import { inspectorOn, tabTo } from '../support/inspector.ts';
import { calling, lastToolResult, startModelServer } from '../support/model-servers.ts';
import { screenFaults } from '../support/screen-faults.ts';
import { startServer } from '../support/server.ts';
import { sharedApp, sharedBrowser } from '../support/shared.ts';
import { type Loose, paymentWith, readyCheckout } from '../support/store-client.ts';
import { startTestStore } from '../support/test-store.ts';

const app = await sharedApp();
const browser = await sharedBrowser();

async function visit(query: Record<string, string>, viewport = { width: 1440, height: 1300 }) {
  const page = await openPage(browser, `${app.url}/?${new URLSearchParams(query)}`, { viewport });
  return Object.assign(page, { view: page.locator('.journey') });
}

const button = (within: Locator | Page, name: string | RegExp) => within.getByRole('button', { name, exact: true });
const shows = (within: Locator, text: string | RegExp) => within.getByText(text).first().waitFor();

async function holdsOf(page: Page) {
  const { holds } = (await app.api('GET', `/sessions/${inspectorOn(page).param('session')}`)).body;
  return holds.map(({ kind, status }: Loose) => `${kind} ${status}`);
}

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
    expect(await holdsOf(page)).toEqual(['cart closed', 'checkout closed']);
    expect(await screenFaults(page, 'shop-order')).toEqual([]);
    await page.setViewportSize({ width: 390, height: 600 });
    const below = (list: Element) => list.scrollHeight - list.scrollTop - list.clientHeight;
    await expect.poll(() => inspectorOn(page).events.evaluate(below)).toBeLessThan(2);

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
    const prompt = page.getByRole('dialog', { name: 'Place a real order?' });
    await shows(prompt, `${shop.url} is not one of our test stores`);
    await button(prompt, 'Cancel').click();
    await page.locator('.journey[aria-busy="false"]').waitFor();
    expect(completions()).toBe(0);
    await button(view, 'Place order').click();
    await page.keyboard.press('Escape');
    await page.locator('.journey[aria-busy="false"]').waitFor();
    expect(completions()).toBe(0);
    await button(view, 'Place order').click();
    await button(prompt, 'Place the order').click();
    await shows(view, /The store confirmed order/);
    expect(completions()).toBe(1);
  });
});

describe('one state for a session', () => {
  const idle = (page: Page) => page.locator('.journey[aria-busy="false"]').waitFor();

  it('queues clicks at a slow store, follows the buyer context, and starts anew after Forget', async () => {
    const store = await heldStore((text) => text.includes('/carts'));
    const page = await visit({ store: store.url, transport: 'rest' });
    const { view } = page;
    const ui = inspectorOn(page);
    const cart = view.getByRole('region', { name: 'Cart' });
    const add = (name: string) => button(view.getByRole('article', { name }), 'Add to cart');
    await view.getByLabel('Search for products').fill('flowers');
    await page.keyboard.press('Enter');
    await add('Red Roses').click();
    await store.reached;
    await add('Sunflowers').click();
    await ui.tab('Tools');
    await ui.tab('Shop');
    await add('Red Roses').click();
    store.release();
    for (const place of [cart, ui.held]) await shows(place, '$110.00');
    expect(await ui.held.locator('.ticket li').allInnerTexts()).toEqual([
      expect.stringMatching(/^2 × Red Roses/),
      expect.stringMatching(/^1 × Sunflowers/),
    ]);

    await ui.press(/Edit the buyer context/);
    await page.getByLabel('Country', { exact: true }).fill('Germny');
    await page.getByLabel('Currency', { exact: true }).fill('euro');
    await ui.press('Apply');
    await page.getByText('"Germny" is not a known country. Give its two-letter code, such as DE.').waitFor();
    await page.getByLabel('Country', { exact: true }).and(page.locator(':focus')).waitFor();
    await page.getByLabel('Country', { exact: true }).fill('Germany');
    await ui.press('Apply');
    await button(page, 'Edit the buyer context: DE · EUR').waitFor();
    for (const place of [cart, ui.held]) await shows(place, '€99.00');
    await page.getByText(/answered in EUR, as asked\.$/).waitFor();
    await button(view, 'Show more').click();
    await shows(view, /Showing (\d+) of \1/);
    expect(await view.innerText()).not.toContain('$');

    // A change made elsewhere is not sent to the store until the person says so.
    await ui.tab('Tools');
    await ui.press(/Edit the buyer context/);
    await ui.press('Clear');
    await ui.tab('Shop');
    await page.getByText('answered in EUR, under another buyer context.').waitFor();
    await shows(view, 'These prices are from before the buyer context changed.');
    expect(await screenFaults(page, 'shop-reprice')).toEqual([]);
    await button(view, 'Update the prices').click();
    await shows(cart, '$110.00');

    await button(ui.held, 'Forget').click();
    await shows(cart, 'The cart is empty.');
    await add('Sunflowers').click();
    await shows(ui.held, '1 × Sunflowers');
    expect(await cart.innerText()).not.toContain('Roses');
    expect(page.errors).toEqual([]);
  });

  it('says that a cart expired, and what it held', async () => {
    const page = await visit({ store: 'short-expiry.flower-shop.local', transport: 'rest' });
    await button(page.view, 'Search for roses').click();
    await button(page.view, 'Add to cart').first().click();
    await shows(page.view, /The last cart expired. It held 1 × Red Roses/);
    await shows(inspectorOn(page).held, 'stale · expired');
    await button(page.view, 'Add to a new cart').click();
    await shows(inspectorOn(page).held, /^live/);
  });

  it('keeps what is typed, and orders an item added after checkout began, here in the frame', async () => {
    const page = await visit({ store: 'flower-shop.local', transport: 'rest' });
    const { view } = page;
    const ui = inspectorOn(page);
    await button(view, 'Search for roses').click();
    await button(view, 'Add to cart').first().click();
    await button(view, 'Check out').click();
    await button(view, 'Use test details').click();
    await view.getByLabel('First name').fill('Grace');
    await view.getByLabel('Country').fill('united states');
    await ui.tab('Tools');
    await ui.tab('Shop');
    await page.reload();
    expect(await view.getByLabel('First name').inputValue()).toBe('Grace');
    await button(view, 'Send details').click();
    await view.getByLabel('Standard delivery').click();
    await shows(view, 'ready_for_complete');
    expect(await view.getByLabel('Country').inputValue()).toBe('US');

    const slow = Promise.withResolvers<void>();
    await page.route('**/inspect/call', (route) => slow.promise.then(() => route.continue()), { times: 1 });
    await view.getByLabel('Express delivery').check();
    await shows(view, 'Waiting for the store.');
    await view.getByLabel('Standard delivery').check();
    slow.resolve();
    await idle(page);
    await shows(ui.held, 'Standard delivery');

    await button(view, 'Shop').click();
    await view.getByLabel('Search for products').fill('sunflowers');
    await button(view, 'Search').click();
    await button(view.getByRole('article', { name: 'Sunflowers' }), 'Add to cart').click();
    await shows(ui.held, 'the cart has changed');
    await page.goBack();
    await shows(view, 'The cart has changed since this checkout began.');
    expect(await button(view, 'Place order').isDisabled()).toBe(true);
    expect(await screenFaults(page, 'shop-behind')).toEqual([]);
    await button(view, 'Update the checkout').click();
    await shows(view, 'Sunflowers');
    expect(await view.getByLabel('First name').inputValue()).toBe('Grace');

    await payInFrame(page);
    await shows(view, /The store confirmed order ord_/);
    expect(await view.locator('.line-item').count()).toBe(2);
    await shows(ui.held.locator('[data-kind="cart"]'), 'ordered');
    expect(await holdsOf(page)).toEqual(['cart closed', 'checkout closed']);
    expect(page.errors).toEqual([]);
  });

  async function payInFrame(page: Page, first = async (_host: Locator) => {}) {
    await button(page, 'Open embedded checkout').click();
    const host = page.getByRole('dialog');
    await shows(host, 'Done, on a MessagePort');
    expect(await host.innerText()).not.toContain('not one of our test stores');
    await first(host);
    await host.frameLocator('iframe').getByRole('button', { name: /^Pay/ }).click();
    await button(host, 'Confirm payment').click();
    await page.locator('.ticket[data-kind="checkout"][data-status="closed"]').waitFor();
    await shows(host, 'The store says that the order is placed');
    await button(host, 'Close').click();
  }

  it("shows a store-page run's checkout as paid once the buyer pays it in the frame", async () => {
    const input = { domain: 'flower-shop.local', task: 'Find red roses and go to checkout.', connection: 'webmcp' };
    const { id } = (await app.api('POST', '/runs', input)).body;
    const page = await openPage(browser, `${app.url}/agent/runs/${id}`);
    await payInFrame(page, async (host) => {
      await host
        .frameLocator('iframe')
        .getByRole('button', { name: /address$/ })
        .click();
      await button(host, 'Use this address').click();
      await host.frameLocator('iframe').getByText('1 Example Street, Springfield').waitFor();
    });
    const ending = page.getByRole('region', { name: 'Finish at the store' });
    await shows(ending, 'After the run, the checkout was paid for.');
    await ending.getByRole('link', { name: /^Order ord_/ }).waitFor();
    expect(await page.locator('.run-basket:visible').count()).toBe(1);
    expect(await page.getByText(/Continue at the store|Open embedded checkout/).count()).toBe(0);
    expect(await page.locator('.funnel [data-reached="true"]').allTextContents()).toContain('Order');
    expect(await screenFaults(page, 'run-paid')).toEqual([]);
  });

  it('sells to a keyboard alone on a phone, where the cart stays in view', async () => {
    const page = await visit({ store: 'flower-shop.local', transport: 'rest' }, { width: 390, height: 844 });
    const { view, keyboard } = page;
    const press = async (target: Locator, key = 'Enter') => {
      await tabTo(page, target);
      await keyboard.press(key);
    };
    await tabTo(page, view.getByLabel('Search for products'));
    await keyboard.type('roses\n');
    await press(button(view, 'Add to cart').nth(1));
    const bar = view.getByText('1 item in the cart');
    await bar.waitFor();
    const box = await bar.boundingBox();
    expect(box?.y).toSatisfy((y: number) => y > 0 && y < 844);
    if (process.env.SCREENSHOTS) await page.screenshot({ path: `${process.env.SCREENSHOTS}/shop-phone.png` });

    await press(button(view, 'View the cart'));
    await press(button(view, 'Check out'));
    await tabTo(page, view.getByLabel('First name'));
    for (const text of ['Ada', 'Lovelace', 'ada@example.com', '', '1 Example Street', 'Springfield', 'IL', '62701']) {
      await keyboard.type(text);
      await keyboard.press('Tab');
    }
    await keyboard.type('US\n');
    await press(view.getByLabel('Standard delivery'), 'Space');
    await shows(view, 'ready_for_complete');
    await idle(page);
    await press(button(view, 'Place order'));
    await shows(view, /The store confirmed order ord_/);
    expect(page.errors).toEqual([]);
  });

  it("holds a run's order at a real store until it is approved, and sends none that is declined", async () => {
    const [store, model] = await Promise.all([startTestStore(), startModelServer()]);
    onTestFinished(async () => void (await Promise.all([store.close(), model.close()])));
    let id: string;
    const complete = (request: Loose) => {
      id ??= JSON.parse(lastToolResult(request)).id;
      return calling('complete_checkout', { id, checkout: paymentWith('tok_visa') });
    };
    model.will(
      calling('create_checkout', { checkout: readyCheckout() }),
      complete,
      { text: 'Not ordered.' },
      complete,
      {
        text: 'Ordered.',
      },
    );
    const run = (await app.api('POST', '/runs', { domain: store.url, task: 'Buy flowers.', model: model.choice })).body;
    const page = await openPage(browser, `${app.url}/agent/runs/${run.id}`);
    const orders = () => store.requests.filter(({ body }) => body.includes('"name":"complete_checkout"')).length;

    await button(page, 'Decline').click();
    await page.getByText('Not ordered.').waitFor();
    await page.getByLabel('Follow-up message').fill('Order it after all.');
    await button(page, 'Send').click();
    await button(page, 'Approve and send').waitFor();
    await page.reload();
    await button(page, 'Approve and send').waitFor();
    expect(orders()).toBe(0);
    await button(page, 'Approve and send').dblclick();
    await page.locator('.run[data-outcome="purchased"][data-status="finished"]').waitFor();
    expect(orders()).toBe(1);
  });
});

describe('a change of store', () => {
  it('takes back the permission to order, and the result of a test', async () => {
    const page = await openPage(browser, `${app.url}/agent`);
    await page.getByText('Limits, buyer context and purchases').click();
    await page.getByLabel('Place real orders without asking me').check();
    await button(page, /^hotel\.local/).click();
    expect(await page.getByLabel('Place real orders without asking me').isChecked()).toBe(false);

    await page.getByRole('link', { name: 'Tests' }).click();
    await button(page, 'Run the scenario').click();
    await page.getByText('Passed over MCP and REST.').waitFor();
    await page.getByLabel('Scenario', { exact: true }).fill('name: Another');
    await page.getByText('The scenario has changed since.').waitFor();
    await button(page, /^hotel\.local/).click();
    expect(await page.getByText('1 of 1 test passed').count()).toBe(0);
  });
});

describe('lodging', () => {
  it('offers nothing under a refused search, and books "Pay at the property" with no card', async () => {
    const page = await visit({ store: 'hotel.local', transport: 'rest' });
    const { view } = page;
    const rates = button(view.getByRole('article', { name: 'Harbour House' }), /See \d rates/);
    await button(view, 'Search').click();
    await rates.waitFor();
    const arrival = await view.getByLabel('Check-in').inputValue();
    await view.getByLabel('Check-in').fill('2020-01-01');
    await shows(view, 'The dates or guests have changed');
    await button(view, 'Search').click();
    await shows(view, 'The day of arrival has passed.');
    await page.reload();
    await shows(view, 'The search failed');
    await shows(view, 'The day of arrival has passed.');
    expect(await view.getByRole('article').count()).toBe(0);

    await view.getByLabel('Check-in').fill(arrival);
    await button(view, 'Search').click();
    await rates.click();
    await button(view, 'Choose Courtyard Double, Flexible').click();
    await sendTestDetails(view);
    await view.getByRole('radio', { name: /^Pay at the property/ }).click();
    await view.getByRole('radio', { name: 'No card', checked: true }).waitFor();
    await view.getByLabel('I have read this').check();
    const [request] = await Promise.all([page.waitForRequest('**/inspect/call'), button(view, 'Book').click()]);
    expect(request.postDataJSON().arguments.booking).toEqual({ payment: { instruments: [] } });
    await shows(view, 'The store confirmed the booking.');
  });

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
