import type { ComponentChildren, VNode } from 'preact';
import { asObject, asString, objectsIn } from '../../workers/core/json.ts';
import type { Resource } from '../../workers/core/ucp/resource.ts';
import { StatusTag, StoreMessages } from '../shop/store-messages.tsx';
import { Totals } from '../ui/money.tsx';
import { Card } from '../ui/page.tsx';
import { SafeImage } from '../ui/safe.tsx';
import { describeAddress, describeStay, imageOf, titleOf } from './booking.ts';
import { PaymentTerms } from './payment-terms.tsx';
import { Policies } from './policies.tsx';
import './lodging.css';

interface StayCardProps {
  booking: Resource;
  /** Shown under the totals, as a disclosure about them must be. */
  besideTotals?: ComponentChildren;
  children?: ComponentChildren;
}

/** The place, the rooms, the price and the policies, as the store gave them. */
export function StayCard({ booking, besideTotals, children }: StayCardProps): VNode {
  const property = asObject(booking.raw.property);
  return (
    <Card
      title={asString(property.name) ?? asString(property.id) ?? 'Booking'}
      lead={describeAddress(property.address)}
      actions={<StatusTag status={booking.status} />}
    >
      {objectsIn(booking.raw.stays).map((stay, index) => (
        <div key={index} class="row nowrap stay">
          <SafeImage src={imageOf(asObject(stay.accommodation_type)) ?? imageOf(property)} alt="" class="stay-image" />
          <div>
            <h3>
              {titleOf(stay.accommodation_type)} · {titleOf(stay.rate_plan)}
            </h3>
            <p class="muted">{describeStay(stay)}</p>
          </div>
        </div>
      ))}
      <Totals totals={booking.totals} currency={booking.currency} />
      {besideTotals}
      <Policies booking={booking} />
      {children}
    </Card>
  );
}

/** A whole booking, to read and not to change. */
export function BookingCard({ booking }: { booking: Resource }): VNode {
  return (
    <StayCard booking={booking}>
      <StoreMessages messages={booking.messages} />
      <PaymentTerms booking={booking} />
    </StayCard>
  );
}
