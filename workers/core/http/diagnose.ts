import type { Failure } from '../../contract/common.ts';
import { networkFailure } from '../failures/network.ts';
import { asObject } from '../json.ts';
import { clip } from '../text.ts';
import type { NoAnswer } from './outbound.ts';

export interface Diagnosis extends NoAnswer {
  /** Speaking the wrong one of HTTP and HTTPS would look like this. */
  wrongScheme?: boolean;
}

interface Symptom {
  /** Matched against the codes and messages of an error and its causes, as Node and workerd word them. */
  pattern: RegExp;
  raise(detail: string): Failure;
  neverSent?: boolean;
  wrongScheme?: boolean;
}

const SYMPTOMS: readonly Symptom[] = [
  { pattern: /^ERR_PRIVATE_ADDRESS/, neverSent: true, raise: (detail) => networkFailure('not_public', { detail }) },
  {
    pattern: /\b(?:ENOTFOUND|EAI_[A-Z]+)\b|DNS lookup failed/,
    neverSent: true,
    raise: (detail) => networkFailure('dns_failed', { detail }),
  },
  {
    pattern: /\b(?:ECONNREFUSED|EADDRNOTAVAIL)\b|Connection refused/,
    neverSent: true,
    wrongScheme: true,
    raise: (detail) => networkFailure('connection_failed', { detail }),
  },
  {
    pattern:
      /WRONG_VERSION_NUMBER|PACKET_LENGTH_TOO_LONG|wrong version number|packet length too long|InvalidContentType/,
    neverSent: true,
    wrongScheme: true,
    raise: (detail) => networkFailure('tls_failed', { case: 'not_tls', detail }),
  },
  {
    pattern: /\bCERT_|_CERT\b|_CERT_|UNABLE_TO_VERIFY|invalid peer certificate/,
    neverSent: true,
    raise: (detail) => networkFailure('tls_failed', { case: 'certificate', detail }),
  },
  {
    pattern: /ERR_SSL_|ERR_TLS_|\bEPROTO\b|TLS handshake failed|secure TLS connection/,
    raise: (detail) => networkFailure('tls_failed', { detail }),
  },
  {
    pattern: /\bZ_[A-Z_]+\b|\bERR__ERROR_|decompression failed|compressed stream/i,
    raise: (detail) => networkFailure('connection_failed', { case: 'bad_encoding', detail }),
  },
  {
    pattern: /\bHPE_[A-Z_]+\b|invalid HTTP response/,
    wrongScheme: true,
    raise: (detail) => networkFailure('connection_failed', { case: 'not_http', detail }),
  },
];

/** Names what a `Send` threw. A sender that knows its request never left marks the error with `neverSent`. */
export function diagnoseError(error: unknown, url: URL): Diagnosis {
  const causes = [asObject(error), asObject(asObject(error).cause)];
  const text = causes
    .map(({ code, message }) => `${code ?? ''} ${message ?? ''}`.replaceAll(url.hostname, ''))
    .join(' ');
  const code = causes.map((cause) => cause.code).find((value) => typeof value === 'string');
  const detail = `The host is ${clip(url.host)}${code ? ` (${code})` : ''}.`;
  const marked = causes[0]?.neverSent;
  const symptom = SYMPTOMS.find(({ pattern }) => pattern.test(text));
  const neverSent = typeof marked === 'boolean' ? marked : symptom?.neverSent === true;
  if (symptom) return { ok: false, failure: symptom.raise(detail), neverSent, wrongScheme: symptom.wrongScheme };
  const failure = networkFailure('connection_failed', neverSent ? { detail } : { case: 'dropped', detail });
  return { ok: false, failure, neverSent, wrongScheme: true };
}

interface Page {
  status: number;
  headers: Record<string, string>;
  text: string;
}

