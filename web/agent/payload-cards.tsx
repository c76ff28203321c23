import type { VNode } from 'preact';
import { asObject, asString, type JsonObject, objectsIn } from '../../workers/core/json.ts';
import { plural } from '../../workers/core/text.ts';
import { readProducts } from '../../workers/core/ucp/products.ts';
import { type Resource, readResource } from '../../workers/core/ucp/resource.ts';
import { describeAddress, imageOf } from '../lodging/booking.ts';
import { BookingCard } from '../lodging/booking-card.tsx';
import { LineItems } from '../shop/line-items.tsx';
import { ProductCard } from '../shop/product-card.tsx';
import { StatusTag, StoreMessages } from '../shop/store-messages.tsx';
import { Totals } from '../ui/money.tsx';
import { Fold } from '../ui/page.tsx';
import { SafeImage, SafeLink } from '../ui/safe.tsx';

const CARDS_SHOWN = 3;

/** What a reply holds, as a shopper would see it. `outdated` folds a cart or checkout that a later call replaced. */
export function PayloadCards({ payload, outdated }: { payload: unknown; outdated: boolean }): VNode | null {
  const resource = readResource(payload);
  if (resource.kind && resource.id) {
    const card = resource.kind === 'booking' ? <BookingCard booking={resource} /> : <Basket resource={resource} />;
    const summary = <span class="muted small">The {resource.kind} as it then stood</span>;
    return outdated ? <Fold summary={summary}>{card}</Fold> : card;
  }
  const products = readProducts(payload);
  const properties = objectsIn(asObject(payload).properties);
  const hidden = products.length + properties.length - CARDS_SHOWN;
  if (products.length + properties.length === 0) {
    const searched = Array.isArray(asObject(payload).products ?? asObject(payload).properties);
    return searched ? <p class="muted small">Nothing was found.</p> : null;
  }
  return (
    <>
      <div class="offer-grid">
        {products.slice(0, CARDS_SHOWN).map((product, index) => (
          <ProductCard key={index} product={product} />
        ))}
        {properties.slice(0, CARDS_SHOWN).map((property, index) => (
          <PropertyCard key={index} property={property} />
        ))}
      </div>
      {hidden > 0 && <p class="muted small">And {plural(hidden, 'other')}, in the JSON.</p>}
    </>
  );
}

function Basket({ resource }: { resource: Resource }): VNode {
  const { status, order, totals, currency, messages } = resource;
  return (
    <div class="card pad stack run-basket">
      {status && (
        <p class="row between">
          <StatusTag status={status} />
          {order && <SafeLink href={order.url}>Order {order.id}</SafeLink>}
        </p>
      )}
      <LineItems resource={resource} />
      <Totals totals={totals} currency={currency} />
      <StoreMessages messages={messages} />
    </div>
  );
}

function PropertyCard({ property }: { property: JsonObject }): VNode {
  return (
    <div class="card offer-card">
      <SafeImage src={imageOf(property)} alt="" class="offer-card-image" />
      <div class="offer-card-body">
        <div class="stack tight">
          <strong>{asString(property.name)}</strong>
          <p class="muted small">
            {describeAddress(property.address)} · {plural(objectsIn(property.stays).length, 'rate')}
          </p>
        </div>
      </div>
    </div>
  );
}
