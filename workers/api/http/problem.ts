import { HTTPException } from 'hono/http-exception';
import { toJson } from '../../core/json-text.ts';
import { RequestError, type RequestErrorData } from '../../core/request-error.ts';
import { logError } from '../../runtime/log.ts';

const TITLES: Record<number, string> = {
  400: 'Bad Request',
  401: 'Unauthorized',
  403: 'Forbidden',
  404: 'Not Found',
  405: 'Method Not Allowed',
  409: 'Conflict',
  413: 'Content Too Large',
  415: 'Unsupported Media Type',
  429: 'Too Many Requests',
  500: 'Internal Server Error',
  503: 'Service Unavailable',
};

export function problemResponse({ retryAfter, ...problem }: RequestErrorData): Response {
  const headers = new Headers({ 'content-type': 'application/problem+json' });
  if (retryAfter !== undefined) headers.set('retry-after', String(retryAfter));
  if (problem.status === 401) headers.set('www-authenticate', 'Bearer realm="Cartwright"');
  const body = { title: TITLES[problem.status] ?? 'Request Refused', ...problem };
  return new Response(toJson(body), { status: problem.status, headers });
}

/** A refusal is the caller's to read. Anything else is our bug: it is logged, and the caller gets the request's id. */
export function errorResponse(error: unknown, requestId: string): Response {
  if (error instanceof RequestError) return problemResponse(error.data);
  if (error instanceof HTTPException && error.status < 500) {
    return problemResponse({ status: error.status, code: 'invalid_request', detail: error.message });
  }
  logError('request_failed', error, { request_id: requestId });
  const detail = `Cartwright failed, through no fault of yours or the store's. The log has the cause under ${requestId}.`;
  return problemResponse({ status: 500, code: 'internal_error', detail });
}
