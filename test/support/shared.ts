// A server or a browser takes a second to start and runs slowly while cold, so the files of one process share them.
import type { Browser } from 'playwright-core';
import { afterAll, beforeEach, expect } from 'vitest';
import { type App, startApp } from './app.ts';
import { launchBrowser, QUICK_BROWSER } from './browser.ts';

/** On a busy machine a page may wait long for a browser. */
export const PATIENT = { CARTWRIGHT_BROWSER_WAIT_MS: '100000' };
/** Those that make sessions come first. */
const COLLECTIONS = ['monitors', 'evaluations', 'audits', 'sessions', 'connections', 'tokens'];

const apps = new Map<string, Promise<App>>();
let launched: Promise<Browser> | undefined;

/** The app with these settings, whose owner has nothing but results and usage. Call it at the top of a file; it ends with the process. */
export function sharedApp(settings: Record<string, string> = {}): Promise<Omit<App, 'stop'>> {
  const key = JSON.stringify(settings);
  const app = apps.get(key) ?? startApp({ ...QUICK_BROWSER, ...PATIENT, ...settings });
  apps.set(key, app);
  afterAll(async () => emptyWorkspace(await app));
  return app;
}

async function emptyWorkspace({ api }: App) {
  const remove = async (path: string) => expect((await api('DELETE', path)).status, path).toBeLessThan(300);
  for (const collection of COLLECTIONS) {
    for (;;) {
      const items = (await api('GET', `/${collection}`)).body[collection];
      if (items.length === 0) break;
      await Promise.all(items.map(({ id }) => remove(`/${collection}/${id}`)));
    }
  }
  for (const { provider } of (await api('GET', '/model-keys')).body.keys) await remove(`/model-keys/${provider}`);
  await api('PATCH', '/settings', { buyer_context: null });
}

/** Call it at the top of a file. What a test opens is closed after it, and the rest after the file. */
export async function sharedBrowser(): Promise<Browser> {
  launched ??= launchBrowser(QUICK_BROWSER.CHROME_PATH);
  const closeAllBut = async (kept: unknown[]) => {
    const contexts = (await launched).contexts().filter((context) => !kept.includes(context));
    await Promise.all(contexts.map((context) => context.close()));
  };
  beforeEach(async ({ task }) => {
    const earlier = (await launched).contexts();
    return () => task.concurrent || closeAllBut(earlier);
  });
  afterAll(() => closeAllBut([]));
  return launched;
}
