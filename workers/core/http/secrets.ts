import { isObject, tryParse } from '../json.ts';
import { toJson } from '../json-text.ts';
import { escapeUnicode } from '../text.ts';
import { hideCardData, hideCardsInStream, type KnownCards } from './card-data.ts';
import { MASK } from './rewrite.ts';

export { MASK };

/** Anything shorter turns up in ordinary text by chance, and masking it there would garble the reply. */
const MIN_ECHO_LENGTH = 6;
/** Each secret costs a pass over every reply. */
const MAX_COOKIES = 64;
const MAX_SENTENCE_LENGTH = 2000;
const SECRET_NAME = /auth|cookie|token|secret|passw|credential|bypass|(?:^|api|access|x)[-_]?key$/i;
const PLAIN_HEADER =
  /^(?:accept|content-|user-agent|origin|referer|host|ucp-agent|mcp-|idempotency-key|request-id|x-forwarded-|cache-control)/;
const OAUTH_SECRET = /^(?:(?:access|refresh|id|registration_access)_token|token|client_secret|code|code_verifier)$/;

export function isSecretName(name: string): boolean {
  return SECRET_NAME.test(name) && !/^(?:www|proxy)-authenticate$|^access-control-/.test(name);
}

/** The secrets of one visit, and every spelling in which a store might send them back. */
export class Secrets {
  #spellings: string[] = [];
  readonly #headerNames = new Set<string>();
  readonly #host: string;
  readonly #cards: KnownCards = { numbers: new Set(), onToken: (token) => this.add(token) };

  /** A password that is part of `host`, as in staging:staging@staging.example.com, is not looked for in replies. */
  constructor(host = '') {
    this.#host = host;
  }

  add(secret: string): void {
    if (secret.length < MIN_ECHO_LENGTH || this.#host.includes(secret) || this.#spellings.includes(secret)) return;
    const inJson = escapeJson(secret);
    const inPhp = inJson.replaceAll('/', '\\/').replace(/[^ -~]/g, escapeUnicode);
    const inUrl = new URLSearchParams({ s: secret }).toString().slice(2);
    const spellings = [
      secret,
      inJson,
      escapeJson(inJson),
      inPhp,
      escapeJson(inPhp),
      inUrl,
      inUrl.replaceAll('+', '%20'),
    ];
    // Longest first, so that a secret inside another leaves no remainder.
    this.#spellings = [...new Set([...this.#spellings, ...spellings])].sort((a, b) => b.length - a.length);
  }

  /** Hides a header's value in records, and learns the parts of it that a store could echo. */
  addHeader(name: string, value: string): void {
    this.#headerNames.add(name);
    if (PLAIN_HEADER.test(name)) return;
    if (name === 'cookie') {
      for (const pair of value.split(';', MAX_COOKIES)) this.add(pair.slice(pair.indexOf('=') + 1).trim());
      return;
    }
    const [, scheme, token = value] = /^(Bearer|Basic|Token|DPoP) +(.+)$/i.exec(value) ?? [];
    this.add(token);
    if (scheme?.toLowerCase() === 'basic') this.add(basicPassword(token));
  }

  addQuery(url: string): void {
    if (!url.includes('?')) return;
    for (const [name, value] of new URL(url).searchParams) if (isSecretName(name)) this.add(value);
  }

  /** Learns the tokens, codes and client secrets in an OAuth form or JSON document. */
  addOAuthFields(body: string): void {
    const document = tryParse(body);
    const fields = isObject(document) ? Object.entries(document) : new URLSearchParams(body).entries();
    const seen = new Set<string>();
    for (const [name, value] of fields) {
      if (!OAUTH_SECRET.test(name) || typeof value !== 'string' || seen.has(name)) continue;
      seen.add(name);
      this.add(value);
    }
  }

  /** A request with its card data hidden, which is learned too. Undefined if it has none. */
  hidePayment<T>(request: T): T | undefined {
    const hidden = hideCardData(request, 'request', this.#cards);
    return hidden === request ? undefined : hidden;
  }

  /** Text for a record. Its tokens are hidden but not learned, since the caller may need them from the reply. */
  maskRecord(text: string): string {
    return this.#maskText(hideCardData(text, 'record', { numbers: this.#cards.numbers }));
  }

  maskStream(stream: string): string {
    return this.maskRecord(hideCardsInStream(stream, this.#cards));
  }

  #maskText(text: string): string {
    let masked = text;
    for (const spelling of this.#spellings) if (masked.includes(spelling)) masked = masked.replaceAll(spelling, MASK);
    return masked.length <= MAX_SENTENCE_LENGTH && masked.includes('…') ? this.#maskClipped(masked) : masked;
  }

  /** A message may quote a store's words cut short, in the middle of a secret. */
  #maskClipped(sentence: string): string {
    return this.#spellings.reduce((text, spelling) => {
      const start = text.lastIndexOf(spelling.slice(0, MIN_ECHO_LENGTH));
      const end = start === -1 ? -1 : text.indexOf('…', start);
      return end !== -1 && spelling.startsWith(text.slice(start, end))
        ? text.slice(0, start) + MASK + text.slice(end)
        : text;
    }, sentence);
  }

  maskHeaders(headers: Record<string, string>, side: 'request' | 'response'): Record<string, string> {
    const hidden = (name: string): boolean => isSecretName(name) || (side === 'request' && this.#headerNames.has(name));
    return Object.fromEntries(
      Object.entries(headers).map(([name, value]) => [name, hidden(name) ? MASK : this.maskRecord(value)]),
    );
  }

  mask<T>(value: T): T {
    const cardless = hideCardData(value, 'reply', this.#cards);
    if (this.#spellings.length === 0) return cardless;
    // Searching its text is far quicker than rebuilding a value, and nearly all hold no secret, whole or cut short.
    const whole = toJson([cardless]);
    const isSuspect = whole.includes('…') || this.#spellings.some((each) => whole.includes(escapeJson(each)));
    return isSuspect ? (this.#maskValue(cardless) as T) : cardless;
  }

  #maskValue(value: unknown): unknown {
    if (typeof value === 'string') return this.#maskText(value);
    if (Array.isArray(value)) return value.map((member) => this.#maskValue(member));
    if (!isObject(value)) return value;
    return Object.fromEntries(
      Object.entries(value).map(([key, member]) => [this.#maskText(key), this.#maskValue(member)]),
    );
  }
}

function escapeJson(text: string): string {
  return toJson(text).slice(1, -1);
}

function basicPassword(token: string): string {
  try {
    const pair = new TextDecoder().decode(Uint8Array.from(atob(token), (byte) => byte.charCodeAt(0)));
    // Some APIs take their key as the user name, with no password.
    return pair.slice(pair.indexOf(':') + 1) || pair.slice(0, -1);
  } catch {
    return '';
  }
}
