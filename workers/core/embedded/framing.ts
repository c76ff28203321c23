import parseContentSecurityPolicy from 'content-security-policy-parser';
import type { Framing } from '../../contract/browser.ts';
import type { Failure } from '../../contract/common.ts';
import { ecpFailure } from '../failures/ecp.ts';
import { clip } from '../text.ts';

const HOST_SOURCE = /^(?:([a-z][a-z\d+.-]*):\/\/)?(\*|(?:\*\.)?[a-z\d.-]+)(?::(\*|\d+))?\/?$/;

/** Whether a browser would let `hostOrigin` frame the page at `pageUrl`, given that page's response headers. */
export function judgeFraming(headers: Readonly<Record<string, string>>, pageUrl: string, hostOrigin: string): Framing {
  const page = new URL(pageUrl);
  const host = new URL(hostOrigin);
  const lists = ancestorLists(headers['content-security-policy'] ?? '');
  const refusing = lists.find((sources) => !sources.some((source) => matches(source.toLowerCase(), host, page)));
  if (refusing) {
    const kept = refusing.filter((source) => source.toLowerCase() !== "'none'");
    const reason = `Content-Security-Policy has "${clip(['frame-ancestors', ...refusing].join(' '))}", which leaves out ${host.origin}.`;
    return refused('content-security-policy', reason, [...kept, host.origin]);
  }
  // Browsers ignore X-Frame-Options once there is a frame-ancestors directive.
  if (lists.length > 0) return allowed(`The frame-ancestors directive allows ${host.origin}.`);
  const options = headers['x-frame-options'] ?? '';
  if (!frameOptionsRefuse(options, page.origin === host.origin)) return allowed('No header forbids framing.');
  const kept = /sameorigin/i.test(options) ? ["'self'"] : [];
  return refused('x-frame-options', `It is sent with "X-Frame-Options: ${clip(options)}".`, [...kept, host.origin]);
}

export function framingFailure(framing: Framing): Failure {
  const failure = ecpFailure('framing_blocked', { detail: framing.reason });
  return { ...failure, fix: `${failure.fix} This line would allow us: \`${framing.allow_with}\`` };
}

function allowed(reason: string): Framing {
  return { allowed: true, reason, header: null, allow_with: null };
}

function refused(header: string, reason: string, sources: string[]): Framing {
  const line = `Content-Security-Policy: frame-ancestors ${sources.join(' ')}`;
  return { allowed: false, reason, header, allow_with: line };
}

/** A header may hold several policies, separated by commas, and each of them must allow the frame. */
export function ancestorLists(header: string): string[][] {
  return header.split(',').flatMap((policy) => {
    const sources = parseContentSecurityPolicy(policy).get('frame-ancestors');
    return sources ? [sources] : [];
  });
}

/** Follows the HTML standard: values that disagree refuse the frame, and unknown ones (ALLOW-FROM) mean nothing. */
function frameOptionsRefuse(header: string, sameOrigin: boolean): boolean {
  const values = new Set(header.split(',').map((value) => value.trim().toLowerCase()));
  if (values.size > 1) return ['deny', 'sameorigin', 'allowall'].some((value) => values.has(value));
  return values.has('deny') || (values.has('sameorigin') && !sameOrigin);
}

function matches(source: string, host: URL, page: URL): boolean {
  if (source === '*') return true;
  if (source === "'self'") return host.origin === page.origin;
  if (/^[a-z]+:$/.test(source)) return schemeMatches(source, host);
  const [, scheme, name, port] = HOST_SOURCE.exec(source) ?? [];
  if (name === undefined || !schemeMatches(scheme ? `${scheme}:` : page.protocol, host)) return false;
  const nameMatches = name.startsWith('*') ? host.hostname.endsWith(name.slice(1)) : host.hostname === name;
  return nameMatches && portMatches(port, host);
}

function schemeMatches(scheme: string, host: URL): boolean {
  return scheme === host.protocol || (scheme === 'http:' && host.protocol === 'https:');
}

function portMatches(port: string | undefined, host: URL): boolean {
  if (port === undefined) return host.port === '';
  return port === '*' || port === (host.port || (host.protocol === 'https:' ? '443' : '80'));
}
