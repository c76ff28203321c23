import type { Browser } from 'playwright-core';
import { type App, startApp } from '../../test/support/app.ts';
import { launchBrowser, openPage } from '../../test/support/browser.ts';
import { fillTimeline, serveTools } from '../../test/support/inspector.ts';
import { type Row, ratioRow } from '../measure.ts';

const FRAME_MS = 1000 / 60;
const PRESSES = 60;

/** Milliseconds of the page's main thread, drawing included, for a press of an arrow key. Other programs add none. */
async function keyPressCost(browser: Browser, url: string, name: string): Promise<number> {
  const page = await openPage(browser, url);
  const list = page.getByRole('listbox', { name });
  await list.press('Home');
  const devTools = await page.context().newCDPSession(page);
  await devTools.send('Performance.enable', { timeDomain: 'threadTicks' });
  const busyMs = async (): Promise<number> => {
    const { metrics } = await devTools.send('Performance.getMetrics');
    return 1000 * (metrics.find((metric) => metric.name === 'TaskDuration')?.value ?? Number.NaN);
  };
  const before = await busyMs();
  for (let press = 0; press < PRESSES; press++) {
    await page.keyboard.press('ArrowDown');
    await page.evaluate('new Promise(requestAnimationFrame)');
  }
  const spent = (await busyMs()) - before;
  await list.locator(`[aria-selected=true][aria-posinset="${PRESSES + 1}"]`).waitFor();
  await page.context().close();
  return spent / PRESSES;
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