/** Recognises a reply that did not come from the store. */
export function diagnosePage(page: Page, url: URL): Diagnosis | undefined {
  // A deployed Worker may not fetch a bare IP address, and is told so with a 403.
  if (page.status === 403 && /^error code: 1003\b/.test(page.text)) {
    return { ok: false, failure: networkFailure('not_public', { case: 'bare_ip' }), neverSent: true };
  }
  const madeUp = page.status >= 520 ? cloudflareFailure(page, `The host is ${clip(url.host)}.`) : undefined;
  if (madeUp) return madeUp;
  const vendor = botWallVendor(page);
  if (!vendor) return undefined;
  const failure = networkFailure('bot_wall', { status: page.status, detail: `It looks like ${vendor}.` });
  return { ok: false, failure, neverSent: false };
}

/** Where a local runtime throws, Cloudflare's network answers with a status of its own. */
function cloudflareFailure({ status, headers, text }: Page, detail: string): Diagnosis | undefined {
  const opening = text.slice(0, 8192);
  if (headers.server !== 'cloudflare' && !/^error code: \d+/.test(opening)) return undefined;
  const failed = (failure: Failure, neverSent: boolean): Diagnosis => ({ ok: false, failure, neverSent });
  switch (status) {
    case 520:
      return failed(networkFailure('connection_failed', { case: 'dropped', detail }), false);
    case 521:
    case 523:
      return failed(networkFailure('connection_failed', { detail }), true);
    // Also given when a request was written and never acknowledged.
    case 522:
      return failed(networkFailure('connection_failed', { detail }), false);
    case 524:
      return failed(networkFailure('timeout', { detail }), false);
    case 525:
      return failed(networkFailure('tls_failed', { detail }), true);
    case 526:
      return failed(networkFailure('tls_failed', { case: 'certificate', detail }), true);
    case 530:
      return /\b10(?:01|16)\b/.test(opening)
        ? failed(networkFailure('dns_failed', { detail }), true)
        : failed(networkFailure('connection_failed', { detail }), false);
    default:
      return undefined;
  }
}

const WALL_HEADERS = [
  ['cf-mitigated', 'a Cloudflare challenge'],
  ['x-amzn-waf-action', 'AWS WAF'],
  ['x-vercel-mitigated', "Vercel's firewall"],
  ['sg-captcha', "SiteGround's captcha"],
] as const;

const WALL_PAGES = [
  [/<title>\s*(?:Just a moment|Attention Required)|_cf_chl_opt|cf-browser-verification/i, 'a Cloudflare challenge'],
  [/captcha-delivery\.com/, 'DataDome'],
  [/px-captcha/, 'HUMAN (PerimeterX)'],
  [/Incapsula incident ID|Pardon Our Interruption/, 'Imperva'],
  [/Sucuri WebSite Firewall/i, 'Sucuri'],
  [/errors(?:\.|&#46;)edgesuite(?:\.|&#46;)net/, 'Akamai'],
  [/Generated by Wordfence/, 'Wordfence'],
  [/verify(?:ing)? (?:that )?you are (?:a )?human|checking your browser|are you a robot/i, 'a captcha page'],
] as const;

function botWallVendor({ status, headers, text }: Page): string | undefined {
  const byHeader = WALL_HEADERS.find(([name]) => headers[name]);
  if (byHeader) return byHeader[1];
  // What Cloudflare's firewall says to a client that does not ask for a web page.
  if (status === 403 && /^error code: 10(?:0[5-9]|1[02]|20)\b/.test(text)) return "Cloudflare's firewall";
  if (!/^\s*</.test(text)) return undefined;
  // An ordinary page may load a filter's script or hold a captcha form, so only its title counts.
  const blocked = [401, 403, 405, 406, 429, 503].includes(status);
  const opening = text.slice(0, 32_768);
  const evidence = blocked ? opening : (/<title>[^<]{0,200}/i.exec(opening)?.[0] ?? '');
  return WALL_PAGES.find(([pattern]) => pattern.test(evidence))?.[1];
}
