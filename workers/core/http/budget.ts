import { limits } from '../limits.ts';
import { RequestError } from '../request-error.ts';

/** A reply is held as bytes, as text and as parsed values, so this is a small share of an isolate's 128 MB. */
const BUDGET_BYTES = 4 * limits.replyBytes;
const SMALL_REPLY_BYTES = limits.exchangeBodyBytes;

export interface Lease {
  /** Throws a `RequestError` when the isolate cannot hold this many bytes of one more large reply. */
  growTo(bytes: number): void;
  release(): void;
}

const held = new Set<{ bytes: number; expiresAt: number }>();

/** Leases expire, because workerd drops a cancelled request without running its `finally`. */
export function leaseBytes(): Lease {
  const own = { bytes: 0, expiresAt: Date.now() + limits.timeoutMs };
  return {
    growTo(bytes: number): void {
      if (bytes <= SMALL_REPLY_BYTES) return;
      own.bytes = bytes;
      held.add(own);
      let total = 0;
      for (const lease of held) {
        if (lease.expiresAt < Date.now()) held.delete(lease);
        else total += lease.bytes;
      }
      if (total <= BUDGET_BYTES) return;
      held.delete(own);
      const detail =
        'Too many large replies are being read at once. The store got this request, but its reply was dropped.';
      throw new RequestError(503, 'busy', detail, { retryAfter: 2 });
    },
    release(): void {
      held.delete(own);
    },
  };
}
