const ATTEMPTS = 3;
const BACKOFF_MS = 100;

/** D1 marks its passing failures only in words. */
const LOST = /Network connection lost|caused object to be reset|reset because its code was updated|transient issue/;

/** The error and those behind it, since drizzle wraps D1's, and puts a query's parameters in its own message. */
function causesOf(error: unknown): Error[] {
  return error instanceof Error ? [...('params' in error ? [] : [error]), ...causesOf(error.cause)] : [];
}

/** D1 or a Durable Object has more than it can do, so trying again at once would make it worse. */
export function isOverload(error: unknown): boolean {
  return causesOf(error).some((cause) => 'overloaded' in cause || /D1 DB is overloaded/.test(cause.message));
}

/** D1 or a Durable Object was restarted or lost touch. What was asked of it may have been done. */
export function isInterruption(error: unknown): boolean {
  return !isOverload(error) && causesOf(error).some((cause) => 'retryable' in cause || LOST.test(cause.message));
}

/** D1 retries reads by itself, and never writes. This is for a write that may safely be made twice. */
export async function withRetries<T>(write: () => Promise<T>): Promise<T> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await write();
    } catch (error) {
      if (attempt === ATTEMPTS || !isInterruption(error)) throw error;
      await scheduler.wait(attempt * BACKOFF_MS);
    }
  }
}
