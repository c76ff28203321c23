import type { VNode } from 'preact';
import type { DiscoverReply } from '../../workers/contract/discover.ts';
import type { EventOf } from '../../workers/contract/timeline.ts';
import { api } from '../lib/api.ts';
import { useAction } from '../lib/async.ts';
import { href } from '../lib/navigation.ts';
import { useOfferedStores } from '../lib/stores.ts';
import { MonitorButton } from '../monitors/monitor-button.tsx';
import type { LiveSession } from '../session/live-session.ts';
import { Button, LinkButton } from '../ui/button.tsx';
import { Notice, Prose } from '../ui/notice.tsx';
import { Verdict } from '../ui/verdict.tsx';

export function StoreLinks({ domain }: { domain: string }): VNode {
  const store = { store: domain };
  return (
    <div class="row stage-links">
      <LinkButton small variant="quiet" icon="check" href={href('/audit', store)}>
        Audit it
      </LinkButton>
      <LinkButton small variant="quiet" icon="play" href={href('/agent', store)}>
        Send an agent
      </LinkButton>
      <MonitorButton domain={domain} />
    </div>
  );
}

/** The tools of this store that now skip MCP, and the way to try it again. */
export function RememberedFallbacks({
  session,
  calls,
}: {
  session: LiveSession;
  calls: readonly EventOf<'call'>[];
}): VNode | null {
  const merchant = calls.at(-1)?.merchant;
  const fallbacks = session.detail.value?.fallbacks.filter((fallback) => fallback.merchant === merchant) ?? [];
  const reset = useAction(async () => {
    await api.delete(href(`${session.path}/fallbacks`, { merchant }));
    await session.refresh();
  });
  if (fallbacks.length === 0) return null;
  const failure = fallbacks.at(-1)?.failure;
  return (
    <div class="stage-note" data-tone="warn">
      <Verdict status="warn" />
      <p class="grow">
        MCP failed for <code>{fallbacks.map(({ tool }) => tool).join(', ')}</code>, so this session now uses REST for{' '}
        {fallbacks.length === 1 ? 'it' : 'them'}. {failure && <Prose text={`\`${failure.code}\`: ${failure.fix}`} />}{' '}
        {reset.error?.message}
      </p>
      <Button small busy={reset.busy} onClick={() => reset.run()}>
        Try MCP again
      </Button>
    </div>
  );
}

/** Addresses that a flawed profile seems to mean. No agent would find them, but they can be tried by hand. */
export function OfferedEndpoints({
  discovery,
  sessionId,
}: {
  discovery: DiscoverReply;
  sessionId: string;
}): VNode | null {
  if (discovery.offered_endpoints.length === 0) return null;
  return (
    <Notice>
      <p>The profile names addresses where an agent would not look for them. You can still try them:</p>
      {discovery.offered_endpoints.map(({ transport, url, path }) => (
        <p key={path + url}>
          <a class="mono" href={href('/', { endpoint: url, transport, session: sessionId })}>
            {url}
          </a>{' '}
          <span class="muted">
            as {transport.toUpperCase()}, from <code>{path}</code>
          </span>
        </p>
      ))}
    </Notice>
  );
}

/** Many faults only show once a tool is called, so a broken shop says what to look for. */
export function FaultNote({ address }: { address: string }): VNode | null {
  const shop = useOfferedStores().broken.find(({ domain }) => domain === address);
  if (!shop) return null;
  return (
    <p class="stage-note" data-tone="info">
      <Verdict status="info" />
      <span>
        <strong>Broken on purpose.</strong> {shop.title}.
        {shop.expect && (
          <>
            {' '}
            {shop.fault?.startsWith('rule-') ? 'Audit it, and look' : 'Look'} for <code>{shop.expect}</code>.
          </>
        )}
      </span>
    </p>
  );
}
