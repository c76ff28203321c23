import type { Browser } from 'playwright-core';
import { type App, startApp } from '../../test/support/app.ts';
import { launchBrowser, openPage } from '../../test/support/browser.ts';
import { fillTimeline, serveTools } from '../../test/support/inspector.ts';
import { type Row, ratioRow } from '../measure.ts';

const FRAME_MS = 1000 / 60;
/** Past this a browser counts a task as long, and a person starts to notice. */
const LONG_TASK_MS = 50;
const STEPS = 60;

/** The time of the page's main thread, drawing included, for a step through a list. Other programs add none to it. */
async function stepCosts(browser: Browser, url: string, name: string, what: string): Promise<Row[]> {
  const page = await openPage(browser, url);
  const list = page.getByRole('listbox', { name });
  await list.press('Home');
  const devTools = await page.context().newCDPSession(page);
  await devTools.send('Performance.enable', { timeDomain: 'threadTicks' });

  async function busyMs(): Promise<number> {
    const { metrics } = await devTools.send('Performance.getMetrics');
    return 1000 * (metrics.find((metric) => metric.name === 'TaskDuration')?.value ?? Number.NaN);
  }
  async function costOf(key: 'press' | 'down'): Promise<number> {
    const before = await busyMs();
    for (let step = 0; step < STEPS; step++) {
      await page.keyboard[key]('ArrowDown');
      await page.evaluate('new Promise(requestAnimationFrame)');
    }
    return ((await busyMs()) - before) / STEPS;
  }

  const pressed = await costOf('press');
  const held = await costOf('down');
  await list.locator(`[aria-selected=true][aria-posinset="${2 * STEPS + 1}"]`).waitFor();
  await page.context().close();
  return [
    ratioRow(`scrolling ${what} by a held key against a frame at 60 Hz`, held, FRAME_MS, 1),
    ratioRow(`opening one of ${what} against a long task`, pressed, LONG_TASK_MS, 1),
  ];
}

async function toolsCost(app: App, browser: Browser): Promise<Row[]> {
  const inputSchema = { type: 'object', properties: { query: { type: 'string' } } };
  const server = await serveTools(Array.from({ length: 1000 }, (_, index) => ({ name: `find_${index}`, inputSchema })));
  try {
    return await stepCosts(browser, `${app.url}/?endpoint=${server.origin}/mcp`, 'Tools', '1,000 tools');
  } finally {
    await server.close();
  }
}

export default async function run(): Promise<Row[]> {
  const [app, browser] = await Promise.all([startApp(), launchBrowser()]);
  try {
    const tools = await toolsCost(app, browser);
    const events = await stepCosts(
      browser,
      `${app.url}/?session=${await fillTimeline(app, 5000)}`,
      'Events',
      '5,000 events',
    );
    return [...tools, ...events];
  } finally {
    await Promise.all([app.stop(), browser.close()]);
  }
}
