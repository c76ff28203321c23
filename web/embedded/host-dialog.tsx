import type { VNode } from 'preact';
import { useLayoutEffect, useMemo, useRef } from 'preact/hooks';
import type { CheckoutMessage } from '../../workers/contract/browser.ts';
import type { HostState } from '../../workers/core/embedded/host.ts';
import { type EmbeddedOffer, FRAME_SANDBOX, frameUrl, unframeable } from '../../workers/core/embedded/offer.ts';
import { readResource } from '../../workers/core/ucp/resource.ts';
import { Dialog } from '../ui/dialog.tsx';
import { JsonView } from '../ui/json-view.tsx';
import { ErrorNotice, FailureCard, Notice } from '../ui/notice.tsx';
import { Fold } from '../ui/page.tsx';
import { SafeLink } from '../ui/safe.tsx';
import { Waiting } from '../ui/states.tsx';
import { Tag } from '../ui/verdict.tsx';
import { FrameConnection } from './frame-connection.ts';
import { DelegationSheet } from './sheets.tsx';
import './embedded.css';

interface HostDialogProps {
  offer: EmbeddedOffer;
  sessionId: string;
  testStore: boolean;
  onClose: () => void;
}

export function HostDialog({ offer, sessionId, testStore, onClose }: HostDialogProps): VNode {
  const connection = useMemo(() => new FrameConnection(offer, sessionId), [offer, sessionId]);
  const state = connection.state.value;
  const refused = unframeable(offer.url, location.origin) ?? connection.silence.value;
  const framed = refused?.code !== 'framing_blocked';
  const failure = state.failure ?? refused;
  return (
    <Dialog title="Embedded checkout" onClose={onClose} wide>
      <div class={framed ? 'embedded-host' : undefined}>
        {framed && <Frame offer={offer} connection={connection} />}
        <div class="embedded-side stack">
          <div class="row between">
            <span class="mono small truncate">{new URL(offer.url).host}</span>
            <SafeLink href={offer.url}>Open in a new tab</SafeLink>
          </div>
          {framed && !testStore && (
            <Notice tone="warn">This is not one of our test stores. Paying here places a real order.</Notice>
          )}
          {failure && <FailureCard failure={failure} />}
          {!refused && <Progress state={state} />}
          <DelegationSheet key={state.pending} connection={connection} testStore={testStore} />
          <ErrorNotice error={connection.recordingError.value} />
          <Messages messages={connection.messages.value} />
        </div>
      </div>
    </Dialog>
  );
}

function colorScheme(): 'light' | 'dark' {
  const { theme } = document.documentElement.dataset;
  if (theme === 'light' || theme === 'dark') return theme;
  return matchMedia('(prefers-color-scheme: dark)').matches ? 'dark' : 'light';
}

/** The frame is made by hand, so that it is sandboxed and listened to before it starts to load. */
function Frame({ offer, connection }: { offer: EmbeddedOffer; connection: FrameConnection }): VNode {
  const holder = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const frame = document.createElement('iframe');
    frame.title = "The store's checkout";
    frame.setAttribute('sandbox', FRAME_SANDBOX);
    frame.setAttribute('credentialless', '');
    frame.src = frameUrl(offer, colorScheme());
    const detach = connection.attach(frame);
    holder.current?.replaceChildren(frame);
    return detach;
  }, [connection]);
  return <div class="embedded-frame" ref={holder} />;
}

function Progress({ state }: { state: HostState }): VNode | null {
  if (state.phase === 'waiting') return <Waiting>Waiting for the handshake…</Waiting>;
  if (state.phase === 'ended') return null;
  if (state.phase === 'completed') {
    const order = readResource(state.checkout).order;
    return (
      <Notice tone="pass">
        <p role="status">The store says that the order is placed.</p>
        {order?.id && <code>{order.id}</code>}
      </Notice>
    );
  }
  return (
    <dl class="facts">
      <dt>Handshake</dt>
      <dd>
        <Tag tone="pass">{state.upgraded ? 'Done, on a MessagePort' : 'Done, on the window'}</Tag>
      </dd>
      <dt>Delegated</dt>
      <dd class="mono small">{state.delegate.join(', ') || 'nothing'}</dd>
    </dl>
  );
}

function Messages({ messages }: { messages: CheckoutMessage[] }): VNode | null {
  if (messages.length === 0) return null;
  return (
    <section class="embedded-messages card" aria-label="Messages">
      {messages.map(({ direction, method, kind, channel, message }, index) => (
        <Fold
          key={index}
          summary={
            <span class="row nowrap small">
              <span class="embedded-party muted">{direction === 'from_store' ? 'Store' : 'Host'}</span>
              <span class="mono grow truncate" title={`${method}, on the ${channel}`}>
                {method}
              </span>
              {direction === 'to_store' && <Tag tone={kind === 'error' ? 'fail' : 'skip'}>{kind}</Tag>}
            </span>
          }
        >
          <JsonView value={message} />
        </Fold>
      ))}
    </section>
  );
}
