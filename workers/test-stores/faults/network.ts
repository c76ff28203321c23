import { htmlResponse } from '../kit/http.ts';
import { NetworkFault, type NetworkFaultCode } from '../network-fault.ts';
import type { Fault } from './fault.ts';
import { answering, hang } from './hooks.ts';

const CHUNK = new TextEncoder().encode('x'.repeat(64 * 1024));
const OVERSIZE_CHUNKS = 96;

function failing(code: NetworkFaultCode): Pick<Fault, 'http'> {
  return { http: () => Promise.reject(new NetworkFault(code)) };
}

/** 6 MiB with no Content-Length, so that only counting while reading can stop it. */
function oversize(): Response {
  let sent = 0;
  const body = new ReadableStream<Uint8Array>({
    start: (controller) => controller.enqueue(new TextEncoder().encode('{"padding":"')),
    pull: (controller) => (sent++ < OVERSIZE_CHUNKS ? controller.enqueue(CHUNK.slice()) : controller.close()),
  });
  return new Response(body, { headers: { 'content-type': 'application/json' } });
}

function redirectAgain(request: Request): Response {
  const url = new URL(request.url);
  url.searchParams.set('hop', String(Number(url.searchParams.get('hop')) + 1));
  return new Response(null, { status: 302, headers: { location: url.href } });
}

function challenge(): Response {
  const headers = { 'cf-mitigated': 'challenge', server: 'cloudflare' };
  return htmlResponse(403, 'Just a moment...', 'Enable JavaScript and cookies to continue.', headers);
}

export const networkFaults: Fault[] = [
  {
    id: 'dns-failed',
    title: 'The name does not resolve',
    expect: 'dns_failed',
    inProcessOnly: true,
    ...failing('ENOTFOUND'),
  },
  { id: 'connection-failed', title: 'The connection is reset', expect: 'connection_failed', ...failing('ECONNRESET') },
  { id: 'tls-failed', title: 'The TLS handshake fails', expect: 'tls_failed', ...failing('CERT_HAS_EXPIRED') },
  { id: 'timeout', title: 'The store never answers', expect: 'timeout', http: hang },
  {
    id: 'redirect-loop',
    title: 'Redirects never end',
    expect: 'too_many_redirects',
    ...answering(['profile'], redirectAgain),
  },
  {
    id: 'reply-too-large',
    title: 'The profile is 6 MiB long',
    expect: 'reply_too_large',
    ...answering(['profile'], oversize),
  },
  {
    id: 'bot-wall',
    title: 'A bot challenge stands in the way',
    expect: 'bot_wall',
    ...answering(['profile', 'mcp', 'rest'], challenge),
  },
];
