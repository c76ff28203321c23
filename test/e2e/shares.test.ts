import { expect, onTestFinished, test } from 'vitest';
import { timelinePageSchema } from '../../workers/contract/timeline.ts';
import { openPage } from '../support/browser.ts';
import { startChangeableStore } from '../support/changeable-store.ts';
import { runsOf } from '../support/runs.ts';
import { screenFaults } from '../support/screen-faults.ts';
import { sharedApp, sharedBrowser } from '../support/shared.ts';

const app = await sharedApp();
const browser = await sharedBrowser();

const PRIVATE = /Ottoline|Quillfeather|Larkspur|555.?0142|Zq81xxKey7/i;

async function readShare(url: string) {
  const path = `/shares/${url.split('/share/')[1].split('/')[0]}`;
  const views = ['/timeline', '', '/export', '/export?format=har'];
  const replies = await Promise.all(views.map((view) => app.api('GET', path + view, undefined, { token: null })));
  timelinePageSchema.parse(replies[0].body);
  return JSON.stringify(replies.map(({ body }) => body));
}

test('a share shows what was typed only where its owner ticks it', async () => {
  const store = await startChangeableStore();
  onTestFinished(store.close);
  store.cart.payment_url = 'https://pay.example.com/s/Zq81xxKey7';
  store.cart.messages = [
    { type: 'warning', content: 'OTTOLINE QUILLFEATHER, pay at https://pay.example.com/s/Zq81xxKey7.' },
  ];
  const cart = {
    customer_name: 'Ottoline Quillfeather',
    ship_to: { line1: '14 Larkspur Lane' },
    mobile: '415 555 0142',
  };
  const { id } = (await app.api('POST', '/sessions')).body;
  for (const transport of ['mcp', 'rest'])
    await app.api('POST', '/inspect/call', {
      domain: store.host,
      session_id: id,
      transport,
      tool: 'create_cart',
      arguments: { cart },
    });
  const share = `/sessions/${id}/share`;
  expect((await app.api('GET', share)).body).toEqual({
    url: null,
    fields: [
      { field: 'customer_name', values: [cart.customer_name], shown: false },
      { field: 'mobile', values: [cart.mobile], shown: false },
      { field: 'ship_to.line1', values: [cart.ship_to.line1], shown: false },
    ],
  });
  const { url } = (await app.api('POST', share)).body;
  expect(await readShare(url)).toContain('[masked], pay at https://pay.example.com/s/[masked].');
  expect(await readShare(url)).not.toMatch(PRIVATE);

  const page = await openPage(browser, `${app.url}/?session=${id}`);
  await page.getByRole('button', { name: 'Shared' }).click();
  await page.getByLabel('customer_name').check();
  expect(await screenFaults(page, 'share-preview')).toEqual([]);
  await page.getByRole('button', { name: 'Update the share' }).click();
  await page.getByRole('button', { name: 'Update the share' }).waitFor({ state: 'detached' });
  await app.api('POST', share);
  expect(await readShare(url)).toContain('OTTOLINE QUILLFEATHER, pay');
  expect(await readShare(url)).not.toMatch(/Larkspur|555.?0142|Zq81xxKey7/i);

  await app.api('DELETE', share);
  expect(await readShare((await app.api('POST', share)).body.url)).not.toMatch(PRIVATE);
});

test("a shared run hides the person in its task, loads its pictures and has no link to the buyer's checkout", async () => {
  const task = 'Find red roses for Ottoline Quillfeather, 415 555 0142, 14 Larkspur Lane, and go to checkout.';
  const run = await runsOf(() => app).run({ task });
  expect(run.outcome).toBe('checkout_reached');
  const { url } = (await app.api('POST', `/runs/${run.id}/share`)).body;
  expect(await readShare(url)).not.toMatch(PRIVATE);

  const page = await openPage(browser, url);
  await page.getByText('Find red roses for [masked]').waitFor();
  await expect
    .poll(() =>
      page
        .locator('img.safe-image')
        .first()
        .evaluate((image) => Reflect.get(image, 'naturalWidth')),
    )
    .toBeGreaterThan(0);
  expect(await page.getByText('Continue at the store').count()).toBeGreaterThan(0);
  expect(await page.getByRole('link', { name: 'Continue at the store' }).count()).toBe(0);
  expect(await screenFaults(page, 'shared-run')).toEqual([]);
  await page.goto(url.split('/runs/')[0]);
  await expect.poll(() => page.title()).toContain('Find red roses for [masked]');
});

test("a share masks the buyer context on a call's event, also where the tool took none", async () => {
  const { id } = (await app.api('POST', '/sessions')).body;
  const buyer_context = { address_region: 'Larkspur', currency: 'EUR' };
  const call = { domain: 'flower-shop.local', tool: 'get_cart', arguments: { id: 'none' }, buyer_context };
  await app.api('POST', '/inspect/call', { ...call, session_id: id });
  const { url } = (await app.api('POST', `/sessions/${id}/share`)).body;
  expect(await readShare(url)).toContain('"buyer_context":{"address_region":"[masked]","currency":"EUR"}');
});
