import type { ChildProcess } from 'node:child_process';
import { subscribe } from 'node:diagnostics_channel';
import { constants } from 'node:os';
import { onInterrupt } from '../interrupt.ts';
import { type InFlight, LONGEST_WAIT_MS } from './in-flight.ts';

const SIGNALS = ['SIGINT', 'SIGTERM'] as const;

type Spawning = ChildProcess & { spawn(options: { file: string }): unknown };

/**
 * Ctrl-C goes to the whole process group, and would end workerd with its calls. Miniflare has no option to start it
 * in a group of its own, so this adds one as it is spawned. The reaper still ends it after us.
 */
export function detachWorkerd(): void {
  subscribe('child_process', (message) => {
    const child = (message as { process: Spawning }).process;
    const spawn = child.spawn.bind(child);
    child.spawn = (options) => spawn({ ...options, ...(/workerd(\.exe)?$/.test(options.file) && { detached: true }) });
  });
}

/** The first signal waits for the writes that are at a store. A second quits at once. */
export function stopGracefully(inFlight: InFlight): void {
  const quit = (): never => process.exit();
  // Miniflare, and later its browser launcher, would exit at the first signal. They also tidy up on `exit`.
  for (const signal of SIGNALS) {
    process.removeAllListeners(signal).once(signal, () => {
      process.exitCode ??= 128 + constants.signals[signal];
    });
  }
  onInterrupt({
    first() {
      if (inFlight.count > 0) {
        const waiting = `Waiting up to ${LONGEST_WAIT_MS / 1000} s for the calls in flight.`;
        console.log(`${waiting} Press Ctrl-C again to quit at once.`);
      }
      void inFlight.drain().then(quit);
    },
    second: quit,
  });
  process.on('newListener', (event, listener) => {
    if (SIGNALS.some((signal) => signal === event)) queueMicrotask(() => process.off(event, listener));
  });
}
