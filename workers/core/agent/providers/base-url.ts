import type { Provider } from '../../../contract/runs.ts';
import type { Mode } from '../../environment.ts';
import { parseAddress } from '../../http/address.ts';
import { guardUrl } from '../../http/guard.ts';
import { invalidField } from '../../request-error.ts';
import { PROVIDERS } from './addresses.ts';

/** A model's address in one spelling, or a refusal that says what is wrong with it. */
export function readBaseUrl(mode: Mode, provider: Provider, given: string | null | undefined, field: string): string {
  const { title, baseUrl, exampleUrl } = PROVIDERS[provider];
  const text = given ?? baseUrl;
  if (!text) throw invalidField(field, `${title} needs an address, such as ${exampleUrl}`);
  const address = parseAddress(text, field);
  const url = new URL(address.url);
  if (address.authorization || url.search) {
    throw invalidField(
      field,
      'Give the address without a password or a query. The key goes in api_key, or for the command in its variable.',
    );
  }
  const refused = guardUrl(url, { mode, local: mode === 'local' });
  if (refused) throw invalidField(field, 'A hosted Cartwright reaches models at public HTTPS addresses only.');
  return url.origin + url.pathname.replace(/(?:\/chat\/completions)?\/?$/, '');
}
