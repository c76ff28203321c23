import type { ComponentChildren, VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { BrowserStatus } from '../../workers/contract/browser.ts';
import { plural } from '../../workers/core/text.ts';
import { api } from '../lib/api.ts';
import { Waiting } from '../ui/states.tsx';

const POLL_MS = 1000;

/** Shows the person's place in the queue for a browser while they have one, and otherwise `children`, if any. */
export function QueueWait({ children }: { children?: ComponentChildren }): VNode | null {
  const [status, setStatus] = useState<BrowserStatus>();
  useEffect(() => {
    const polling = new AbortController();
    // The request that is being waited for reports its own errors.
    const poll = (): unknown => api.get<BrowserStatus>('/browsers', polling.signal).then(setStatus, () => undefined);
    const timer = setInterval(poll, POLL_MS);
    return () => {
      polling.abort();
      clearInterval(timer);
    };
  }, []);

  if (!status?.position) return children ? <Waiting>{children}</Waiting> : null;
  return (
    <Waiting>
      Waiting for a browser: you are number {status.position} in the queue for {plural(status.slots, 'browser')}. The
      wait is {Math.round(status.wait_ms / 1000)} s at most.
    </Waiting>
  );
}
