import type { Failure } from '../../contract/common.ts';
import { type Particulars, storeSaid } from '../failures/define.ts';
import { mcpFailure } from '../failures/mcp.ts';
import { platformFailure } from '../failures/platform.ts';
import { profileFailure } from '../failures/profile.ts';
import { restFailure } from '../failures/rest.ts';
import type { Answer } from '../http/outbound.ts';
import { asObject } from '../json.ts';
import { clip, decodeEntities } from '../text.ts';
import { describeMessages, readErrorBody } from '../ucp/messages.ts';
import { BUYER_IP_HEADER } from '../ucp/shopify.ts';
import type { StoreConnection, Transport } from './connection.ts';

/** What a store said in turning a request away, whichever transport carried it. */
export interface StoreError {
  status: number;
  /** Absent over REST, and for an `isError` result that names no code. */
  rpcCode?: number;
  /** The protocol's codes, in lower case. */
  codes: string[];
  /** Its words, masked and short. */
  words: string;
  /** The seconds or date to wait for, if it gave one. */
  retryAfter?: string;
}

const MAX_WORDS = 600;
const EXCEPTION = /\b\w{0,40}(?:Error|Exception): [^<\n]+/;
const PAGE_START = 20_000;

/** A framework's development page names the exception. Nothing else on a page is worth quoting. */
function exceptionOn(page: string): string {
  return decodeEntities(EXCEPTION.exec(page.slice(0, PAGE_START))?.[0] ?? '');
}

export function readStoreError(connection: StoreConnection, answer: Answer, body: unknown, title = ''): StoreError {
  const isPage = typeof body === 'string' && /^\s*</.test(body);
  const messages = isPage ? [] : readErrorBody(body);
  const described = isPage && answer.status === 500 ? exceptionOn(body) : describeMessages(messages);
  // Many servers repeat the error's message in its data.
  const words = described.startsWith(title) ? described : [title, described].filter(Boolean).join(': ');
  const retryAfter = answer.headers['retry-after'] ?? asObject(body).retry_after;
  return {
    status: answer.status,
    codes: messages.flatMap(({ code }) => code ?? []),
    words: clip(connection.httpClient.mask(words).replace(/\s+/g, ' ').trim(), MAX_WORDS),
    ...((typeof retryAfter === 'string' || typeof retryAfter === 'number') && { retryAfter: String(retryAfter) }),
  };
}

/** The details of a failure: the store's own words, and the status when that is an error. */
export function detailsOf({ status, rpcCode, words, retryAfter }: StoreError): Omit<Particulars, 'case'> {
  const isError = status >= 300;
  const sentences = [
    isError && `HTTP ${status}.`,
    storeSaid(words),
    retryAfter && `It asks for a wait (Retry-After: ${clip(retryAfter, 40)}).`,
  ];
  return {
    detail: sentences.filter(Boolean).join(' '),
    store_message: words,
    rpc_code: rpcCode,
    ...(isError && { status }),
  };
}

/** The store could not agree terms with the profile that we named. */
export function negotiationFailure(storeError: StoreError): Failure | undefined {
  const details = detailsOf(storeError);
  const says = (code: string): boolean => storeError.codes.includes(code);
  if (says('version_unsupported')) return profileFailure('version_unsupported', { ...details, case: 'refused' });
  if (says('invalid_profile_url')) return platformFailure('profile_unreachable', { ...details, case: 'not_named' });
  if (says('profile_malformed')) return platformFailure('profile_unreachable', { ...details, case: 'malformed' });
  const isAboutProfile =
    (storeError.rpcCode === -32001 || storeError.status === 424) && /discovery|profile/i.test(storeError.words);
  return says('profile_unreachable') || isAboutProfile ? platformFailure('profile_unreachable', details) : undefined;
}

const AUTH_CODES =
  /^(unauthori[sz]ed|unauthenticated|forbidden|identity_required|insufficient_scope|invalid_token|signature_missing|signature_invalid|key_not_found)$/;
