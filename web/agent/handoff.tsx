import type { VNode } from 'preact';
import type { TimelineEvent } from '../../workers/contract/timeline.ts';
import { outcomeOf } from '../../workers/core/agent/tool-result.ts';
import { findHeld, type Held, isOpen } from '../../workers/core/session/held.ts';
import { isTerminal, readResource } from '../../workers/core/ucp/resource.ts';
import { EmbeddedCheckout } from '../embedded/embedded-checkout.tsx';
import { useIsTestStore } from '../lib/stores.ts';
import type { LiveSession } from '../session/live-session.ts';
import { SafeLink } from '../ui/safe.tsx';
import { PayloadCards } from './payload-cards.tsx';
import { ofType } from './steps.ts';

/** The cart, checkout or booking that a run dealt with last, as it is now. Undefined once it is forgotten or replaced. */
export function leftBy(events: readonly TimelineEvent[], session: LiveSession): Held | undefined {
  const hold = ofType(events, 'call').findLast((call) => call.hold)?.hold;
  const held = hold ? findHeld(session.held.value, hold.merchant, hold.kind) : undefined;
  return held?.id === hold?.resource_id ? held : undefined;
}

/** The `seq` of the event with the latest word on it. The cards of earlier calls are history. */
export function lastWord(events: readonly TimelineEvent[], session: LiveSession, replaying: boolean): number {
  const own = ofType(events, 'call').findLast((call) => call.ok && call.hold)?.seq ?? 0;
  return replaying ? own : Math.max(own, leftBy(events, session)?.seq ?? 0);
}

/** What has become of the run's cart or checkout since, and while it is open, the ways for the person to finish it. */
export function Handoff({ events, session }: { events: readonly TimelineEvent[]; session: LiveSession }): VNode | null {
  const last = ofType(events, 'call').findLast(
    (call) => call.hold !== null || !['none', 'search_only'].includes(outcomeOf(call.tool, call)),
  );
  const testStore = useIsTestStore(last?.merchant);
  if (!last) return null;
  const held = last.hold ? leftBy(events, session) : undefined;
  // A page's tool may answer with no more than a link.
  const { continueUrl, status } = last.hold ? (held ?? {}) : readResource(last.payload);
  const canFinish = !session.readOnly && continueUrl && (held ? isOpen(held) : !isTerminal(status ?? null));
  const hasChanged = held && held.seq > last.seq;
  const hasLapsed = held?.state === 'expired' || held?.state === 'gone';
  if (!canFinish && !hasChanged && !hasLapsed) return null;
  return (
    <section class="stack" aria-label="Finish at the store">
      {hasChanged && (
        <>
          <p>
            After the run, the {held.kind} was{' '}
            {status === 'completed' ? 'paid for' : status === 'canceled' ? status : 'changed'}.
          </p>
          <PayloadCards payload={held.payload} outdated={false} />
        </>
      )}
      {hasLapsed && <p class="muted">The store no longer holds this {held.kind}.</p>}
      {canFinish && (
        <p>
          The rest is the buyer's to do. <SafeLink href={continueUrl}>Continue at the store</SafeLink>
        </p>
      )}
      <EmbeddedCheckout
        key="embedded"
        checkout={canFinish ? (held ?? last).payload : undefined}
        sessionId={session.id}
        testStore={testStore}
      />
    </section>
  );
}
