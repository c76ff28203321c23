import type { VNode } from 'preact';
import { asObject, asString, type JsonObject, objectsIn } from '../../workers/core/json.ts';
import { readDescription } from '../../workers/core/ucp/products.ts';
import { readTotals, totalOf } from '../../workers/core/ucp/resource.ts';
import { Button } from '../ui/button.tsx';
import { Money } from '../ui/money.tsx';
import { Card } from '../ui/page.tsx';
import { SafeImage } from '../ui/safe.tsx';
import { describeStay, imageOf, titleOf } from './booking.ts';
import { RefundTag } from './policies.tsx';
import './lodging.css';

interface RateStepProps {
  property: JsonObject;
  onStay: (stay: JsonObject) => void;
}

export function RateStep({ property, onStay }: RateStepProps): VNode {
  const stays = objectsIn(property.stays);
  const rooms = new Map(
    stays.map(({ accommodation_type }) => [titleOf(accommodation_type), asObject(accommodation_type)]),
  );
  return (
    <>
      <div class="row nowrap stay">
        <SafeImage src={imageOf(property)} alt="" class="stay-image" />
        <div>
          <h2>{asString(property.name)}</h2>
          {stays[0] && <p class="muted">{describeStay(stays[0])}</p>}
        </div>
      </div>
      {[...rooms].map(([title, room]) => (
        <Card key={title} title={title} lead={readDescription(room.description)} flush>
          <ul class="plain">
            {stays
              .filter((stay) => titleOf(stay.accommodation_type) === title)
              .map((stay, index) => (
                <li key={index} class="row rate">
                  <div class="rate-about">
                    <p class="row">
                      <strong>{titleOf(stay.rate_plan)}</strong> <RefundTag refundability={stay.refundability} />
                    </p>
                    <p class="muted small">{readDescription(asObject(stay.rate_plan).description)}</p>
                  </div>
                  <p>
                    <strong>
                      <Money amount={totalOf(readTotals(stay.totals))} currency={asString(property.currency)} />
                    </strong>{' '}
                    <span class="muted small">in all</span>
                  </p>
                  <Button aria-label={`Choose ${title}, ${titleOf(stay.rate_plan)}`} onClick={() => onStay(stay)}>
                    Choose
                  </Button>
                </li>
              ))}
          </ul>
        </Card>
      ))}
    </>
  );
}
