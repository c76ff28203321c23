import { join } from 'node:path';
import { startApp } from '../test/support/app.ts';
import { launchBrowser, openPage } from '../test/support/browser.ts';
import { buildStale } from './build/index.ts';
import { root } from './paths.ts';

// Takes the README's picture from a real session with the flower shop.
const FILE = join(root, 'docs', 'images', 'inspector.png');
const domain = 'flower-shop.local';
const roses = { item: { id: 'red-roses-12-stems-vase' }, quantity: 1 };
const sunflowers = { item: { id: 'sunflowers-classic' }, quantity: 2 };
const CALLS = [
  ['search_catalog', { catalog: { query: 'roses' } }],
  ['create_checkout', { checkout: { line_items: [{ ...sunflowers, quantity: 'two' }] } }],
  ['create_checkout', { checkout: { line_items: [sunflowers, roses], buyer: { email: 'buyer@example.com' } } }],
] as const;

await buildStale();
const [app, browser] = await Promise.all([startApp(), launchBrowser()]);
try {
  await app.api('PATCH', '/settings', { buyer_context: { address_country: 'US', currency: 'USD' } });
  const page = await openPage(browser, `${app.url}/?store=${domain}`, { deviceScaleFactor: 1.5 });
  await page.getByRole('listbox', { name: 'Tools' }).waitFor();
  const session = new URL(page.url()).searchParams.get('session');
  for (const [tool, args] of CALLS) {
    await app.api('POST', '/inspect/call', { domain, tool, arguments: args, session_id: session });
  }
  await page.goto(`${page.url()}&tool=create_checkout`);
  await page.getByRole('region', { name: 'Held state' }).getByRole('timer').waitFor();
  await page.getByRole('region', { name: 'Reply' }).getByRole('link').first().waitFor();
  await page.screenshot({ path: FILE });
  console.log(`Wrote ${FILE}`);
} finally {
  await Promise.all([app.stop(), browser.close()]);
}
