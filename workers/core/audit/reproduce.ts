import type { AuditInput } from '../../contract/audits.ts';
import type { Address } from '../http/address.ts';
import { shellQuote } from '../http/curl.ts';
import type { Recording } from '../scenarios/recording.ts';

/** What shaped an audit, without its secrets. */
export function settingsOf(
  input: AuditInput & { as_endpoint?: string },
  { origin, url }: Address,
  seed: number,
): NonNullable<Recording['settings']> {
  const { query, item_id, ucp_version, max_requests, allow_purchase, sandbox, deep } = input;
  const isPlain = !/[/:]/.test(input.domain) || url === `${origin}/`;
  const address = isPlain && !/[@?#]/.test(input.domain) ? input.domain.trim() : url.replace(/[?#].*/, '');
  const valued = Object.entries({
    transport: input.as_endpoint,
    query,
    'item-id': item_id,
    'ucp-version': ucp_version,
    'max-requests': max_requests,
    'discount-code': input.discount_codes,
    'allow-tool': input.allow_tools,
    seed: deep ? seed : undefined,
  }).flatMap(([name, value]) => [value ?? []].flat().map((each) => `--${name}=${each}`));
  const payments = [
    input.payment && '--payment=@payment.json',
    input.oauth_client && '--oauth-client=@client.json',
    input.declined_payment && '--declined-payment=@declined.json',
  ];
  const paying = [sandbox ? '--sandbox' : allow_purchase && '--allow-purchase', ...payments].filter(
    (flag) => typeof flag === 'string',
  );
  const target = input.as_endpoint ? `--endpoint=${address}` : address;
  return {
    arguments: [target, ...valued, ...(deep ? ['--deep'] : []), ...(sandbox ? paying : [])],
    to_order: sandbox ? [] : paying,
  };
}

/** The command that checks one rule again. It allows a real order only if the finding needs one. */
export function reproduceCommand(
  { settings, domain }: Pick<Recording, 'settings' | 'domain'>,
  rule: string,
  needsOrder: boolean,
): string {
  const words = [
    ...(settings?.arguments ?? [domain]),
    ...(needsOrder ? (settings?.to_order ?? []) : []),
    '--only',
    rule,
  ];
  return ['cartwright audit', ...words.map((word) => (/^[\w@%+=:,./-]+$/.test(word) ? word : shellQuote(word)))].join(
    ' ',
  );
}
