import { afterEach, expect, test, vi } from 'vitest';
import { WarmBrowsers } from '../../../workers/browser/warm-browsers.ts';

afterEach(() => void vi.useRealTimers());

/** Browsers behind a binding that answers every launch with this status, as the platform does at its limits. */
function refusedWith(status: number) {
  const launches: number[] = [];
  const fetch = async () => {
    launches.push(Date.now());
    return new Response('Refused', { status });
  };
  const browsers = new WarmBrowsers({
    binding: { fetch },
    warmMs: 0,
    newPage: (context) => context.newPage(),
    onLaunch: async () => {},
  });
  return { launches, take: () => browsers.take().catch((error) => error.failure) };
}

test('reads a 429 from the platform as busy, and any other refusal as our own fault', async () => {
  expect(await refusedWith(429).take()).toMatchObject({
    code: 'browsers_busy',
    message: 'All browsers are still busy. Try again in a minute.',
  });
  expect(await refusedWith(500).take()).toMatchObject({ code: 'browser_unavailable' });
});

test('launches no more than three browsers in any second', async () => {
  vi.useFakeTimers();
  const { launches, take } = refusedWith(429);
  const taking = Promise.all(Array.from({ length: 6 }, take));
  await vi.advanceTimersByTimeAsync(5000);
  await taking;
  expect(launches).toHaveLength(6);
  for (const [index, at] of launches.slice(3).entries()) expect(at - launches[index]).toBeGreaterThan(1000);
});
