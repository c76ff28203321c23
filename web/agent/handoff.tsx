import type { VNode } from 'preact';
import type { TimelineEvent } from '../../workers/contract/timeline.ts';
import { outcomeOf } from '../../workers/core/agent/tool-result.ts';
import { isTerminal, readResource } from '../../workers/core/ucp/resource.ts';
import { EmbeddedCheckout } from '../embedded/embedded-checkout.tsx';
import type { LiveSession } from '../session/live-session.ts';
import { SafeLink } from '../ui/safe.tsx';
import { ofType } from './steps.ts';

/** Where the run left a cart or a checkout open, the ways for the person to finish it. */
export function Handoff({ events, session }: { events: readonly TimelineEvent[]; session: LiveSession }): VNode | null {
  const last = ofType(events, 'call').findLast(
    (call) => call.hold !== null || !['none', 'search_only'].includes(outcomeOf(call.tool, call)),
  );
  const { continueUrl, status } = readResource(last?.payload);
  if (!last || !continueUrl || isTerminal(status)) return null;
  const testStore = ofType(events, 'discover').at(-1)?.test_store ?? false;
  return (
    <section class="stack" aria-label="Finish at the store">
      <p>
        The rest is the buyer's to do. <SafeLink href={continueUrl}>Continue at the store</SafeLink>
      </p>
      <EmbeddedCheckout checkout={last.payload} sessionId={session.id} testStore={testStore} />
    </section>
  );
}
