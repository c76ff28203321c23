import type { VNode } from 'preact';
import { asObject, asString } from '../../workers/core/json.ts';
import type { Held } from '../../workers/core/session/held.ts';
import { endingOf, HeldFacts } from '../shop/held-facts.tsx';
import type { Journey } from '../shop/journey.ts';
import { Button } from '../ui/button.tsx';
import { Notice } from '../ui/notice.tsx';
import { Card } from '../ui/page.tsx';
import { SafeLink } from '../ui/safe.tsx';
import { BookingCard } from './booking-card.tsx';

interface EndingProps {
  journey: Journey;
  booking: Held<'booking'>;
  onLeave: () => void;
}

export function EndingStep({ journey, booking, onLeave }: EndingProps): VNode {
  const { status, order, raw } = booking;
  const { label, pincode } = asObject(raw.confirmation);
  const facts = Object.entries({ Confirmation: asString(label), PIN: asString(pincode), Id: order?.id });
  return (
    <div class="review">
      <Card title={status === 'completed' ? 'Booking confirmed' : `Session ${endingOf(booking)}`}>
        {order && (
          <Notice tone="pass">
            <p>
              The store confirmed the booking. {order.url && <SafeLink href={order.url}>View the booking</SafeLink>}
            </p>
          </Notice>
        )}
        {status === 'completed' && !order && (
          <Notice tone="warn">The store calls this session completed, but gives no confirmation.</Notice>
        )}
        <dl class="facts">
          {facts.map(
            ([name, value]) =>
              value && [
                <dt key={name}>{name}</dt>,
                <dd key={`${name} value`} class="mono">
                  {value}
                </dd>,
              ],
          )}
        </dl>
        <div class="row">
          <Button onClick={onLeave}>Book another stay</Button>
        </div>
        {booking.state !== 'closed' && <HeldFacts journey={journey} held={booking} />}
      </Card>
      <BookingCard booking={booking.state === 'closed' ? booking : { ...booking, status: null, messages: [] }} />
    </div>
  );
}
