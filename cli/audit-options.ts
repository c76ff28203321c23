import { type AuditInput, oauthClientSchema } from '../workers/contract/audits.ts';
import type { JsonObject } from '../workers/core/json.ts';
import { type Options, usageError, type Values, wholeNumber } from './command.ts';
import { readJsonOption } from './input.ts';

/** What a test and an audit both may be told about a store. */
export const storeOptions = {
  sandbox: { help: 'The store takes test payments: place as many orders as needed' },
  payment: { value: 'JSON', help: 'The payment instrument to order with: a JSON object, or @file' },
  'allow-tool': {
    value: 'NAME',
    multiple: true,
    help: "Allow a tool of the store's own, whose effect is unknown; may be repeated",
  },
  'ucp-version': { value: 'DATE', help: 'Use this UCP version, which the store must offer' },
} as const satisfies Options;

export const auditOptions = {
  query: { value: 'WORDS', help: 'What to search for, before the built-in words' },
  'item-id': { value: 'ID', help: 'The item to buy, for a store with no catalog' },
  ...storeOptions,
  'declined-payment': { value: 'JSON', help: 'A payment that the sandbox should decline: a JSON object, or @file' },
  'oauth-client': {
    value: 'JSON',
    help: "A sandbox's OAuth client_id, client_secret and redirect_uri: a JSON object, or @file",
  },
  'discount-code': { value: 'CODE', multiple: true, help: 'A discount code that should work; may be repeated' },
  'max-requests': { value: 'N', help: 'The most requests to make; 100 by default at a public store' },
  deep: { help: 'Also read the whole catalog, and explore random sequences of calls' },
  seed: { value: 'N', help: 'Repeat the random sequences of --deep that had this seed' },
} as const satisfies Options;

export const configOption = {
  config: { value: 'FILE', help: 'Take options from this file; by default cartwright.yaml, if it is for this store' },
} as const satisfies Options;

export async function auditInputOf(values: Values<typeof auditOptions>): Promise<Omit<AuditInput, 'domain'>> {
  const json = async (name: 'payment' | 'declined-payment' | 'oauth-client'): Promise<JsonObject | undefined> =>
    values[name] === undefined ? undefined : readJsonOption(`--${name}`, values[name]);
  const count = (name: 'max-requests' | 'seed', min: number, max: number): number | undefined =>
    values[name] === undefined ? undefined : wholeNumber(`--${name}`, values[name], min, max);
  const client = oauthClientSchema.optional().safeParse(await json('oauth-client'));
  if (!client.success)
    throw usageError(
      '--oauth-client takes `client_id`, `redirect_uri` as a whole URL, and `client_secret` if there is one.',
    );
  return {
    query: values.query,
    item_id: values['item-id'],
    allow_tools: values['allow-tool'],
    payment: await json('payment'),
    sandbox: values.sandbox,
    declined_payment: await json('declined-payment'),
    oauth_client: client.data,
    discount_codes: values['discount-code'],
    ucp_version: values['ucp-version'],
    max_requests: count('max-requests', 10, 100_000),
    deep: values.deep,
    seed: count('seed', 0, 2 ** 31 - 1),
  };
}
