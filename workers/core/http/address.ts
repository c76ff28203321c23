import { toJson } from '../json-text.ts';
import { invalidField } from '../request-error.ts';
import { clip } from '../text.ts';
import { isLocalhost, isPrivateIp } from './guard.ts';

/** Where a person pointed us. No field but `authorization` holds the user name or password that was typed. */
export interface Address {
  /** The whole URL, with its path and query. */
  url: string;
  origin: string;
  /** With the port, unless it is the scheme's default. */
  host: string;
  hostname: string;
  /** `/` when none was typed. */
  path: string;
  /** No scheme was typed, so the HTTP client tries the other one if a local store does not speak this one. */
  schemeGuessed: boolean;
  /** The header value for `user:pass@host`. */
  authorization?: string;
}

const WRAPPING = /^(?:<(.*)>|"(.*)"|'(.*)'|`(.*)`)$/s;
const HOST_NAME = /^(?:\[[\da-f:.]+\]|[\w-]{1,63}(?:\.[\w-]{1,63})*)$/;
const EXAMPLE = 'Give a domain such as shop.example.com, a URL on it, or localhost:3000.';

/** Reads whatever people paste. `field` names the input in the `RequestError` for text that is no address. */
export function parseAddress(text: string, field: string): Address {
  const pasted = unwrap(text);
  if (!pasted) throw invalidField(field, `No address was given. ${EXAMPLE}`);
  const scheme = /^([a-z][a-z\d+.-]*):[/\\]/i.exec(pasted)?.[1]?.toLowerCase();
  if (scheme && scheme !== 'http' && scheme !== 'https') {
    throw invalidField(field, `Only http:// and https:// addresses can be reached, not ${clip(scheme, 20)}:.`);
  }
  const url = /^(?:\/(?!\/)|\\)|[\t\r\n]/.test(pasted) ? undefined : parseUrl(scheme ? pasted : withScheme(pasted));
  if (url) url.hostname = url.hostname.replace(/\.$/, '');
  if (!url || !isHostName(url.hostname) || url.port === '0') {
    // Whatever precedes an @ may be a password.
    const shown = clip(pasted.slice(pasted.lastIndexOf('@') + 1), 80);
    throw invalidField(field, `${toJson(shown)} is not an address. ${EXAMPLE}`);
  }
  if (!scheme && url.username && !url.password) {
    throw invalidField(field, `That looks like an email address. ${EXAMPLE} For basic auth, write user:pass@host.`);
  }
  const authorization = url.username || url.password ? basicAuthorization(url) : undefined;
  url.username = url.password = url.hash = '';
  const { href, origin, host, hostname, pathname } = url;
  const address = { url: href, origin, host, hostname, path: pathname, schemeGuessed: !scheme };
  return authorization ? { ...address, authorization } : address;
}

export function parseUrl(text: string, base?: string | URL): URL | undefined {
  try {
    return new URL(text, base);
  } catch {
    return undefined;
  }
}

function unwrap(text: string): string {
  const visible = text.replace(/[\u200b\u200e\u200f\u2060\ufeff]/g, '').trim();
  return visible.replace(WRAPPING, '$1$2$3$4').trim();
}

/** A server on this machine or network seldom has a certificate. Anything with a real name is tried over HTTPS. */
function withScheme(pasted: string): string {
  const rest = pasted.replace(/^\/\//, '');
  const { hostname = '', port = '' } = parseUrl(`http://${rest}`) ?? {};
  const plain = (isLocalhost(hostname) || isPrivateIp(hostname)) && !port.endsWith('443');
  return `${plain ? 'http' : 'https'}://${rest}`;
}

function isHostName(hostname: string): boolean {
  return hostname.length <= 253 && HOST_NAME.test(hostname);
}

function basicAuthorization(url: URL): string {
  // The URL parser has percent-encoded everything but ASCII, so each escape is one byte of UTF-8.
  const bytes = `${url.username}:${url.password}`.replace(/%([\da-f]{2})/gi, (_, hex: string) =>
    String.fromCharCode(Number.parseInt(hex, 16)),
  );
  return `Basic ${btoa(bytes)}`;
}
