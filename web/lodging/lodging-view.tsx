import type { VNode } from 'preact';
import { useLocation } from 'preact-iso/router';
import type { JsonObject } from '../../workers/core/json.ts';
import { isOpen } from '../../workers/core/session/held.ts';
import { createCall } from '../../workers/core/ucp/requests.ts';
import type { ViewProps } from '../inspector/view.ts';
import { setQuery } from '../lib/navigation.ts';
import { useJourney } from '../shop/journey.ts';
import { Steps } from '../shop/steps.tsx';
import { latestSearch, propertiesIn } from './booking.ts';
import { EndingStep } from './ending-step.tsx';
import { RateStep } from './rate-step.tsx';
import { ReviewStep } from './review-step.tsx';
import { SearchStep } from './search-step.tsx';

const toSearch = (): void => setQuery({ step: null }, { push: true });
const toRates = (id: unknown): void => setQuery({ step: 'rate', property: String(id) }, { push: true });
const toBooking = (): void => setQuery({ step: 'booking' }, { push: true });

export function LodgingView(view: ViewProps): VNode {
  const journey = useJourney(view);
  const { query } = useLocation();
  const property = propertiesIn(latestSearch(journey)).find(({ id }) => String(id) === query.property);
  const { booking } = journey;
  const booked = booking?.status === 'completed';

  const start = (propertyId: unknown, stay: JsonObject): void =>
    journey.act(
      ['book', [propertyId, stay]],
      () => createCall('booking', journey.version, { propertyId, stays: [stay] }),
      {
        after: (reply) => reply?.hold && journey.ifShown(toBooking)(),
      },
    );

  function currentStep(): [number, VNode] {
    if (query.step === 'booking' && booking) {
      if (!isOpen(booking))
        return [booked ? 3 : 2, <EndingStep journey={journey} booking={booking} onLeave={toSearch} />];
      return [2, <ReviewStep journey={journey} booking={booking} />];
    }
    if (query.step === 'rate' && property)
      return [1, <RateStep property={property} onStay={(stay) => start(property.id, stay)} />];
    return [0, <SearchStep journey={journey} onProperty={toRates} onStay={start} />];
  }

  const [current, content] = currentStep();
  const steps = [
    { label: 'Search', open: toSearch },
    { label: 'Rate', open: property && (() => toRates(property.id)) },
    { label: 'Review', open: isOpen(booking) ? toBooking : undefined },
    { label: 'Book', open: booked ? toBooking : undefined },
  ];
  return (
    <Steps journey={journey} steps={steps} current={current}>
      {content}
    </Steps>
  );
}
