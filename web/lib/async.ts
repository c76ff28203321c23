import { useEffect, useMemo, useState } from 'preact/hooks';
import { toJson } from '../../workers/core/json-text.ts';
import { ApiError, asError } from './api.ts';
import { Queue } from './queue.ts';

export interface Load<T> {
  data: T | undefined;
  error: Error | undefined;
  loading: boolean;
  /** Fetches again, keeping the old data on screen meanwhile, and afterwards if Cartwright could not answer. */
  reload: () => void;
}

/** Unlike a refusal, it does not say that what was loaded before is gone or no longer ours. */
function isOutage(error: Error | undefined): boolean {
  return error instanceof ApiError && (error.status === 0 || error.status === 429 || error.status >= 500);
}

/** Loads on mount and whenever `keys` change. An answer to an earlier request is never shown. */
export function useLoad<T>(load: (signal: AbortSignal) => Promise<T>, keys: readonly unknown[] = []): Load<T> {
  const key = toJson(keys);
  const [round, setRound] = useState(0);
  const [settled, setSettled] = useState<{ key: string; round: number; data?: T; error?: Error }>();

  useEffect(() => {
    const controller = new AbortController();
    const settle = (outcome: { data?: T; error?: Error }): void => {
      if (controller.signal.aborted) return;
      const isKept = isOutage(outcome.error);
      setSettled((last) => ({ key, round, data: isKept && last?.key === key ? last.data : undefined, ...outcome }));
    };
    load(controller.signal).then(
      (data) => settle({ data }),
      (error: unknown) => settle({ error: asError(error) }),
    );
    return () => controller.abort();
  }, [key, round]);

  const current = settled?.key === key ? settled : undefined;
  return {
    data: current?.data,
    error: current?.error,
    loading: current?.round !== round,
    reload: () => setRound((last) => last + 1),
  };
}

export interface Action<Args extends unknown[]> {
  run: (...args: Args) => Promise<void>;
  busy: boolean;
  error: Error | undefined;
}

/**
 * Wraps something a person starts. It never throws. While it runs, a click with other arguments waits its turn, and one
 * with the same is a double click.
 */
export function useAction<Args extends unknown[]>(act: (...args: Args) => Promise<unknown>): Action<Args> {
  const queue = useMemo(() => new Queue<unknown[]>(), []);
  const [error, setError] = useState<Error>();

  function run(...args: Args): Promise<void> {
    if (queue.keys.length === 0) setError(undefined);
    // Two files cannot be told apart by their members, and no two clicks are the same event.
    const key = args.map((arg) => (arg instanceof File ? arg.name : arg instanceof Event ? arg.type : arg));
    return queue.add(key, async () => {
      try {
        await act(...args);
      } catch (thrown) {
        setError(asError(thrown));
      }
    });
  }
  return { run, busy: queue.keys.length > 0, error };
}
