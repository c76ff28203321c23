import { readFileSync } from 'node:fs';
import { Ajv2020 } from 'ajv/dist/2020.js';
import { expect, onTestFinished, test } from 'vitest';
import { startApp } from '../support/app.ts';
import { launchBrowser, openPage } from '../support/browser.ts';
import { inspectorOn, serveTools } from '../support/inspector.ts';
import { SHARED } from '../support/oracle.ts';
import { screenFaults } from '../support/screen-faults.ts';

const { tools } = JSON.parse(readFileSync(`${SHARED}/corpus/tool-lists/shopify-ucp-mcp.json`, 'utf8'));

test("Shopify's create_checkout is a short form, and what it sends fits Shopify's schema", async () => {
  const [app, browser, server] = await Promise.all([startApp(), launchBrowser(), serveTools(tools)]);
  onTestFinished(async () => {
    await Promise.all([app.stop(), browser.close(), server.close()]);
  });
  const page = await openPage(browser, `${app.url}/?endpoint=${server.origin}/mcp&tool=create_checkout`);
  const ui = inspectorOn(page);

  await ui.fill({
    '$.checkout.line_items[0].item.id': 'gid://shopify/ProductVariant/1',
    '$.checkout.line_items[0].quantity': '2',
  });
  expect(await ui.form.getByRole('textbox').count()).toBeLessThan(6);
  expect(await screenFaults(page, 'shopify-form')).toEqual([]);
  for (const group of ['buyer', 'discounts', 'codes', 'fulfillment', 'methods', 'destinations'])
    await ui.press(`Add ${group}`);
  await ui.fill({
    '$.checkout.buyer.email': 'buyer@example.com',
    '$.checkout.discounts.codes[0]': 'WELCOME',
    '$.checkout.fulfillment.methods[0].type': 'shipping',
    '$.checkout.fulfillment.methods[0].destinations[0].postal_code': '02134',
  });
  expect(await ui.form.getByPlaceholder('JSON').count()).toBe(0);
  await ui.send();

  const sent = server.requests.at(-1)?.json.params.arguments;
  expect(sent.checkout).toEqual({
    line_items: [{ item: { id: 'gid://shopify/ProductVariant/1' }, quantity: 2 }],
    buyer: { email: 'buyer@example.com' },
    discounts: { codes: ['WELCOME'] },
    fulfillment: { methods: [{ type: 'shipping', destinations: [{ postal_code: '02134' }] }] },
  });
  const { inputSchema } = tools.find(({ name }) => name === 'create_checkout');
  expect(new Ajv2020({ validateFormats: false }).validate(inputSchema, sent)).toBe(true);
  expect(page.errors).toEqual([]);
});
