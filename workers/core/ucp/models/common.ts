import { z } from 'zod';
import { asObject } from '../../json.ts';
import {
  addIssue,
  allText,
  also,
  anyObject,
  currencyCode,
  depending,
  dictionary,
  distinct,
  type Era,
  exactInteger,
  integer,
  list,
  object,
  reverseDomain,
  ruled,
  type Shape,
  text,
  texts,
  uri,
  when,
} from './parts.ts';
import { holding } from './sketch.ts';

// What several kinds of reply have in common.

export const sessionStatus = z.enum([
  'incomplete',
  'requires_escalation',
  'ready_for_complete',
  'complete_in_progress',
  'completed',
  'canceled',
]);

export const links = list(object({ type: text, url: uri }, { title: text }));
export const media = list(object({ type: text, url: uri }, { alt_text: text, width: integer(1), height: integer(1) }));
export const attribution = dictionary(text, text);

export const description = ruled(object({}, allText('plain', 'html', 'markdown')), (value, context) => {
  if (Object.keys(value).length === 0) addIssue(context, 'must have plain, html or markdown');
});

export function amount(era: Era): z.ZodType {
  return exactInteger(era, 0);
}

export function addressMembers(era: Era): Shape {
  const place = ['street_address', 'extended_address', 'address_locality', 'address_region', 'address_country'];
  const person = allText('first_name', 'last_name', 'phone_number');
  return { ...allText(...place, 'postal_code'), ...person, ...when(!era.january23, { full_name: text }) };
}

export function address(era: Era): z.ZodType {
  return object({}, addressMembers(era));
}

export function messages(era: Era, min = 0): z.ZodType {
  const severities = [
    'recoverable',
    'requires_buyer_input',
    'requires_buyer_review',
    ...(era.april ? ['unrecoverable'] : []),
  ];
  const base = object(
    { type: z.enum(['error', 'warning', 'info']), content: text },
    { code: text, path: text, content_type: z.enum(['plain', 'markdown']) },
  );
  const error = object({ code: text, severity: z.enum(severities) });
  const warning = object({ code: text }, when(era.april, { presentation: text, image_url: uri, url: uri }));
  return list(
    depending(base, ({ type }) => (type === 'error' ? error : type === 'warning' && warning)),
    min,
  );
}

const DISCOUNTS = ['items_discount', 'discount'];
const CHARGES = ['subtotal', 'fulfillment', 'tax', 'fee'];
export const TOTAL_TYPES = [...DISCOUNTS, ...CHARGES, 'total'];

export function total(era: Era): z.ZodType {
  if (!era.april) return object({ type: z.enum(TOTAL_TYPES), amount: integer(0) }, { display_text: text });
  return ruled(
    object({ type: text, amount: exactInteger(era) }, { display_text: text }),
    ({ type, amount }, context) => {
      if (typeof amount !== 'number' || typeof type !== 'string') return;
      if (DISCOUNTS.includes(type) && amount >= 0)
        addIssue(context, 'must be negative, being a discount', ['amount'], 'wrong_sign');
      if (CHARGES.includes(type) && amount < 0)
        addIssue(context, `must not be negative, being a ${type}`, ['amount'], 'wrong_sign');
    },
  );
}

/** The totals of a whole cart, checkout, order or stay. */
export function totals(era: Era): z.ZodType {
  if (!era.april) return list(total(era));
  const lines = object({}, { lines: list(object({ display_text: text, amount: exactInteger(era) })) });
  const entries = list(
    ruled(total(era), (entry, context) => {
      also(context, lines, entry);
      const isCustom = 'type' in entry && !TOTAL_TYPES.some((type) => type === entry.type);
      if (isCustom && !('display_text' in entry))
        addIssue(context, 'is missing from a custom total', ['display_text'], 'unlabelled_total');
    }),
  );
  const checked = z
    .unknown()
    .nonoptional()
    .superRefine((value, context) => {
      also(context, entries, value);
      if (!Array.isArray(value)) return;
      const once = (type: string): boolean => value.filter((entry) => asObject(entry).type === type).length === 1;
      if (!once('subtotal') || !once('total'))
        addIssue(context, 'must have exactly one subtotal and one total', [], 'not_one_total');
    });
  return holding({ same: entries }, checked);
}

function unit(required: Shape, optional: Shape = {}): z.ZodType {
  const model = object({ unit: text, display_text: text, ...required }, { scale: integer(0, 15), ...optional });
  return ruled(model, (value, context) => {
    if (value.unit === 'C62' && 'scale' in value && value.scale !== 0)
      addIssue(context, 'must be 0 for C62', ['scale']);
  });
}

export function measure(era: Era, min?: number): z.ZodType {
  return unit({ value: exactInteger(era, min) });
}

/** The members that price an item by weight, length or volume, from 2026-08-25. */
export function unitPricing(era: Era): Shape {
  return when(era.august, {
    quantity_unit: unit({}, { increment: integer(1) }),
    unit_price: object({
      amount: amount(era),
      currency: currencyCode,
      measure: measure(era, 1),
      reference: measure(era, 1),
    }),
  });
}

export function item(era: Era): z.ZodType {
  return object({ id: text, title: text, price: amount(era) }, { image_url: uri, ...unitPricing(era) });
}

/** What a cart, checkout or booking echoes of the agent's hints. */
export function hints(era: Era): Shape {
  const name = reverseDomain(era);
  const context = object(
    {},
    {
      ...allText('address_country', 'address_region', 'postal_code', 'intent', 'language', 'currency'),
      eligibility: distinct(list(name)),
      ...when(era.august, { location: text, payment: list(object({ handler: name }, { types: texts })) }),
    },
  );
  const knownSignals = object({}, allText('dev.ucp.buyer_ip', 'dev.ucp.user_agent'));
  return when(era.april, { context, signals: depending(dictionary(name, z.unknown()), () => knownSignals) });
}

export function policy(era: Era): z.ZodType {
  return object({ type: reverseDomain(era), description }, { applies_to: texts, url: uri });
}

/** Messages, and from 2026-08-25 the pending actions and the policies that any reply may carry. */
export function notices(era: Era): Shape {
  const actions = dictionary(reverseDomain(era), list(object({ id: text.min(1) }, { config: anyObject }), 1));
  return { messages: messages(era), ...when(era.august, { actions, policies: list(policy(era)) }) };
}
