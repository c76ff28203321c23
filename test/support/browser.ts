import { existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { type Browser, type BrowserContextOptions, chromium, type Page } from 'playwright-core';
import { findChrome, UNSEEN_FEATURES } from '../../cli/serve/chrome.ts';
import { seriousViolations } from './axe.ts';
import { OFFLINE_RESOLVER_FLAG } from './offline-chrome.ts';

/** This list takes the place of Playwright's, so it repeats what our tests rely on from that. */
const FEATURES_OFF = [
  UNSEEN_FEATURES,
  'AvoidCorsURLLoaderRestartOnRedirect,AvoidUnnecessaryBeforeUnloadCheckSync,DestroyProfileOnBrowserClose,PaintHolding',
  'HttpsUpgrades,HttpsFirstBalancedModeAutoEnable,ThirdPartyStoragePartitioning',
  'LensOverlay,MediaRouter,NetworkTimeServiceQuerying,OptimizationHints',
];

const HEADLESS_SHELL = '/usr/bin/chromium-headless-shell';

/** Chromium without its windows opens a page for less. The tests of WebMCP and of the guard use the whole browser. */
export const QUICK_BROWSER = {
  CHROME_PATH: !process.env.CHROME_PATH && existsSync(HEADLESS_SHELL) ? HEADLESS_SHELL : (findChrome() ?? ''),
};

export function launchBrowser() {
  return chromium.launch({
    executablePath: QUICK_BROWSER.CHROME_PATH,
    args: [
      OFFLINE_RESOLVER_FLAG,
      '--no-proxy-server',
      '--disable-gpu',
      '--disable-quic',
      `--disable-features=${FEATURES_OFF}`,
    ],
  });
}

/** A page with cookies of its own. `errors` collects uncaught exceptions and breaches of the content policy. */
export async function openPage(browser: Browser, url: string, options: BrowserContextOptions = {}) {
  const context = await browser.newContext({
    viewport: { width: 1440, height: 900 },
    reducedMotion: 'reduce',
    ...options,
  });
  context.setDefaultTimeout(45_000);
  const page = await context.newPage();
  const errors: string[] = [];
  page.on('pageerror', (error) => errors.push(String(error)));
  page.on('console', (message) => /Content.Security.Policy/.test(message.text()) && errors.push(message.text()));
  await page.goto(url);
  return Object.assign(page, { errors });
}

/**
 * Holds a screen to the standard of every screen: no serious axe violation, and nothing wider than a 390 px window.
 * With SCREENSHOTS set to a folder, it also saves the screen there, light and dark, wide and narrow.
 */
export async function screenFaults(page: Page, name: string) {
  const faults = await seriousViolations(page);
  const original = page.viewportSize() ?? { width: 1440, height: 900 };
  for (const viewport of [{ width: 390, height: 844 }, original]) {
    await page.setViewportSize(viewport);
    const excess = await page.evaluate<number>(
      'new Promise(requestAnimationFrame).then(() => document.documentElement.scrollWidth - innerWidth)',
    );
    if (excess > 0) faults.push(`${excess} px wider than a ${viewport.width} px window`);
    if (process.env.SCREENSHOTS)
      await saveScreenshots(page, join(process.env.SCREENSHOTS, `${name}-${viewport.width}`));
  }
  return faults;
}

async function saveScreenshots(page: Page, stem: string) {
  mkdirSync(join(stem, '..'), { recursive: true });
  for (const colorScheme of ['dark', 'light'] as const) {
    await page.emulateMedia({ colorScheme });
    await page.screenshot({ path: `${stem}-${colorScheme}.png`, fullPage: true });
  }
}
