import { writeSync } from 'node:fs';
import type { AuditReport } from '../workers/contract/audits.ts';
import { leftBehind } from '../workers/core/reporters/summary.ts';
import { onInterrupt } from './interrupt.ts';
import { printable } from './output/style.ts';

/** As a shell reports a command that Ctrl-C ended. */
const QUIT = 130;

/** Aborts at Ctrl-C or SIGTERM, for work that then cleans up. A second one lists what is `left`, and quits. */
export function stopSignal(left: () => AuditReport['left_behind']): AbortSignal {
  const controller = new AbortController();
  const say = (text: string): void => void writeSync(process.stderr.fd, `\n${printable(text)}\n`);
  onInterrupt({
    first(): void {
      say('Stopping, and canceling what is open at the store. Press Ctrl-C again to quit at once.');
      controller.abort();
    },
    second(): void {
      say(`Left in the store: ${leftBehind({ left_behind: left() }) || 'nothing that we know of'}`);
      process.exit(QUIT);
    },
  });
  return controller.signal;
}
