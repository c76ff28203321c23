import type { VNode } from 'preact';
import { useLayoutEffect, useMemo } from 'preact/hooks';
import { useLocation } from 'preact-iso/router';
import { href, setQuery, useTitle } from '../lib/navigation.ts';
import { BuyerContextPanel } from '../rail/buyer-context-panel.tsx';
import { HealthPanel } from '../rail/health-panel.tsx';
import { HeldPanel } from '../rail/held-panel.tsx';
import { NegotiationPanel } from '../rail/negotiation-panel.tsx';
import { CurrentSession, type LiveSession, useLiveSession } from '../session/live-session.ts';
import { ExportMenu, ShareButton } from '../session/session-actions.tsx';
import { Timeline } from '../timeline/timeline.tsx';
import { LinkButton } from '../ui/button.tsx';
import { ErrorNotice } from '../ui/notice.tsx';
import { Page } from '../ui/page.tsx';
import { type AddressKind, ConnectForm } from './connect-form.tsx';
import { Dock } from './dock.tsx';
import { EventActions } from './event-actions.tsx';
import { Stage } from './stage.tsx';
import { addressOf, type Target } from './target.ts';
import { useConnection } from './use-connection.ts';
import './workbench.css';

function Gone({ target }: { target: Target }): VNode {
  const address = addressOf(target);
  const { transport, tool, args } = useLocation().query;
  return (
    <Page
      title="This session is not here"
      width="narrow"
      lead="It was deleted, it went unused for 30 days, or it belongs to another workspace."
    >
      <div>
        <LinkButton
          variant="primary"
          href={href('/', { store: target.domain, endpoint: target.endpoint, transport, tool, args })}
        >
          {address ? 'Inspect the store in a new session' : 'Start a new session'}
        </LinkButton>
      </div>
    </Page>
  );
}

/** A link that names only a session opens on the store that the session last visited. */
function useLastStore(session: LiveSession, wanted: boolean): void {
  const last = wanted
    ? session.events.value.findLast((event) => 'target' in event && addressOf(event.target))
    : undefined;
  useLayoutEffect(() => {
    if (!last || !('target' in last)) return;
    const { domain, endpoint } = last.target;
    setQuery({ store: domain, endpoint, transport: endpoint && 'transport' in last ? last.transport : null });
  }, [last]);
}

interface WorkbenchProps {
  sessionId: string;
  attempt: number;
  onConnect: (address: string, kind: AddressKind) => void;
}

export function Workbench({ sessionId, attempt, onConnect }: WorkbenchProps): VNode {
  const { query } = useLocation();
  const session = useLiveSession(sessionId);
  const target: Target = query.endpoint ? { endpoint: query.endpoint } : { domain: query.store };
  const address = addressOf(target);
  const connection = useConnection(session, target, query.transport, attempt);
  const discovery = connection.discovery.data;
  const kind = target.endpoint ? (connection.transport as AddressKind) : 'store';
  useLastStore(session, address === '');
  useTitle(address || 'Inspector');
  // Every selection changes the address and redraws this page, and the rail has no part in that.
  const rail = useMemo(
    () => (
      <aside class="workbench-rail" aria-label="About the store">
        <HealthPanel discovery={discovery} />
        <BuyerContextPanel session={session} />
        <HeldPanel session={session} />
        <NegotiationPanel discovery={discovery} />
      </aside>
    ),
    [discovery, session],
  );

  if (session.state.value === 'gone') return <Gone target={target} />;
  return (
    <div class="workbench">
      <h1 class="sr-only">Inspector</h1>
      <div class="workbench-bar">
        <ConnectForm key={address + kind} address={address} kind={kind} onConnect={onConnect}>
          <div class="row workbench-actions">
            <ShareButton session={session} />
            <ExportMenu session={session} />
            <LinkButton variant="quiet" icon="plus" href="/">
              New session
            </LinkButton>
          </div>
        </ConnectForm>
        <ErrorNotice error={session.error.value} />
      </div>
      <CurrentSession value={session}>
        <Stage
          key={address}
          session={session}
          target={target}
          connection={connection}
          onReconnect={() => onConnect(address, kind)}
        />
      </CurrentSession>
      <Dock tall={query.event !== undefined}>
        <Timeline
          session={session}
          actions={(event) => <EventActions key={event.seq} session={session} event={event} />}
        />
      </Dock>
      {rail}
    </div>
  );
}
