import type { Browser } from 'playwright-core';
import { type App, startApp } from '../../test/support/app.ts';
import { launchBrowser, openPage } from '../../test/support/browser.ts';
import { fillTimeline, serveTools } from '../../test/support/inspector.ts';
import { percentile, type Row, ratioRow } from '../measure.ts';

const FRAME_MS = 1000 / 60;

/** Milliseconds of script and layout for a press of an arrow key. Preact draws in a microtask, so no frame is timed. */
async function keyPressCost(browser: Browser, url: string, list: string): Promise<number> {
  const page = await openPage(browser, url);
  await page.getByRole('listbox', { name: list }).press('Home');
  const samples = await page.evaluate<number[]>(`(async () => {
    const list = document.activeElement;
    const samples = [];
    for (let press = 0; press < 60; press++) {
      await new Promise(requestAnimationFrame);
      const started = performance.now();
      list.dispatchEvent(new KeyboardEvent('keydown', { key: 'ArrowDown', bubbles: true, cancelable: true }));
      for (let turn = 0; turn < 10; turn++) await null;
      if (list.querySelector('[aria-selected=true]').ariaPosInSet != press + 2) throw new Error('The row was not drawn');
      void list.offsetHeight;
      samples.push(performance.now() - started);
    }
    return samples;
  })()`);
  await page.context().close();
  return percentile(samples, 0.5);
}

async function toolsCost(app: App, browser: Browser): Promise<number> {
  const inputSchema = { type: 'object', properties: { query: { type: 'string' } } };
  const server = await serveTools(Array.from({ length: 1000 }, (_, index) => ({ name: `find_${index}`, inputSchema })));
  try {
    return await keyPressCost(browser, `${app.url}/?endpoint=${server.origin}/mcp`, 'Tools');
  } finally {
    await server.close();
  }
}

export default async function run(): Promise<Row[]> {
  const [app, browser] = await Promise.all([startApp(), launchBrowser()]);
  try {
    const tools = await toolsCost(app, browser);
    const events = await keyPressCost(browser, `${app.url}/?session=${await fillTimeline(app, 5000)}`, 'Events');
    return [
      ratioRow('a step through 1,000 tools against a frame at 60 Hz', tools, FRAME_MS, 1),
      ratioRow('a step through 5,000 events against a frame at 60 Hz', events, FRAME_MS, 1),
    ];
  } finally {
    await Promise.all([app.stop(), browser.close()]);
  }
}
