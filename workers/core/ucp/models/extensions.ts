import { z } from 'zod';
import { BUYER_CONSENT, CANCELLATION_POLICY, DISCOUNT, FULFILLMENT, PAYMENT_TERMS } from '../capabilities.ts';
import { amount, description, links } from './common.ts';
import { checkoutFulfillment, productFulfillment } from './fulfillment.ts';
import {
  dateTime,
  depending,
  dictionary,
  type Era,
  flag,
  integer,
  list,
  object,
  reverseDomain,
  type Shape,
  text,
  texts,
  uri,
  when,
} from './parts.ts';

export type ReplyKind = 'checkout' | 'cart' | 'search' | 'lookup' | 'product' | 'order' | 'booking' | 'error';

/** The optional members that an extension adds to each kind of reply. */
type Additions = Partial<Record<ReplyKind, Shape | false>>;

export const EXTENSIONS: ReadonlyMap<string, (era: Era) => Additions> = new Map([
  [FULFILLMENT, fulfillment],
  [DISCOUNT, discount],
  [BUYER_CONSENT, buyerConsent],
  [PAYMENT_TERMS, paymentTerms],
  [CANCELLATION_POLICY, cancellationPolicy],
  ['dev.ucp.shopping.ap2_mandate', (era: Era): Additions => (era.august ? {} : mandate(era))],
  ['dev.ucp.common.payment.ap2_mandate', (era: Era): Additions => (era.august ? mandate(era) : {})],
  ['dev.ucp.common.payment.split_payments', splitPayments],
  ['dev.ucp.common.payment.authentication', paymentAuthentication],
]);

function fulfillment(era: Era): Additions {
  const product = productFulfillment();
  const listed = era.august && { products: list(product) };
  return {
    checkout: { fulfillment: checkoutFulfillment(era) },
    search: listed,
    lookup: listed,
    product: era.august && { product },
  };
}

function discount(era: Era): Additions {
  const applied = object(
    { title: text, amount: amount(era) },
    {
      code: text,
      automatic: flag,
      method: z.enum(['each', 'across']),
      priority: integer(1),
      allocations: list(object({ path: text, amount: amount(era) })),
      ...when(era.april, { provisional: flag, eligibility: reverseDomain(era) }),
    },
  );
  const added = { discounts: object({}, { codes: texts, applied: list(applied) }) };
  return { checkout: added, cart: added };
}

function buyerConsent(era: Era): Additions {
  const decision = { granted: flag, source: z.enum(['business', 'platform']), description: text };
  const segments = dictionary(reverseDomain(era), object(decision, { links }));
  const consent = era.august
    ? dictionary(reverseDomain(era), object(decision, { links, segments }))
    : object({}, { analytics: flag, preferences: flag, marketing: flag, sale_of_data: flag });
  const added = { buyer: object({}, { consent }) };
  return { checkout: added, cart: era.august && added };
}

function paymentTerms(era: Era): Additions {
  if (!era.august) return {};
  const schedule = object({ id: text, type: text, description, amount: amount(era) }, { due_at: dateTime });
  const term = object({ id: text, title: text, schedules: list(schedule, 1) }, { description });
  const offered = { payment: object({}, { terms: list(term, 1), selected_term_id: text }) };
  return { checkout: offered, booking: offered, order: { payment: object({}, { accepted_term: term }) } };
}

function cancellationPolicy(): Additions {
  const terms = object({ refundability: text });
  return { booking: { policies: list(depending(object({}), ({ type }) => type === CANCELLATION_POLICY && terms)) } };
}

function mandate(era: Era): Additions {
  const signed = { merchant_authorization: text.regex(/^[\w-]+\.\.[\w-]+$/, 'must be a JWS with detached content') };
  const checkout_mandate = text.regex(/^[\w-]+\.[\w-]*\.[\w-]+(~[\w-]+)*$/, 'must be an SD-JWT');
  return { checkout: { ap2: era.january23 ? object({}, { ...signed, checkout_mandate }) : object(signed) } };
}

function splitPayments(era: Era): Additions {
  return {
    checkout: era.august && { payment: object({}, { instruments: list(object({}, { amount: amount(era) })) }) },
  };
}

function paymentAuthentication(era: Era): Additions {
  const steps = list(object({ config: object({ payment_instrument_id: text.min(1), url: uri }) }));
  const actions = object(
    {},
    { 'dev.ucp.common.payment.device_data_collection': steps, 'dev.ucp.common.payment.three_ds_challenge': steps },
  );
  return { checkout: era.august && { actions } };
}
