import type { Exchange } from '../../contract/common.ts';
import { limits } from '../limits.ts';
import type { Hop, Received } from './hop.ts';
import type { Secrets } from './secrets.ts';

interface Timing {
  startedAt: number;
  endedAt: number;
}

/** Masks first and cuts afterwards, so that no cut leaves half a secret behind. */
export function recordExchange(hop: Hop, received: Received | undefined, timing: Timing, secrets: Secrets): Exchange {
  const { transport, method, body } = hop.request;
  const sent = body === undefined ? undefined : cut(secrets.maskRecord(hop.bodyOnRecord ?? body));
  const answered =
    received && cut(transport === 'model' ? secrets.maskStream(received.text) : secrets.maskRecord(received.text));
  return {
    id: crypto.randomUUID(),
    transport,
    request: {
      method,
      url: secrets.maskRecord(hop.url.href),
      headers: secrets.maskHeaders(hop.headers, 'request'),
      body: sent?.body ?? null,
      ...(sent?.truncated && { truncated: true }),
    },
    response:
      received && answered
        ? {
            status: received.status,
            headers: secrets.maskHeaders(received.headers, 'response'),
            body: answered.body,
            truncated: answered.truncated || !received.complete,
          }
        : null,
    ...(received?.tls && { tls_version: received.tls }),
    started_at: new Date(timing.startedAt).toISOString(),
    duration_ms: timing.endedAt - timing.startedAt,
    ...(received && { wait_ms: received.headersAt - timing.startedAt }),
  };
}

function cut(text: string): { body: string; truncated: boolean } {
  // One UTF-16 unit is at most three bytes of UTF-8.
  if (text.length * 3 <= limits.exchangeBodyBytes) return { body: text, truncated: false };
  const kept = new Uint8Array(limits.exchangeBodyBytes);
  const { read, written } = new TextEncoder().encodeInto(text, kept);
  if (read === text.length) return { body: text, truncated: false };
  // Decoding makes a new string, where a slice would keep the whole reply in memory.
  return { body: new TextDecoder().decode(kept.subarray(0, written)), truncated: true };
}
