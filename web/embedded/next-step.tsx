import type { VNode } from 'preact';
import { findHeld, isOpen } from '../../workers/core/session/held.ts';
import type { NextStepProps } from '../inspector/view.ts';
import { useSession } from '../session/live-session.ts';
import { EmbeddedCheckout } from './embedded-checkout.tsx';

/** The embedded checkout under a reply in the Inspector, for as long as that checkout is open. */
export function EmbeddedStep({ store, sessionId, reply }: NextStepProps): VNode {
  const { discovery } = store;
  const declared = discovery?.endpoints.some(({ transport }) => transport === 'embedded');
  const held = findHeld(useSession().held.value, reply?.hold?.merchant, 'checkout');
  const isCurrent = held?.id === reply?.hold?.resource_id && isOpen(held);
  return (
    <EmbeddedCheckout
      checkout={isCurrent ? held?.payload : reply?.hold ? undefined : reply?.payload}
      sessionId={sessionId}
      testStore={store.testStore}
      declaredVersion={(declared && discovery?.negotiation?.version) || undefined}
    />
  );
}
