import type { VNode } from 'preact';
import { readResource } from '../../workers/core/ucp/resource.ts';
import { headersTyped, parseHeaders } from '../inspector/headers.ts';
import type { NextStepProps } from '../inspector/view.ts';
import { api, asError } from '../lib/api.ts';
import { toast } from '../ui/toast.tsx';
import { EmbeddedCheckout } from './embedded-checkout.tsx';

/** The embedded checkout under a reply in the Inspector. */
export function EmbeddedStep({ store, sessionId, reply }: NextStepProps): VNode {
  const { discovery } = store;
  const declared = discovery?.endpoints.some(({ transport }) => transport === 'embedded');

  // Held state mirrors the store's replies, so it learns of the order by asking.
  function readAgain(): void {
    if (reply?.transport === 'webmcp') return;
    const { headers } = parseHeaders(headersTyped(store.address));
    const input = { tool: 'get_checkout', arguments: { id: readResource(reply?.payload).id }, headers };
    api
      .post('/inspect/call', { ...store.target, ...input, transport: reply?.transport, session_id: sessionId })
      .catch((error: unknown) => toast(asError(error).message));
  }

  return (
    <EmbeddedCheckout
      checkout={reply?.payload}
      sessionId={sessionId}
      testStore={store.testStore}
      declaredVersion={(declared && discovery?.negotiation?.version) || undefined}
      onCompleted={readAgain}
    />
  );
}
