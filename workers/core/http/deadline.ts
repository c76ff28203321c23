import type { Failure } from '../../contract/common.ts';
import { networkFailure } from '../failures/network.ts';

/** The time allowed for one request, with its redirects and its whole body. */
export interface Deadline {
  readonly signal: AbortSignal;
  /** Rejects when time is up, even if `work` ignores the signal. */
  race<T>(work: Promise<T>): Promise<T>;
  /** Why the wait was ended, if it was. */
  failure(): Failure | undefined;
  /** Drops the request now. */
  abort(): void;
  clear(): void;
}

export function startDeadline(timeoutMs: number, outer?: AbortSignal): Deadline {
  const controller = new AbortController();
  let failure: Failure | undefined;
  let interrupt: ((error: Error) => void) | undefined;
  const end = (reason: Failure): void => {
    failure ??= reason;
    interrupt?.(new Error(reason.message));
    controller.abort();
  };
  const cancel = (): void => end(networkFailure('cancelled'));
  const timer = setTimeout(
    () => end(networkFailure('timeout', { detail: `The limit was ${timeoutMs} ms.` })),
    timeoutMs,
  );
  if (outer?.aborted) cancel();
  outer?.addEventListener('abort', cancel);
  return {
    signal: controller.signal,
    race: (work) =>
      new Promise((resolve, reject) => {
        interrupt = reject;
        if (failure) reject(new Error(failure.message));
        work.then(resolve, reject);
      }),
    failure: () => failure,
    abort: cancel,
    clear(): void {
      clearTimeout(timer);
      outer?.removeEventListener('abort', cancel);
    },
  };
}
