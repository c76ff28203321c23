import type { Failure } from '../../contract/common.ts';
import type { Send } from '../environment.ts';
import { networkFailure } from '../failures/network.ts';
import { limits } from '../limits.ts';
import { RequestError } from '../request-error.ts';
import { formatCount } from '../text.ts';
import { type Lease, leaseBytes } from './budget.ts';
import type { Deadline } from './deadline.ts';
import { type Decoded, decodeBytes } from './decode.ts';
import { type Diagnosis, diagnoseError, diagnosePage } from './diagnose.ts';
import type { OutboundRequest } from './outbound.ts';

/** One request on the wire: the first, or the one that a redirect led to. */
export interface Hop {
  request: OutboundRequest;
  url: URL;
  headers: Record<string, string>;
  /** The body with its payment credentials hidden, if it has any. */
  bodyOnRecord?: string;
  local: boolean;
}

export interface Received extends Decoded {
  status: number;
  headers: Record<string, string>;
  headersAt: number;
  tls?: string;
  bytes: number;
  complete: boolean;
}

/** A failed hop keeps whatever had arrived, for the record. */
export type HopOutcome = { received: Received; failed?: undefined } | { received?: Received; failed: Diagnosis };

interface Progress {
  head?: Pick<Received, 'status' | 'headers' | 'headersAt' | 'tls'>;
  chunks: Uint8Array[];
  bytes: number;
}

const MERGE_EVERY = 1024;

export async function makeHop(hop: Hop, send: Send, deadline: Deadline, now: () => number): Promise<HopOutcome> {
  const { request, url, headers, local } = hop;
  const progress: Progress = { chunks: [], bytes: 0 };
  const lease = request.placesOrder ? undefined : leaseBytes();
  const transfer = async (): Promise<Failure | undefined> => {
    const result = await send(url.href, {
      method: request.method,
      headers,
      body: request.body,
      signal: deadline.signal,
      local,
      placesOrder: request.placesOrder,
    });
    const { status, tls } = result;
    progress.head = { status, headers: collectHeaders(result.headers), headersAt: now(), tls };
    return result.body ? readBody(result.body, request, progress, deadline.signal, lease) : undefined;
  };
  try {
    const failure = await deadline.race(transfer());
    const received = assemble(progress, !failure) as Received;
    const failed = diagnosePage(received, url) ?? (failure && { ok: false as const, failure, neverSent: false });
    return failed ? { received, failed } : { received };
  } catch (error) {
    if (error instanceof RequestError) throw error;
    const received = assemble(progress, false);
    const failure = deadline.failure();
    if (failure) return { received, failed: { ok: false, failure, neverSent: false } };
    const failed = diagnoseError(error, url);
    return { received, failed: received ? { ok: false, failure: failed.failure, neverSent: false } : failed };
  } finally {
    lease?.release();
  }
}

export function collectHeaders(pairs: Iterable<[string, string]>): Record<string, string> {
  const headers = new Map<string, string>();
  for (const [spelled, value] of pairs) {
    const name = spelled.toLowerCase();
    headers.set(name, headers.has(name) ? `${headers.get(name)}, ${value}` : value);
  }
  return Object.fromEntries(headers);
}

/** Leaving the loop early cancels the stream. */
async function readBody(
  body: AsyncIterable<Uint8Array>,
  request: OutboundRequest,
  progress: Progress,
  signal: AbortSignal,
  lease: Lease | undefined,
): Promise<Failure | undefined> {
  const maxBytes = Math.min(request.maxBytes ?? limits.replyBytes, limits.replyBytes);
  const isEventStream = /^text\/event-stream/i.test(progress.head?.headers['content-type'] ?? '');
  const events = isEventStream && request.onEventText ? new TextDecoder() : undefined;
  let count = 0;
  for await (const chunk of body) {
    if (signal.aborted) break;
    if (progress.bytes + chunk.byteLength > maxBytes) {
      progress.chunks.push(chunk.subarray(0, maxBytes - progress.bytes));
      progress.bytes = maxBytes;
      return networkFailure('reply_too_large', {
        detail: `The limit is ${describeSize(maxBytes)}, after decompression.`,
      });
    }
    progress.chunks.push(chunk);
    progress.bytes += chunk.byteLength;
    lease?.growTo(progress.bytes);
    // A reply sent a byte at a time would otherwise cost an object for each byte.
    if (++count % MERGE_EVERY === 0) progress.chunks.push(concat(progress.chunks.splice(-MERGE_EVERY)));
    if (events && request.onEventText?.(events.decode(chunk, { stream: true }))) break;
  }
  return undefined;
}

function assemble({ head, chunks, bytes }: Progress, complete: boolean): Received | undefined {
  if (!head) return undefined;
  return { ...head, ...decodeBytes(concat(chunks)), bytes, complete };
}

function concat(chunks: Uint8Array[]): Uint8Array {
  if (chunks.length === 1) return chunks[0] as Uint8Array;
  const whole = new Uint8Array(chunks.reduce((sum, chunk) => sum + chunk.byteLength, 0));
  let offset = 0;
  for (const chunk of chunks) {
    whole.set(chunk, offset);
    offset += chunk.byteLength;
  }
  return whole;
}

function describeSize(bytes: number): string {
  return bytes % 2 ** 20 === 0 ? `${bytes / 2 ** 20} MiB` : `${formatCount(bytes)} bytes`;
}
