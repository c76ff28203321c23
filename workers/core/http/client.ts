import type { Exchange, Failure } from '../../contract/common.ts';
import type { Note } from '../../contract/discover.ts';
import type { Environment } from '../environment.ts';
import { networkFailure, wireNote } from '../failures/network.ts';
import { toJson } from '../json-text.ts';
import { limits } from '../limits.ts';
import { RequestError } from '../request-error.ts';
import { clip } from '../text.ts';
import { type Address, parseUrl } from './address.ts';
import { withCredentials } from './credentialed.ts';
import { type Deadline, startDeadline } from './deadline.ts';
import type { Diagnosis } from './diagnose.ts';
import { locate, vetUrl } from './guard.ts';
import { type Hop, type HopOutcome, makeHop, type Received } from './hop.ts';
import { type HttpState, Keyring } from './keyring.ts';
import type { Answer, Delivery, HttpClient, NoAnswer, OutboundRequest } from './outbound.ts';
import { recordExchange } from './record.ts';

export interface HttpClientOptions {
  /** The caller's own headers: sent to the store's origins only, and masked in records. */
  headers?: Record<string, string>;
  timeoutMs?: number;
  signal?: AbortSignal;
}

type Step = { exchange: Exchange; received: Received; failed?: undefined } | { failed: Diagnosis };

export async function openHttpClient(
  env: Environment,
  address: Address,
  options: HttpClientOptions = {},
): Promise<HttpClient> {
  const testStore = await env.testStores.has(address.hostname);
  const local = !testStore && env.mode === 'local' && (await isPrivate(env, address, options));
  const keyring = new Keyring(address, options.headers, env.sign);
  if (env.credentials) keyring.keep(await env.credentials.find(address));
  return new StoreHttpClient({ env, address, keyring }, options, { testStore, local });
}

async function isPrivate(env: Environment, { hostname }: Address, options: HttpClientOptions): Promise<boolean> {
  const deadline = startDeadline(allowedMs(options), options.signal);
  const place = await deadline.race(locate(env, hostname)).catch(() => 'unresolved');
  deadline.clear();
  return place === 'private';
}

class StoreHttpClient implements HttpClient {
  readonly exchanges: Exchange[] = [];
  readonly advice: Note[] = [];
  readonly credentialKey: string;
  readonly hasCredentials: boolean;
  readonly local: boolean;
  readonly testStore: boolean;
  readonly timeoutMs: number;
  readonly send: HttpClient['send'];
  readonly #env: Environment;
  readonly #address: Address;
  readonly #options: HttpClientOptions;
  readonly #keyring: Keyring;
  #hasSentOrder = false;

