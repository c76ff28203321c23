import type { VNode } from 'preact';
import { asString, objectsIn } from '../../workers/core/json.ts';
import { CANCELLATION_POLICY } from '../../workers/core/ucp/capabilities.ts';
import { readDescription } from '../../workers/core/ucp/products.ts';
import type { Resource } from '../../workers/core/ucp/resource.ts';
import { humanize } from '../lib/format.ts';
import { SafeLink } from '../ui/safe.tsx';
import { Tag, type Tone } from '../ui/verdict.tsx';
import { isDisclosure } from './booking.ts';

const REFUND_TONES = new Map<string, Tone>([
  ['refundable', 'pass'],
  ['partially_refundable', 'warn'],
  ['non_refundable', 'warn'],
]);

export function RefundTag({ refundability }: { refundability: unknown }): VNode | null {
  if (typeof refundability !== 'string') return null;
  return <Tag tone={REFUND_TONES.get(refundability)}>{humanize(refundability.replace('non_', 'non-'))}</Tag>;
}

/** Words that a disclosure already shows in full are not shown twice. */
export function Policies({ booking }: { booking: Resource }): VNode {
  const policies = objectsIn(booking.raw.policies);
  const disclosed = new Set(booking.messages.filter(isDisclosure).map(({ content }) => content));
  return (
    <>
      {policies.map(({ type, description, refundability, url }, index) => {
        const words = readDescription(description);
        if (type !== CANCELLATION_POLICY && disclosed.has(words)) return null;
        return (
          <div key={index} class="stack tight">
            <div class="row">
              <h3>{humanize(asString(type)?.split('.').at(-1) ?? 'policy')}</h3>
              <RefundTag refundability={refundability} />
              {url !== undefined && <SafeLink href={url}>Full policy</SafeLink>}
            </div>
            {!disclosed.has(words) && <p class="muted">{words}</p>}
          </div>
        );
      })}
      {!policies.some(({ type }) => type === CANCELLATION_POLICY) && (
        <p class="muted">The store gives no cancellation policy.</p>
      )}
    </>
  );
}
