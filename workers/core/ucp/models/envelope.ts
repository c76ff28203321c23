import { z } from 'zod';
import { asObject, type JsonObject } from '../../json.ts';
import {
  addIssue,
  also,
  anyObject,
  dated,
  depending,
  dictionary,
  distinct,
  type Era,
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

/** Where a `ucp` member stands. A profile demands more of its entries than a reply, and an error demands least. */
export type Place = 'profile' | 'reply' | 'payable reply' | 'error';

/** The `ucp` member of a profile or a reply. */
export function envelope(era: Era, place: Place): z.ZodType {
  if (!era.january23) return firstEnvelope(era, place === 'profile');
  const registry = (entry: z.ZodType): z.ZodType => dictionary(reverseDomain(era), list(entry));
  const services = registry(service(era, place));
  const payment_handlers = registry(handler(era));
  return object(
    {
      version: dated,
      ...when(place === 'profile', { services, payment_handlers }),
      ...when(place === 'payable reply', { payment_handlers }),
      ...when(place === 'error', { status: z.literal('error') }),
    },
    {
      services,
      payment_handlers,
      capabilities: registry(capability(era, place)),
      ...when(era.april, { status: z.enum(['success', 'error']) }),
      ...when(era.april && place === 'profile', { supported_versions: dictionary(dated, uri) }),
      ...when(era.august, { map_order: dictionary(text, texts) }),
    },
  );
}

function entity(required: Shape, optional: Shape): z.ZodType {
  return object({ version: dated, ...required }, { spec: uri, schema: uri, id: text, config: anyObject, ...optional });
}

function capability(era: Era, place: Place): z.ZodType {
  const [one, several] = [reverseDomain(era), list(reverseDomain(era), 1)];
  const parents = z
    .unknown()
    .superRefine((value, context) => void also(context, era.april && Array.isArray(value) ? several : one, value));
  return entity(when(era.august && place === 'profile', { schema: uri }), { extends: parents });
}

function service(era: Era, place: Place): z.ZodType {
  const base = entity({ transport: z.enum(['rest', 'mcp', 'a2a', 'embedded']) }, { endpoint: uri });
  if (place === 'reply' || place === 'error') return base;
  const config = object({}, { delegate: texts, ...when(era.april, { color_scheme: list(z.enum(['light', 'dark'])) }) });
  const [embedded, addressed] = [object({}, { config }), object({ endpoint: uri })];
  return depending(base, ({ transport }) =>
    transport === 'embedded' ? embedded : place === 'profile' && transport !== undefined && addressed,
  );
}

function handler(era: Era): z.ZodType {
  const constraints = era.august ? constraintExpression() : filled(anyObject);
  return entity(
    { id: text },
    when(era.april, { available_instruments: list(object({ type: text }, { constraints }), 1) }),
  );
}

function filled(model: z.ZodType): z.ZodType {
  return ruled(model, (value, context) => {
    if (Object.keys(value).length === 0) addIssue(context, 'must not be empty');
  });
}

/** The small subset of JSON Schema in which a handler says which instruments it takes. */
function constraintExpression(): z.ZodType {
  const onValue = object({}, { enum: distinct(list(z.unknown(), 1)), const: z.unknown() }).strict();
  const isOnValue = (value: JsonObject): boolean => 'enum' in value || 'const' in value;
  const nested = z.lazy(() => expression);
  const member = z
    .unknown()
    .superRefine((value, context) => void also(context, isOnValue(asObject(value)) ? onValue : nested, value));
  const expression: z.ZodType = object(
    {},
    { required: distinct(list(text, 1)), properties: filled(dictionary(text, member)), anyOf: list(filled(nested), 1) },
  ).strict();
  return expression;
}

function firstEnvelope(era: Era, isProfile: boolean): z.ZodType {
  const name = reverseDomain(era);
  const links = { spec: uri, schema: uri };
  const entry = object(
    { name, version: dated, ...when(isProfile, links) },
    { ...links, extends: name, config: anyObject },
  );
  const binding = object({ schema: uri, endpoint: uri });
  const transports = { rest: binding, mcp: binding, a2a: object({ endpoint: uri }), embedded: object({ schema: uri }) };
  const services = dictionary(text, object({ version: dated, spec: uri }, transports));
  return object({ version: dated, capabilities: list(entry), ...when(isProfile, { services }) });
}

/** A payment handler of 2026-01-11, which lists them outside the envelope. */
export const firstHandler = object({
  id: text,
  name: text,
  version: dated,
  spec: uri,
  config_schema: uri,
  instrument_schemas: list(uri),
  config: anyObject,
});
