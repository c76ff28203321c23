import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import type { Page } from 'playwright-core';
import { seriousViolations } from './axe.ts';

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
