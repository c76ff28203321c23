import { customType } from 'drizzle-orm/sqlite-core';
import { fromJson, toJson } from '../core/json-text.ts';

/** A text column of JSON. Drizzle's own would round a store's long numbers as it reads them. */
export const jsonText = customType<{ data: unknown; driverData: string }>({
  dataType: () => 'text',
  toDriver: (value) => toJson(value),
  fromDriver: (text) => fromJson(text),
});
