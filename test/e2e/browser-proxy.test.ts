import { chromium } from 'playwright-core';
import { expect, onTestFinished, test } from 'vitest';
import { checkedLookup } from '../../cli/node/connections.ts';
import { listenAsBrowserProxy } from '../../cli/serve/browser-proxy.ts';
import { findChrome } from '../../cli/serve/chrome.ts';
import { OFFLINE_RESOLVER_FLAG } from '../support/offline-chrome.ts';
import { htmlPage } from '../support/pages.ts';
import { listenPrivately } from '../support/private-listener.ts';
import { startServer } from '../support/server.ts';

test("the browser's proxy carries a public store's traffic, and none for a private address or a rebound name", async () => {
  const store = await startServer(() => htmlPage(`<p>${'roses '.repeat(100_000)}</p>`));
  const { seen, spellings } = await listenPrivately(['rebound.example.com']);
  // Every name is this machine, and only the store's is let off the check.
  const lookup = (name, ...rest) =>
    checkedLookup(async () => ['127.0.0.1'], name === 'shop.example.com')(name, ...rest);
  const proxy = await listenAsBrowserProxy(lookup);
  const args = [OFFLINE_RESOLVER_FLAG, `--proxy-server=${proxy.url}`, '--proxy-bypass-list=<-loopback>'];
  const browser = await chromium.launch({ executablePath: findChrome(), args });
  onTestFinished(async () => void (await Promise.all([browser.close(), store.close(), proxy.close()])));

  const page = await browser.newPage();
  await page.goto(`http://shop.example.com:${store.port}/`);
  expect(await page.textContent('p')).toHaveLength(600_000);
  await page.evaluate(
    (urls) => Promise.all(urls.map((url) => new Promise((done) => new WebSocket(url).addEventListener('close', done)))),
    ['/live', ...spellings],
  );
  expect(store.requests.at(-1)).toMatchObject({ path: '/live', headers: { upgrade: 'websocket' } });
  expect(seen.connections).toBe(0);
});
