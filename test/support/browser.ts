import { existsSync } from 'node:fs';
import { type Browser, type BrowserContextOptions, chromium } from 'playwright-core';
import { findChrome, UNSEEN_FEATURES } from '../../cli/serve/chrome.ts';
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

export function launchBrowser(executablePath = findChrome()) {
  return chromium.launch({
    executablePath,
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
