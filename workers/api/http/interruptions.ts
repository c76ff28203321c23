import { RequestError } from '../../core/request-error.ts';
import { isInterruption, isOverload } from '../../db/transient.ts';
import { logError } from '../../runtime/log.ts';

const worthRepeating = new WeakSet<Request>();

/** Turns a passing failure of D1 or a Durable Object into what the caller should be told. Other errors are unchanged. */
export function explainInterruption(error: unknown, request: Request, requestId: string): unknown {
  if (!isInterruption(error) && !isOverload(error)) return error;
  logError('request_interrupted', error, { request_id: requestId });
  if (request.method !== 'GET') {
    const detail =
      'Cartwright was interrupted, and this request may or may not have taken effect. If it places an order, read the checkout before you send it again.';
    return new RequestError(500, 'interrupted', detail);
  }
  if (isInterruption(error)) worthRepeating.add(request);
  return new RequestError(503, 'busy', 'Cartwright is restarting or overloaded. Try again shortly.', { retryAfter: 2 });
}

/** Every deploy restarts the Durable Objects, under whoever is waiting on a run or an audit. A read is simply made again. */
export async function repeatingReads(request: Request, handle: () => Response | Promise<Response>): Promise<Response> {
  const response = await handle();
  return worthRepeating.delete(request) ? handle() : response;
}
