import { expect, test } from 'vitest';
import { openPage } from '../support/browser.ts';
import { screenFaults } from '../support/screen-faults.ts';
import { sharedBrowser } from '../support/shared.ts';

// Every screen is held to `screenFaults`, which skips text like some that it has passed. It must still find each fault.

const browser = await sharedBrowser();

test('a fault is found beside text of the same colour that has passed, and is found again', async () => {
  const page = await openPage(browser, 'about:blank');
  async function faultsOf(body: string, style = '') {
    const head = `<title>A page</title><style>body { background: #fff; color: #333 } ${style}</style>`;
    await page.setContent(`<html lang="en">${head}<p>Plain words</p>${body}</html>`);
    return (await screenFaults(page, 'screen-checks')).map((fault) => fault.replace(/:.*|^\d+ /, ''));
  }
  const inBoth = ['color-contrast (dark)', 'color-contrast (light)'];
  const onGrey = '<div style="background: #555"><p>Plain words</p></div>';

  expect(await faultsOf('')).toEqual([]);
  expect(await faultsOf(onGrey)).toEqual(inBoth);
  expect(await faultsOf(onGrey)).toEqual(inBoth);
  expect(await faultsOf('<div style="opacity: 0.3"><p>Plain words</p></div>')).toEqual(inBoth);
  expect(await faultsOf('', '@media (prefers-color-scheme: dark) { body { background: #222 } }')).toEqual([inBoth[0]]);
  expect(await faultsOf('<p style="color: #ccc; clip-path: inset(50%)">Unseen</p>')).toEqual([]);
  expect(await faultsOf('<p style="color: #ccc">Seen</p>')).toEqual(inBoth);
  expect(await faultsOf('<button></button>')).toEqual(['button-name']);
  expect(await faultsOf('<p style="width: 500px">Wide</p>')).toEqual(['px wider than a 390 px window']);
});
