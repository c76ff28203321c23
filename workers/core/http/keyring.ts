import type { Environment } from '../environment.ts';
import { toJson } from '../json-text.ts';
import { invalidField } from '../request-error.ts';
import { type Address, parseUrl } from './address.ts';
import type { Credential, Signable, Signer } from './credentials.ts';
import type { AuthOverride, HttpClient, OutboundRequest } from './outbound.ts';
import { isSecretName, Secrets } from './secrets.ts';

const USER_AGENT = 'Cartwright (UCP inspector)';
const MAX_HEADERS = 64;
const MAX_HEADER_BYTES = 32 * 1024;

/** The sender frames and decodes the message, so these are not the caller's to set. */
const FRAMING =
  /^(?:content-length|transfer-encoding|connection|keep-alive|upgrade|te|trailer|expect|accept-encoding)$/;

/** The requests that are meant for the store itself, and so carry what is stored for it. */
export const STORE_TRANSPORTS = new Set(['manifest', 'mcp', 'rest', 'page']);

/** The inside of an open HTTP client. */
export interface HttpState {
  env: Environment;
  address: Address;
  httpClient: HttpClient;
  keyring: Keyring;
}

/** The credentials for one visit, given or stored, and the origins that may be shown them. */
export class Keyring {
  readonly secrets: Secrets;
  stored: readonly Credential[] = [];
  readonly #headers: Record<string, string>;
  readonly #origins: Set<string>;
  readonly #ownSigner: Signer | undefined;

  constructor(address: Address, headers: Record<string, string> = {}, ownSigner?: Signer) {
    this.#ownSigner = ownSigner;
    const given = Object.entries(headers).map(([name, value]): [string, string] => [name.toLowerCase(), value.trim()]);
    if (given.length > MAX_HEADERS || toJson(given).length > MAX_HEADER_BYTES) {
      throw invalidField('headers', `Give at most ${MAX_HEADERS} headers, of ${MAX_HEADER_BYTES / 1024} KiB in all.`);
    }
    if (address.authorization) given.unshift(['authorization', address.authorization]);
    this.#headers = Object.fromEntries(given.filter(([name]) => !FRAMING.test(name)));
    this.#origins = new Set([address.origin]);
    this.secrets = new Secrets(address.host);
    this.secrets.addQuery(address.url);
    for (const [name, value] of given) this.secrets.addHeader(name, value);
  }

  /** The caller's own Authorization header goes out in place of a stored one. */
  get hasOwnAuthorization(): boolean {
    return 'authorization' in this.#headers;
  }

  get isEmpty(): boolean {
    return this.stored.length === 0 && Object.keys(this.#headers).length === 0;
  }

  keep(credentials: readonly Credential[]): void {
    this.stored = credentials;
    for (const { headers = {} } of credentials) {
      for (const [name, value] of Object.entries(headers)) this.secrets.addHeader(name, value);
    }
  }

  /** Says whose credentials these are, and so outlasts the refreshing of a token. */
  identity(): string {
    return toJson([this.#headers, this.stored.map(({ id }) => id)]);
  }

  /** Changes whenever a request would go out differently. */
  fingerprint(): string {
    return toJson(this.stored.map(({ id, headers }) => [id, headers]));
  }

  storedFor(url: URL): Credential[] {
    return this.stored.filter(
      ({ origins, accepts }) =>
        (origins?.some((origin) => isSameOrUpgraded(origin, url)) ?? this.#trusts(url)) && accepts?.(url) !== false,
    );
  }

  trust(url: string): void {
    const origin = parseUrl(url)?.origin;
    if (origin) this.#origins.add(origin);
  }

  /** Learns the secrets that a request brings of its own. Gives its body for the record, if that has to differ. */
  learn({ transport, url, headers = {}, body }: OutboundRequest): string | undefined {
    for (const [name, value] of Object.entries(headers)) if (isSecretName(name)) this.secrets.addHeader(name, value);
    this.secrets.hidePayment(url);
    if (body === undefined) return undefined;
    if (transport === 'oauth') this.secrets.addOAuthFields(body);
    return this.secrets.hidePayment(body);
  }

  /** Ours, under the stored ones, under the caller's. A signature comes last, since it covers the others. */
  async headersFor(request: OutboundRequest, url: URL): Promise<Record<string, string>> {
    const all = Object.entries({ 'user-agent': USER_AGENT, ...request.headers });
    const isFirstOrigin = isSameOrUpgraded(new URL(request.url).origin, url);
    const own = Object.fromEntries(all.filter(([name]) => isFirstOrigin || !isSecretName(name)));
    const { omit, token, sign } = request.auth ?? {};
    if (omit === 'credentials') return own;
    const given = this.#trusts(url) ? this.#headers : {};
    // An OAuth client's authentication must not be replaced by the caller's.
    if (request.transport === 'oauth') return { ...given, ...own };
    const stored = STORE_TRANSPORTS.has(request.transport) ? this.storedFor(url) : [];
    const kept = stored.flatMap(({ headers = {} }) => Object.entries(headers)).filter(([name]) => !FRAMING.test(name));
    const headers = { ...own, ...Object.fromEntries(kept), ...given };
    if (omit === 'token') delete headers.authorization;
    if (token) headers.authorization = `Bearer ${token}`;
    if (omit === 'signature' || !headers['ucp-agent'] || headers.signature) return headers;
    const signable: Signable = { method: request.method, url, headers, body: request.body };
    const signsUnasked = sign !== undefined && sign !== 'if-refused' && this.#trusts(url);
    const signer = stored.find((each) => each.sign)?.sign ?? (signsUnasked ? this.#ownSigner : undefined);
    return { ...headers, ...(await signer?.(asSigned(signable, sign))) };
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

function asSigned(request: Signable, sign: AuthOverride['sign']): Signable {
  if (sign === 'other-request') return { ...request, method: 'DELETE' };
  return sign === 'other-body' ? { ...request, body: `${request.body} ` } : request;
}

/** The same origin, or its move from HTTP to HTTPS, which shows a credential to nobody new. */
function isSameOrUpgraded(origin: string, url: URL): boolean {
  return url.origin === origin || (url.protocol === 'https:' && origin === `http://${url.host}`);
}
