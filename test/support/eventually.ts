import { vi } from 'vitest';

/** Waits for something that an alarm or a queue brings about, on however loaded a machine. */
export function eventually<T>(check: () => T | Promise<T>) {
  return vi.waitFor(check, { timeout: 45_000, interval: 100 });
}
