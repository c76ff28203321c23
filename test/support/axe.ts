import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import type { Page } from 'playwright-core';

declare const axe: typeof import('axe-core');

const axeSource = readFileSync(createRequire(import.meta.url).resolve('axe-core/axe.min.js'), 'utf8');

/** A rule has one impact for all that it finds, so the lesser rules are not run. */
const LESSER_RULES_OFF = `axe.configure({
  rules: axe._audit.rules.filter(({ impact }) => /minor|moderate/.test(impact)).map(({ id }) => ({ id, enabled: false })),
})`;
const OPTIONS = { iframes: false, preload: false, selectors: false };

/** Contrast is most of a scan's cost, so a style of text that has passed in this process is not measured again. */
const settledStyles = new Set<string>();

/** What axe rates serious or critical on the page as it stands, in light and in dark. */
export async function seriousViolations(page: Page) {
  if (!(await page.evaluate('typeof axe === "object"'))) await page.evaluate(`${axeSource};${LESSER_RULES_OFF}`);
  const found = await page.evaluate(checkAllButContrast, OPTIONS);
  for (const colorScheme of ['dark', 'light'] as const) {
    await page.emulateMedia({ colorScheme });
    const { settled, failed } = await page.evaluate(checkContrast, { options: OPTIONS, known: [...settledStyles] });
    for (const style of settled) settledStyles.add(style);
    if (failed) found.push(`color-contrast (${colorScheme}): ${failed}`);
  }
  return found;
}

// The two below run in the page. They give little back, since Playwright is slow to copy a large value.

async function checkAllButContrast(options: object) {
  const rules = { 'color-contrast': { enabled: false } };
  const { violations } = await axe.run({ ...options, rules, resultTypes: ['violations'] });
  return violations
    .filter(({ impact }) => impact === 'serious' || impact === 'critical')
    .map(({ id, nodes }) => `${id}: ${nodes[0].html.slice(0, 200)}`);
}

async function checkContrast({ options, known }: { options: object; known: string[] }) {
  const backdrops = new Map<Element | null, string>([[null, getComputedStyle(document.documentElement).colorScheme]]);
  function backdropOf(element: Element | null): string {
    if (!backdrops.has(element)) {
      const { backgroundColor, backgroundImage, opacity } = getComputedStyle(element);
      const layer = `/${backgroundColor} ${backgroundImage} ${opacity}`.replace('/rgba(0, 0, 0, 0) none 1', '');
      backdrops.set(element, backdropOf(element.parentElement) + layer);
    }
    return backdrops.get(element);
  }
  function styleOf(element: Element) {
    const { color, fontSize, fontWeight, textShadow } = getComputedStyle(element);
    return `${color} ${fontSize} ${fontWeight} ${textShadow} on ${backdropOf(element)}`;
  }
  const kindOf = (element: Element) => `${element.tagName}.${element.classList} in ${styleOf(element)}`;
  const hasText = (element: Element) =>
    element.matches('input, select, textarea') ||
    [...element.childNodes].some((node) => node instanceof Text && node.data.trim());

  const unmeasured = [...(document.querySelector('dialog:modal') ?? document.body).querySelectorAll('*')].filter(
    (element) =>
      hasText(element) &&
      element.checkVisibility() &&
      !element.closest(':disabled, [type=checkbox], [type=radio]') &&
      !known.includes(styleOf(element)) &&
      !known.includes(kindOf(element)),
  );
  if (unmeasured.length === 0) return { settled: [] };
  const { passes, incomplete, violations } = await axe.run(unmeasured, {
    ...options,
    runOnly: 'color-contrast',
    elementRef: true,
  });
  const [failed] = violations[0]?.nodes ?? [];
  if (failed) return { settled: [], failed: failed.html.slice(0, 200) };
  // Axe never decides on one letter or on text over a picture, wherever it stands.
  const undecidable = (incomplete[0]?.nodes ?? []).filter(({ any }) =>
    /img|Image|Gradient|pseudo|shortText/.test(any[0].data.messageKey),
  );
  const passed = (passes[0]?.nodes ?? []).map(({ element }) => styleOf(element));
  return { settled: [...new Set([...passed, ...undecidable.map(({ element }) => kindOf(element))])] };
}
