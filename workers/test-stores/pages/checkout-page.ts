import { html } from 'hono/html';
import { getCheckout } from '../flower-shop/checkout.ts';
import type { CheckoutView } from '../flower-shop/checkout-view.ts';
import type { Dealing } from '../kit/merchant.ts';
import { totalOf } from '../kit/records.ts';
import { bill, type Markup, money, type Sheet } from './layout.ts';

const ADDRESS_FIELDS = [
  ['street_address', 'Street and number', 'street-address'],
  ['address_locality', 'City', 'address-level2'],
  ['postal_code', 'Postal code', 'postal-code'],
  ['address_country', 'Country, such as US', 'country'],
] as const;

export function checkoutPage(id: string, dealing: Dealing): Sheet {
  const checkout = getCheckout(id, dealing);
  const parts = changingParts(checkout);
  const address = destinationOf(checkout);
  const fields = ADDRESS_FIELDS.map(
    ([name, label, autocomplete]) =>
      html`<label>${label} <input name="${name}" value="${address?.[name]}" autocomplete="${autocomplete}"></label>`,
  );
  const form = html`<form id="details" class="fields" novalidate>
    <h1>Checkout</h1>
    <label>Email <input type="email" name="email" value="${checkout.buyer?.email ?? 'buyer@example.com'}"></label>
    <div id="own-address" class="pairs">${fields}</div>
    <div id="hosted-address" class="choice" hidden>
      <span id="address">${parts.address}</span>
      <button type="button" id="choose-address" class="quiet">Choose address</button>
    </div>
    <div id="delivery">${parts.delivery}</div>
    <label id="own-card">Test card
      <select name="token"><option value="tok_visa">Approved</option><option value="tok_decline">Declined</option></select>
    </label>
    <p id="notice" role="alert"></p>
    <button id="pay" disabled>Pay <span id="total">${parts.total}</span></button>
  </form>`;
  const body = html`<article id="checkout" class="split" data-id="${id}">
    <div id="step">${parts.step ?? form}</div>
    <aside id="bill" class="slip" aria-label="Order summary">${parts.bill}</aside>
  </article>`;
  return { title: 'Checkout', body, script: 'checkout' };
}

/** By element id: what is drawn again after each change, so that the fields being typed in stay as they are. */
export function changingParts(checkout: CheckoutView): Record<string, Markup | undefined> {
  const address = destinationOf(checkout);
  const line = ADDRESS_FIELDS.flatMap(([name]) => address?.[name] || []).join(', ');
  return {
    step: ending(checkout),
    address: html`${line || 'No address yet'}`,
    delivery: deliveryChoices(checkout),
    total: html`${money(totalOf(checkout.totals), checkout.currency)}`,
    bill: bill(checkout),
  };
}

function destinationOf({
  fulfillment,
}: CheckoutView): Partial<Record<(typeof ADDRESS_FIELDS)[number][0], string>> | undefined {
  const method = fulfillment?.methods[0];
  const selected = method?.destinations.find(({ id }) => id === method.selected_destination_id);
  return selected?.address ?? selected;
}

function deliveryChoices({ fulfillment, currency }: CheckoutView): Markup {
  const group = fulfillment?.methods[0]?.groups?.[0];
  const choices = group?.options.map(
    ({ id, title, totals }) => html`<label class="choice">
      <input type="radio" name="option" value="${id}" ${id === group.selected_option_id && 'checked'}>
      <span>${title}</span> ${money(totalOf(totals), currency)}
    </label>`,
  );
  return html`${choices}`;
}

function ending({ status, order }: CheckoutView): Markup | undefined {
  if (status === 'canceled') return html`<h1>This checkout is closed</h1><p>It expired or was canceled.</p>`;
  return order && html`<h1>Thank you</h1><p>Your order is <a href="${order.permalink_url}">${order.id}</a>.</p>`;
}
