import { useEffect, useRef, useState } from 'preact/hooks';
import { toJson } from '../../workers/core/json-text.ts';
import { asError } from './api.ts';

export interface Load<T> {
  data: T | undefined;
  error: Error | undefined;
  loading: boolean;
  /** Fetches again, keeping the old data on screen meanwhile. */
  reload: () => void;
}

/** Loads on mount and whenever `keys` change. An answer to an earlier request is never shown. */
export function useLoad<T>(load: (signal: AbortSignal) => Promise<T>, keys: readonly unknown[] = []): Load<T> {
  const key = toJson(keys);
  const [round, setRound] = useState(0);
  const [settled, setSettled] = useState<{ key: string; round: number; data?: T; error?: Error }>();

  useEffect(() => {
    const controller = new AbortController();
    const settle = (outcome: { data?: T; error?: Error }): void => {
      if (!controller.signal.aborted) setSettled({ key, round, ...outcome });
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

/** Wraps something a person starts. It never throws, and a second click while it runs is ignored. */
export function useAction<Args extends unknown[]>(act: (...args: Args) => Promise<unknown>): Action<Args> {
  const running = useRef(false);
  const [state, setState] = useState<{ busy: boolean; error?: Error }>({ busy: false });

  async function run(...args: Args): Promise<void> {
    if (running.current) return;
    running.current = true;
    setState({ busy: true });
    try {
      await act(...args);
      setState({ busy: false });
    } catch (error) {
      setState({ busy: false, error: asError(error) });
    } finally {
      running.current = false;
    }
  }
  return { run, busy: state.busy, error: state.error };
}
