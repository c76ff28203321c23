import { type Address, parseUrl } from './address.ts';
import type { OutboundRequest } from './outbound.ts';
import { isSecretName, Secrets } from './secrets.ts';

const USER_AGENT = 'Cartwright (UCP inspector)';

/** The sender frames and decodes the message, so these are not the caller's to set. */
const FRAMING =
  /^(?:content-length|transfer-encoding|connection|keep-alive|upgrade|te|trailer|expect|accept-encoding)$/;

/** The caller's credentials for one visit, and the origins that may be shown them. */
export class Keyring {
  readonly secrets: Secrets;
  readonly key: string;
  readonly #headers: Record<string, string>;
  readonly #origins: Set<string>;

  constructor(address: Address, headers: Record<string, string> = {}) {
    const given = Object.entries(headers).map(([name, value]): [string, string] => [name.toLowerCase(), value.trim()]);
    if (address.authorization) given.unshift(['authorization', address.authorization]);
    this.#headers = Object.fromEntries(given.filter(([name]) => !FRAMING.test(name)));
    this.#origins = new Set([address.origin]);
    this.key = given.length > 0 ? JSON.stringify(given) : '';
    this.secrets = new Secrets(address.host);
    this.secrets.addQuery(address.url);
    for (const [name, value] of given) this.secrets.addHeader(name, value);
  }

  trust(url: string): void {
    const origin = parseUrl(url)?.origin;
    if (origin) this.#origins.add(origin);
  }

  /** Learns the secrets that a request brings of its own. Gives its body for the record, if that has to differ. */
  learn({ transport, headers = {}, body }: OutboundRequest): string | undefined {
    for (const [name, value] of Object.entries(headers)) if (isSecretName(name)) this.secrets.addHeader(name, value);
    if (body === undefined) return undefined;
    if (transport === 'oauth') this.secrets.addOAuthFields(body);
    return this.secrets.hidePayment(body);
  }

  headersFor(request: OutboundRequest, url: URL): Record<string, string> {
    const own = { 'user-agent': USER_AGENT, ...request.headers };
    const headers = isSameOrUpgraded(new URL(request.url).origin, url)
      ? own
      : Object.fromEntries(Object.entries(own).filter(([name]) => !isSecretName(name)));
    if (!this.#trusts(url)) return headers;
    // An OAuth client's authentication must not be replaced by the caller's.
    return request.transport === 'oauth' ? { ...this.#headers, ...headers } : { ...headers, ...this.#headers };
  }

  /** A body that is itself a credential follows no redirect to a stranger. */
  mayCarryBody(request: OutboundRequest, holdsPayment: boolean, to: URL): boolean {
    if (request.body === undefined || isSameOrUpgraded(new URL(request.url).origin, to)) return true;
    if (request.transport !== 'mcp' && request.transport !== 'rest') return false;
    return !holdsPayment || this.#trusts(to);
  }

  #trusts(url: URL): boolean {
    return [...this.#origins].some((origin) => isSameOrUpgraded(origin, url));
  }
}

/** The same origin, or its move from HTTP to HTTPS, which shows a credential to nobody new. */
function isSameOrUpgraded(origin: string, url: URL): boolean {
  return url.origin === origin || (url.protocol === 'https:' && origin === `http://${url.host}`);
}
