import * as fc from 'fast-check';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { type Lease, Slots } from '../../../workers/browser/slots.ts';

const RULES = { slots: 1, waitMs: 1000, leaseMs: 5000, idleMs: 60_000 };
const nothing = async () => {};

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

async function leaseFrom(slots: Slots, vacate = nothing) {
  return (await slots.acquire('holder', vacate)) as Lease;
}

test('turns a request away when its wait is over, and forgets it', async () => {
  const slots = new Slots(RULES);
  const lease = await leaseFrom(slots);
  const waiting = slots.acquire('b', nothing);
  expect(slots.status('b')).toEqual({ free: 0, idle: 0, waiting: 1, position: 1 });
  await vi.advanceTimersByTimeAsync(RULES.waitMs);
  expect(await waiting).toBeUndefined();
  await lease.end();
  expect(slots.status('b')).toEqual({ free: 1, idle: 0, waiting: 0, position: null });
});

test("lets a visitor in ahead of the rest of another's burst", async () => {
  const slots = new Slots(RULES);
  const first = await leaseFrom(slots);
  const served: string[] = [];
  const asking = ['a', 'a', 'a', 'b', 'c', 'b'].map(async (visitor) => {
    const lease = await slots.acquire(visitor, nothing);
    served.push(visitor);
    await lease?.end();
  });
  await first.end();
  await Promise.all(asking);
  expect(served).toEqual(['a', 'b', 'c', 'a', 'b', 'a']);
});

test('takes back a lease that is never ended, even if vacating it fails', async () => {
  const slots = new Slots(RULES);
  const vacate = vi.fn(() => Promise.reject(new Error('gone')));
  const lease = await leaseFrom(slots, vacate);
  await vi.advanceTimersByTimeAsync(RULES.leaseMs);
  expect(slots.status('').free).toBe(1);
  expect(lease.resume()).toBe(false);
  await lease.end();
  expect(vacate).toHaveBeenCalledOnce();
  expect(slots.status('').free).toBe(1);
});

test('keeps an idle page until someone waits, and then only for its grace', async () => {
  const slots = new Slots(RULES);
  const lease = await leaseFrom(slots);
  lease.rest(300);
  await vi.advanceTimersByTimeAsync(RULES.leaseMs * 2);
  expect(lease.resume()).toBe(true);
  lease.rest(300);
  const waiting = slots.acquire('b', nothing);
  await vi.advanceTimersByTimeAsync(299);
  expect(slots.status('b')).toMatchObject({ idle: 1, position: 1 });
  await vi.advanceTimersByTimeAsync(1);
  expect(await waiting).toBeDefined();
  expect(lease.resume()).toBe(false);
});

test('closes only the longest idle page for one waiter, and any page that idles too long', async () => {
  const slots = new Slots({ ...RULES, slots: 2 });
  const [newer, older] = [await leaseFrom(slots), await leaseFrom(slots)];
  older.rest(0);
  await vi.advanceTimersByTimeAsync(10);
  newer.rest(0);
  await vi.advanceTimersByTimeAsync(10);
  await (await leaseFrom(slots)).end();
  expect([older.resume(), newer.resume()]).toEqual([false, true]);
  newer.rest(0);
  await vi.advanceTimersByTimeAsync(RULES.idleMs + 1);
  expect(slots.status('').free).toBe(2);
});

test('never has more pages open than slots, and frees them all, whatever the holders do', async () => {
  const visit = fc.record({
    visitor: fc.constantFrom('a', 'b', 'c'),
    arrives: fc.nat(3000),
    works: fc.nat(7000),
    closes: fc.nat(200),
    ending: fc.constantFrom('end', 'rest', 'vanish'),
  });
  const pause = (ms: number) => new Promise((resolve) => setTimeout(resolve, ms));
  const property = fc.asyncProperty(
    fc.integer({ min: 1, max: 3 }),
    fc.array(visit, { maxLength: 20 }),
    async (count, visits) => {
      const slots = new Slots({ ...RULES, slots: count });
      let open = 0;
      const running = visits.map(async ({ visitor, arrives, works, closes, ending }) => {
        await pause(arrives);
        const lease = await slots.acquire(visitor, () => pause(closes).then(() => void open--));
        const seen = lease ? ++open : 0;
        await pause(works);
        if (ending === 'end') await lease?.end();
        if (ending === 'rest') lease?.rest(100);
        return seen;
      });
      await vi.runAllTimersAsync();
      expect(Math.max(0, ...(await Promise.all(running)))).toBeLessThanOrEqual(count);
      expect([open, slots.status('').free, slots.status('').waiting]).toEqual([0, count, 0]);
    },
  );
  await fc.assert(property, { seed: 4, numRuns: 60 });
});
