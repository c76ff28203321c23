import type { ComponentChildren, VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import { useLocation } from 'preact-iso/router';
import type { DiscoverReply } from '../../workers/contract/discover.ts';
import type { EventOf } from '../../workers/contract/timeline.ts';
import type { ToolsReply } from '../../workers/contract/tools.ts';
import { setQuery } from '../lib/navigation.ts';
import type { LiveSession } from '../session/live-session.ts';
import { Outcome } from '../timeline/outcome.tsx';
import { QualityReport } from '../tools/quality-report.tsx';
import { withUnsettledKey } from '../tools/starter.ts';
import { Button } from '../ui/button.tsx';
import { GradeBadge } from '../ui/grade.tsx';
import { ErrorNotice } from '../ui/notice.tsx';
import { Empty, Waiting } from '../ui/states.tsx';
import { Segmented, Tabs } from '../ui/tabs.tsx';
import { ProfileView } from './profile-view.tsx';
import { sendCall, visit } from './requests.tsx';
import { NextSteps } from './slots.tsx';
import { FaultNote, OfferedEndpoints, RememberedFallbacks, StoreLinks } from './stage-extras.tsx';
import { addressOf, sameTarget, type Target } from './target.ts';
import type { Connection } from './use-connection.ts';
import type { ConnectedStore, Transport, ViewProps } from './view.ts';
import { VIEWS, type View } from './views.ts';

interface StageProps {
  session: LiveSession;
  target: Target;
  connection: Connection;
  onReconnect: () => void;
}

function Padded({ children }: { children: ComponentChildren }): VNode {
  return <div class="stack loose pad">{children}</div>;
}

function Trouble({
  reply,
  store,
  session,
  onReconnect,
}: StageProps & { store: ConnectedStore; reply: DiscoverReply | ToolsReply }): VNode | null {
  if (!reply.failure && !reply.advice?.length) return null;
  return (
    <div class="stack">
      <Outcome reply={reply}>
        {store.address && (
          <Button small icon="refresh" onClick={onReconnect}>
            Try again
          </Button>
        )}
      </Outcome>
      <NextSteps store={store} sessionId={session.id} failure={reply.failure} reply={reply} reconnect={onReconnect} />
    </div>
  );
}

function TransportView(props: StageProps & { store: ConnectedStore; view: View; transport: Transport }): VNode {
  const { session, target, connection, store, view, transport } = props;
  const { data: listing, error, reload } = connection.listing;
  const events = session.events.value;
  const calls = useMemo(
    () => events.filter((event): event is EventOf<'call'> => event.type === 'call' && sameTarget(event.target, target)),
    [events],
  );

  if (error)
    return (
      <Padded>
        <ErrorNotice error={error} onRetry={reload} />
      </Padded>
    );
  if (listing === undefined) return <Waiting>Listing the tools…</Waiting>;
  if (listing?.failure && listing.tools.length === 0)
    return (
      <Padded>
        <Trouble {...props} reply={listing} />
      </Padded>
    );

  const tools = listing?.tools ?? [];
  const viewProps: ViewProps = {
    store,
    transport,
    tools,
    calls,
    sessionId: session.id,
    visit: (path, body, label) => visit(session, target, path, body, label),
    call: (tool, args, { placesOrder, raw } = {}) => {
      const isOrder = placesOrder ?? tools.find(({ name }) => name === tool)?.effect === 'order';
      // Only `auto` may fall back to REST, as an agent would.
      const over = transport === 'a2a' || (transport === 'mcp' && target.domain) ? 'auto' : transport;
      return sendCall(
        session,
        { ...target, tool, arguments: raw ? args : withUnsettledKey(tool, args, calls), transport: over, raw },
        isOrder && store.discovery?.test_store === false,
      );
    },
  };
  const content = <view.component key={transport} {...viewProps} />;
  return (
    <>
      {listing?.failure && (
        <Padded>
          <Trouble {...props} reply={listing} />
        </Padded>
      )}
      {transport === 'mcp' && <RememberedFallbacks session={session} calls={calls} />}
      {view.flush ? content : <div class="pad">{content}</div>}
    </>
  );
}

function TransportPicker({ connection, target }: Pick<StageProps, 'connection' | 'target'>): VNode | null {
  const hasPage = target.domain && VIEWS.some(({ transports }) => transports.includes('webmcp'));
  const transports: Transport[] = hasPage ? [...connection.declared, 'webmcp'] : connection.declared;
  if (transports.length === 0) return null;
  return (
    <Segmented<string>
      label="Transport"
      options={transports.map((value) => ({ value, label: value.toUpperCase() }))}
      value={connection.transport ?? ''}
      onValue={(transport) => setQuery({ transport, view: null }, { push: true })}
    />
  );
}

/** The middle of the Inspector: the store over one transport, in one of that transport's views. */
export function Stage(props: StageProps): VNode {
  const { target, connection } = props;
  const { transport, listing } = connection;
  const { data: discovery, error, reload } = connection.discovery;
  const { query } = useLocation();
  const address = addressOf(target);

  if (error)
    return (
      <div class="stage pad">
        <ErrorNotice error={error} onRetry={reload} />
      </div>
    );
  if (discovery === undefined)
    return (
      <div class="stage">
        <Waiting>{target.domain ? `Reading the profile of ${address}…` : 'Reading the session…'}</Waiting>
      </div>
    );
  if (!discovery && !address)
    return (
      <div class="stage">
        <Empty title="No store yet">Type a domain above, and connect.</Empty>
      </div>
    );

  const store: ConnectedStore = {
    address,
    target: target.endpoint ? { endpoint: address } : { domain: address },
    testStore: discovery?.test_store ?? false,
    discovery,
  };
  const views = VIEWS.filter(
    (view) => transport && view.transports.includes(transport) && (view.offered?.(store) ?? true),
  );
  // A REST store publishes no schemas, so a grade there would be one for our own descriptions.
  const quality = transport === 'mcp' ? listing.data?.quality : undefined;
  const tabs = [
    ...views,
    ...(quality
      ? [
          {
            id: 'quality',
            label: (
              <>
                Schema quality <GradeBadge grade={quality.grade} />
              </>
            ),
          },
        ]
      : []),
    ...(discovery ? [{ id: 'manifest', label: 'Profile' }] : []),
  ];
  const opening = views.find((view) => transport && view.opens?.includes(transport)) ?? tabs[0];
  const selected = (tabs.find(({ id }) => id === query.view) ?? opening)?.id ?? '';
  const view = views.find(({ id }) => id === selected);

  return (
    <Tabs
      class="stage"
      label="Views of the store"
      tabs={tabs}
      selected={selected}
      onSelect={(id) => setQuery({ view: id })}
      before={<TransportPicker {...props} />}
      actions={target.domain && <StoreLinks domain={target.domain} />}
    >
      <FaultNote address={address} />
      {view && transport && <TransportView {...props} store={store} view={view} transport={transport} />}
      {selected === 'quality' && listing.data && quality && (
        <Padded>
          <Trouble {...props} store={store} reply={listing.data} />
          <QualityReport quality={quality} tools={listing.data.tools} />
        </Padded>
      )}
      {selected === 'manifest' && discovery && (
        <Padded>
          <Trouble {...props} store={store} reply={discovery} />
          <OfferedEndpoints discovery={discovery} sessionId={props.session.id} />
          <ProfileView discovery={discovery} />
        </Padded>
      )}
    </Tabs>
  );
}
