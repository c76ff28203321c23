import { asArray, asObject, type JsonObject } from '../json.ts';
import { declaredField } from '../transports/arguments.ts';

const MAX_DEPTH = 3;

/** What the shopper knows, each with the field names that stores use for it. */
const FIELD_NAMES = {
  query: /^(q|query|search|search_?(term|text|query)|term|text|keywords?|destination|location|city)$/,
  productId: /^(product_?id|handle|slug)$/,
  itemId: /^(id|(product_?)?variant_?id|(item|merchandise)_?id|sku)$/,
  quantity: /^(quantity|qty|count)$/,
  start_date: /^(start|arrival|check_?in)(_?date)?$/,
  end_date: /^(end|departure|check_?out)(_?date)?$/,
  adults: /^(adults|guests)$/,
  email: /^e?mail(_?address)?$/,
  first_name: /^(first|given)_?name$/,
  last_name: /^(last|family)_?name$/,
  phone_number: /^(phone(_?number)?|tel)$/,
  street_address: /^(street(_?address)?|address(_?line)?_?1?)$/,
  address_locality: /^(address_?locality|city|town)$/,
  address_region: /^(address_?region|region|state|province)$/,
  postal_code: /^(postal_?code|postcode|zip(_?code)?)$/,
  address_country: /^((address_?)?country(_?code)?)$/,
  token: /^(payment_?)?token$/,
};

export type Facts = Partial<Record<keyof typeof FIELD_NAMES, unknown>>;

function factFor(name: string, facts: Facts): unknown {
  const matches = Object.entries(FIELD_NAMES).filter(([, pattern]) => pattern.test(name.toLowerCase()));
  return matches.map(([fact]) => facts[fact as keyof Facts]).find((value) => value !== undefined);
}

function valueFor(
  name: string,
  field: JsonObject,
  isRequired: boolean,
  fill: (schema: unknown) => JsonObject,
  facts: Facts,
): unknown {
  if (field.properties || asObject(field.items).properties) {
    const inner = fill(field.properties ? field : field.items);
    if (Object.keys(inner).length === 0 && !isRequired) return undefined;
    return field.properties ? inner : [inner];
  }
  const fact = factFor(name, facts);
  if (fact !== undefined) return field.type === 'string' ? String(fact) : fact;
  if (!isRequired) return undefined;
  return field.default ?? asArray(field.enum)[0] ?? (field.type === 'string' ? (facts.query ?? '') : undefined);
}

/** Arguments for a tool outside the protocol: each field whose name matches a fact, and a guess at the required ones. */
export function fillArguments(schema: unknown, facts: Facts, root: unknown = schema, depth = 0): JsonObject {
  if (depth > MAX_DEPTH) return {};
  const { properties, required } = asObject(schema);
  const fill = (inner: unknown): JsonObject => fillArguments(inner, facts, root, depth + 1);
  const entries = Object.keys(asObject(properties)).flatMap((name) => {
    const isRequired = asArray(required).includes(name);
    // Lists that change or remove what is there already would be filled with the wrong ids.
    if (name === 'meta' || (!isRequired && /update|remove|replace|filter/i.test(name))) return [];
    // Following a reference more than once could cost far more than the schema's size.
    const field = (depth === 0 ? declaredField(schema, name, root) : undefined) ?? asObject(asObject(properties)[name]);
    const value = valueFor(name, field, isRequired, fill, facts);
    return value === undefined ? [] : [[name, value]];
  });
  return Object.fromEntries(entries);
}