  constructor(
    parts: Omit<HttpState, 'httpClient'>,
    options: HttpClientOptions,
    kind: Pick<HttpClient, 'local' | 'testStore'>,
  ) {
    this.#env = parts.env;
    this.#address = parts.address;
    this.#keyring = parts.keyring;
    this.#options = options;
    this.credentialKey = parts.keyring.identity();
    this.hasCredentials = !parts.keyring.isEmpty;
    this.local = kind.local;
    this.testStore = kind.testStore;
    this.timeoutMs = allowedMs(options);
    this.send = withCredentials({ ...parts, httpClient: this }, (request) => this.#deliver(request));
  }

  trust(url: string): void {
    this.#keyring.trust(url);
  }

  mask<T>(value: T): T {
    return this.#keyring.secrets.mask(value);
  }

  async #deliver(request: OutboundRequest): Promise<Delivery> {
    const url = parseUrl(request.url);
    if (!url) return unsent(badAddress(request.url));
    const deadline = startDeadline(allowedMs(this.#options, request), this.#options.signal);
    try {
      const delivery = await this.#follow(request, url, deadline);
      return delivery.ok
        ? delivery
        : { ok: false, failure: this.mask(delivery.failure), neverSent: delivery.neverSent };
    } catch (error) {
      // A refusal says "try again", which nobody may be told in place of what became of their order.
      if (!(error instanceof RequestError && this.#hasSentOrder)) throw error;
      const detail = "One of Cartwright's own limits was reached.";
      return { ok: false, failure: networkFailure('cancelled', { detail }), neverSent: false };
    } finally {
      deadline.clear();
    }
  }

  async #follow(request: OutboundRequest, first: URL, deadline: Deadline): Promise<Delivery> {
    const bodyOnRecord = this.#keyring.learn(request);
    const redirects: Answer['redirects'] = [];
    let url = first;
    let step = await this.#step({ request, url, bodyOnRecord }, deadline);
    if (step.failed && this.#mayTryOtherScheme(request, url, step.failed)) {
      const other = parseUrl(url.href.replace(/^https?/, (scheme) => (scheme === 'http' ? 'https' : 'http'))) as URL;
      this.trust(other.href);
      const second = await this.#step({ request, url: other, bodyOnRecord }, deadline);
      if (!second.failed?.wrongScheme || (!second.failed.neverSent && request.method !== 'GET'))
        [url, step] = [other, second];
    }
    while (!step.failed) {
      const { received, exchange } = step;
      const { status, headers, text, bytes } = received;
      const next = isFollowed(request, status) && headers.location ? parseUrl(headers.location, url) : null;
      if (next === undefined) return { ok: false, failure: badAddress(headers.location ?? ''), neverSent: false };
      if (next === null || !this.#keyring.mayCarryBody(request, bodyOnRecord !== undefined, next)) {
        this.#noteEncoding(received);
        return { ok: true, url: url.href, redirects, status, headers, text, bytes, exchange };
      }
      if (redirects.push({ status, from: url.href, to: next.href }) > limits.redirects) {
        const detail = `The limit is ${limits.redirects}, and the last one pointed to ${clip(this.mask(next.href))}.`;
        return { ok: false, failure: networkFailure('too_many_redirects', { detail }), neverSent: false };
      }
      url = next;
      step = await this.#step({ request, url, bodyOnRecord }, deadline);
    }
    return { ...step.failed, neverSent: step.failed.neverSent && redirects.length === 0 };
  }

  /** Guards, sends and records one request. */
  async #step(target: Omit<Hop, 'headers' | 'local'>, deadline: Deadline): Promise<Step> {
    const env = this.#env;
    const { request, url } = target;
    url.username = url.password = url.hash = '';
    const inProcess =
      (this.testStore || this.local) && url.protocol.startsWith('http') && (await env.testStores.has(url.hostname));
    const { failure, local } = inProcess
      ? { failure: deadline.failure(), local: false }
      : await this.#vet(url, deadline);
    if (failure && failure.code !== 'dns_failed') return { failed: unsent(failure) };
    if (!failure && !inProcess) await env.admit?.(url.hostname);

    const hop = { ...target, local, headers: await this.#keyring.headersFor(request, url) };
    if (request.placesOrder && !failure) this.#hasSentOrder = true;
    const startedAt = env.now();
    const outcome: HopOutcome = failure
      ? { failed: unsent(failure) }
      : await makeHop(hop, inProcess ? env.testStores.send : env.send, deadline, env.now);
    const { secrets } = this.#keyring;
    if (request.transport === 'oauth' && outcome.received) secrets.addOAuthFields(outcome.received.text);
    const exchange = recordExchange(hop, outcome.received, { startedAt, endedAt: env.now() }, secrets);
    this.exchanges.push(exchange);
    return outcome.failed ? { failed: outcome.failed } : { exchange, received: outcome.received };
  }

  #vet(url: URL, deadline: Deadline): ReturnType<typeof vetUrl> {
    const vetting = vetUrl(this.#env, url, { mode: this.#env.mode, local: this.local });
    return deadline.race(vetting).catch((error: unknown) => {
      const failure = deadline.failure();
      if (!failure) throw error;
      return { failure, local: false };
    });
  }

  #mayTryOtherScheme(request: OutboundRequest, url: URL, failed: Diagnosis): boolean {
    const guessed = this.local && this.#address.schemeGuessed && url.origin === this.#address.origin;
    return guessed && failed.wrongScheme === true && (failed.neverSent || request.method === 'GET');
  }

  #noteEncoding({ flaw }: Received): void {
    if (!flaw || this.advice.some(({ code }) => code === 'not_utf8')) return;
    const detail = flaw === 'UTF-16' ? 'It is UTF-16.' : 'Each bad sequence is shown as U+FFFD.';
    this.advice.push(wireNote('not_utf8', { detail }));
  }
}

function allowedMs({ timeoutMs }: HttpClientOptions, request?: OutboundRequest): number {
  const limit = request?.transport === 'model' ? limits.modelTimeoutMs : limits.timeoutMs;
  return Math.min(timeoutMs ?? limit, request?.timeoutMs ?? limit, limit);
}

/** The method never changes. A 303 says that the request was carried out, and for an order so might a 301 or 302. */
function isFollowed(request: OutboundRequest, status: number): boolean {
  if (request.manualRedirect) return false;
  if (status === 307 || status === 308) return true;
  if (status === 303) return request.method === 'GET';
  return (status === 301 || status === 302) && !request.placesOrder;
}

function unsent(failure: Failure): NoAnswer {
  return { ok: false, failure, neverSent: true };
}

function badAddress(text: string): Failure {
  return networkFailure('connection_failed', { case: 'bad_address', detail: `It is ${toJson(clip(text))}.` });
}