const AUTH_WORDS =
  /unauthori[sz]ed|unauthenticated|not (authori[sz]ed|authenticated)|forbidden|access denied|auth(entication|orization)? ?(failed|required|error)|(invalid|missing|expired) (api key|(access|bearer) token|credentials)/i;
/** A card is "authorized" too, and signing in would not help it. */
const PAYMENT_AUTHORIZATION = /\b(payment|card|charge|transaction) (was |is )?(not |un)?authori[sz]\w+/gi;
const LACKS = /\b(missing|required|requires|absent)\b/i;

export function wantsHeader({ words }: StoreError): boolean {
  return /\bheaders?\b/i.test(words) && LACKS.test(words) && !/\b(authorization|bearer)\b/i.test(words);
}

export function soundsUnauthorized({ codes, words }: StoreError): boolean {
  return codes.some((code) => AUTH_CODES.test(code)) || AUTH_WORDS.test(words.replace(PAYMENT_AUTHORIZATION, ''));
}

const UNTRUSTED =
  /(profile|platform|agent|caller).{0,80}(not.trusted|untrusted|not (approved|allow-?listed))|untrusted (profile|platform|agent|caller)/i;
const MANDATE =
  /\bmandate_required\b|\bmandate (is )?(required|missing)|(missing|requires an?) (AP2 |checkout )*mandate/i;
/** January's `Request-Signature` is no RFC 9421 signature, and `--sign` would not supply it. */
const UNSIGNED = /(?<!request-)\bsignature|must be signed|\b(un|not )signed\b/i;
const AGENT_TOKEN = /\bJWT is required\b.*\bshopify\.dev\b/i;
/** Shopify says which header it wants, but not what that header is called. */
const BUYER_IP = /\bbuyer[ -]IP\b/i;

/** The store turns the caller away, whatever the status that it does so with. */
export function isDenied({ status, codes, words }: StoreError): boolean {
  return status === 401 || status === 403 || codes.includes('profile_not_trusted') || MANDATE.test(words);
}

/** What the store wants, when it is not a sign-in. */
function demandOf(
  storeError: StoreError,
): 'mandate' | 'untrusted' | 'unsigned' | 'agent_token' | 'missing_header' | undefined {
  const { words } = storeError;
  if (MANDATE.test(words)) return 'mandate';
  if (UNTRUSTED.test(words)) return 'untrusted';
  if (UNSIGNED.test(words) && !/\b(token|jwt|bearer)\b/i.test(words)) return 'unsigned';
  if (AGENT_TOKEN.test(words)) return 'agent_token';
  return wantsHeader(storeError) ? 'missing_header' : undefined;
}

/** Such a demand stays in the failure as its `case`, so that nobody is offered a sign-in that would not help. */
export function unauthorizedFailure(transport: Transport, storeError: StoreError): Failure {
  const demand = demandOf(storeError);
  const forbidden = storeError.status === 403 ? 'forbidden' : undefined;
  const lacksBuyerIp = demand === 'missing_header' && BUYER_IP.test(storeError.words);
  const details = { ...detailsOf(storeError), case: lacksBuyerIp ? 'buyer_ip' : (demand ?? forbidden) } as const;
  const failure = transport === 'mcp' ? mcpFailure('unauthorized', details) : restFailure('unauthorized', details);
  return demand ? { ...failure, case: demand, ...(lacksBuyerIp && { header: BUYER_IP_HEADER }) } : failure;
}

/** The statuses under which stores send what should be a result with `messages`. */
export const STATUSES_OF_OUTCOMES = [400, 404, 409, 422];

export const GATEWAY_CASES: Readonly<Record<number, 'bad_gateway' | 'unavailable' | 'gateway_timeout'>> = {
  502: 'bad_gateway',
  503: 'unavailable',
  504: 'gateway_timeout',
};

export const CLIENT_CASES: Readonly<Record<number, 'conflict' | 'rate_limited'>> = {
  409: 'conflict',
  429: 'rate_limited',
};
