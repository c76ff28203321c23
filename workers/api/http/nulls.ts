import { z } from 'zod';
import { isObject } from '../../core/json.ts';
import { ExactNumber } from '../../core/numbers.ts';

/**
 * A copy of a request's body without the nulls that stand for "not given", as many languages write an unset field.
 * A null stays where the schema gives it a meaning, where the field is required, and in data that is only passed on.
 */
export function withoutUnsetFields(value: unknown, schema: z.core.$ZodType): unknown {
  if (schema instanceof z.ZodOptional || schema instanceof z.ZodNullable || schema instanceof z.ZodDefault) {
    return withoutUnsetFields(value, schema.unwrap());
  }
  // Only data that is passed on keeps every digit. The API's own fields are doubles.
  if (value instanceof ExactNumber && !(schema instanceof z.ZodUnknown)) return Number(value);
  if (schema instanceof z.ZodUnion) return schema.options.reduce(withoutUnsetFields, value);
  if (schema instanceof z.ZodArray && Array.isArray(value)) {
    return value.map((element) => withoutUnsetFields(element, schema.element));
  }
  if (!(schema instanceof z.ZodObject) || !isObject(value)) return value;
  const members = Object.entries(value).flatMap(([name, member]) => {
    const field = Object.hasOwn(schema.shape, name) ? schema.shape[name] : undefined;
    if (!field) return [[name, member]];
    const isUnset = member === null && z.safeParse(field, undefined).success && !z.safeParse(field, null).success;
    return isUnset ? [] : [[name, withoutUnsetFields(member, field)]];
  });
  return Object.fromEntries(members);
}
