import type { ComponentChildren, VNode } from 'preact';
import type { Load } from '../lib/async.ts';
import { Wheel } from './icon.tsx';
import { ErrorNotice } from './notice.tsx';
import './states.css';

/** Says why there is nothing to show, and offers one thing to do about it. */
export function Empty({
  title,
  action,
  children,
}: {
  title: string;
  action?: ComponentChildren;
  children?: ComponentChildren;
}): VNode {
  return (
    <div class="empty">
      <Wheel />
      <strong>{title}</strong>
      {children && <p class="muted">{children}</p>}
      {action && <div class="row">{action}</div>}
    </div>
  );
}

/** Names what is awaited. */
export function Waiting({ children = 'Loading…' }: { children?: ComponentChildren }): VNode {
  return (
    <p class="waiting" role="status">
      <Wheel turning />
      {children}
    </p>
  );
}

/** Draws the states of `useLoad`. A reload that failed is told above what is still shown. */
export function Loaded<T>({
  load,
  children,
}: {
  load: Load<T>;
  children: (data: T) => ComponentChildren;
}): ComponentChildren {
  return (
    <>
      <ErrorNotice error={load.error} onRetry={load.reload} />
      {load.data === undefined ? !load.error && <Waiting /> : children(load.data)}
    </>
  );
}
