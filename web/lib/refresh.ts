import { useEffect, useRef } from 'preact/hooks';
import type { Load } from './async.ts';

const AWAITING_MS = 2000;
const IDLE_MS = 30_000;

/** Reloads while the tab is in view: quickly when something is about to happen, and else now and then. */
export function useRefresh(load: Load<unknown>, awaiting: boolean): void {
  useEffect(() => {
    if (load.loading) return;
    const timer = setInterval(() => document.hidden || load.reload(), awaiting ? AWAITING_MS : IDLE_MS);
    return () => clearInterval(timer);
  }, [awaiting, load.loading]);
}

/** Reloads when a new check has been made. What is shown stays meanwhile, with its open folds. */
export function useReloadAt(load: Load<unknown>, checkedAt: string | null): void {
  const shown = useRef(checkedAt);
  useEffect(() => {
    if (shown.current !== checkedAt) load.reload();
    shown.current = checkedAt;
  }, [checkedAt]);
}
