import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { holdSchema } from '../../workers/contract/holds.ts';
import type { EventOf } from '../../workers/contract/timeline.ts';
import { hideCardData } from '../../workers/core/http/card-data.ts';
import { holdAfter } from '../../workers/core/session/holds.ts';
import { findInShared, ShareMask } from '../../workers/core/session/mask.ts';
import { payloadOf } from '../../workers/core/ucp/payload.ts';
import { SHARED } from '../support/oracle.ts';

const CORPUS = join(SHARED, 'corpus');
const read = (path: string) => readFileSync(join(CORPUS, path), 'utf8');

const eventWith = (result: string) => ({ type: 'call', result, exchanges: [] }) as unknown as EventOf<'call'>;

function share(text: string): string {
  const event = eventWith(text);
  return String(new ShareMask(findInShared(event)).apply(event).result);
}

it.each([
  ['sample-node-rest-complete-checkout', 'complete_checkout', 'checkout', 'closed', 'USD', 3500],
  ['shopify-mcp-create-checkout-escalation', 'create_checkout', 'checkout', 'live', 'USD', 11261],
  ['shopify-mcp-create-checkout-incomplete', 'create_checkout', 'checkout', 'live', 'USD', 69995],
  ['shopify-storefront-update-cart-text-only', 'update_cart', 'cart', 'live', 'VND', '130.0'],
  ['woocommerce-rest-checkout-decimal-money', 'create_checkout', 'checkout', 'live', 'USD', '69.78'],
])('%s is held as the merchant sent it', (file, tool, kind, status, currency, total) => {
  const body = JSON.parse(read(`responses/${file}.json`));
  const reply = { ok: true, payload: body.jsonrpc ? payloadOf(body.result) : body };
  const hold = holdSchema.parse(holdAfter({ merchant: 'shop.example.com', tool, arguments: {}, reply }, [], 0));
  expect(hold).toMatchObject({ kind, status, currency, line_items: [expect.anything()] });
  expect(hold.totals.find(({ type }) => type === 'total')?.amount).toBe(total);
  expect(hold.continue_url === null).toBe(status === 'closed');
});

it.each(readdirSync(join(CORPUS, 'responses')))('a share of %s is JSON with no buyer or cart secret', (file) => {
  const masked = share(read(`responses/${file}`));
  expect(() => JSON.parse(masked)).not.toThrow();
  expect(masked).not.toMatch(/fake\w+Token|key=0000|(buyer|jane)@example|4155550100|Test Street|Main St|Jane|Anytown/);
});

it.each(readdirSync(join(CORPUS, 'tool-lists')))('a share finds nothing private in %s', (file) => {
  expect(findInShared(eventWith(read(`tool-lists/${file}`)))).toEqual([]);
});

it.each(['responses', 'tool-lists', 'profiles'])("no card data is found in the stores' %s", (folder) => {
  const texts = readdirSync(join(CORPUS, folder)).map((file) => read(`${folder}/${file}`));
  for (const text of texts) expect(hideCardData(text, 'reply')).toBe(text);
});
