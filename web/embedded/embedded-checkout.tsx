import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { type EmbeddedOffer, embeddedOffer } from '../../workers/core/embedded/offer.ts';
import { Button } from '../ui/button.tsx';
import { lazy } from '../ui/lazy.tsx';
import { SafeLink } from '../ui/safe.tsx';

const HostDialog = lazy(async () => (await import('./host-dialog.tsx')).HostDialog);

interface EmbeddedCheckoutProps {
  /** A checkout as the store sent it. */
  checkout: unknown;
  sessionId: string;
  testStore: boolean;
  /** The version of the profile's embedded entry, for a store whose checkouts do not repeat that entry. */
  declaredVersion?: string | undefined;
}

/** Offers to host a checkout in this page. Draws nothing unless the store embeds and the checkout is still open. */
export function EmbeddedCheckout({ checkout, declaredVersion, ...rest }: EmbeddedCheckoutProps): VNode | null {
  const [hosted, setHosted] = useState<EmbeddedOffer>();
  const offer = embeddedOffer(checkout, declaredVersion);
  if (!offer && !hosted) return null;
  return (
    <div class="row">
      <Button icon="play" disabled={!offer} onClick={() => setHosted(offer)}>
        Open embedded checkout
      </Button>
      {offer && <SafeLink href={offer.url}>Open in a new tab</SafeLink>}
      {hosted && <HostDialog offer={hosted} onClose={() => setHosted(undefined)} {...rest} />}
    </div>
  );
}
