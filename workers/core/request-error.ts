import type { z } from 'zod';
import type { HttpProblem } from '../contract/common.ts';
import { innermost, plainMessage } from './input-words.ts';
import { fromCloneable, toCloneable } from './rpc.ts';
import { clip } from './text.ts';

const MAX_ERRORS_LISTED = 20;

/**
 * We decline the caller's request: bad input, a guard, a limit. The API answers with a problem document and the
 * command exits with 2. A store's failure is never thrown; it is a `Failure` in the reply.
 */
export class RequestError extends Error {
  override readonly name = 'RequestError';
  readonly data: RequestErrorData;

  constructor(
    status: number,
    code: string,
    detail: string,
    more: Pick<RequestErrorData, 'errors' | 'retryAfter'> = {},
  ) {
    super(detail);
    this.data = { status, code, detail, ...more };
  }
}

export interface RequestErrorData extends Omit<HttpProblem, 'title'> {
  /** Seconds. */
  retryAfter?: number;
}

export function invalidField(field: string, message: string): RequestError {
  return new RequestError(400, 'invalid_request', `${field}: ${message}`, { errors: [{ field, message }] });
}

/** Input that does not fit the contract, with each bad field named. */
export function invalidInput(error: z.ZodError): RequestError {
  const errors = error.issues.flatMap(innermost).flatMap(describeIssue).slice(0, MAX_ERRORS_LISTED);
  const detail = errors.map(({ field, message }) => `${field}: ${message}`).join('; ');
  return new RequestError(400, 'invalid_request', detail, { errors });
}

function describeIssue(issue: z.core.$ZodIssue): NonNullable<HttpProblem['errors']> {
  const field = (...more: string[]): string => clip([...issue.path.map(String), ...more].join('.')) || 'body';
  if (issue.code === 'unrecognized_keys')
    return issue.keys.map((key) => ({ field: field(key), message: 'Unknown field' }));
  return [{ field: field(), message: plainMessage(issue) }];
}

export function notFound(what: string): RequestError {
  return new RequestError(404, 'not_found', `No such ${what}.`);
}

/** Error classes do not survive a Durable Object call, so a refusal crosses it as data. */
export type Settled<T> = { value: T } | { refusal: RequestErrorData };

export async function settle<T>(work: () => T | Promise<T>): Promise<Settled<T>> {
  try {
    return { value: toCloneable(await work()) };
  } catch (error) {
    if (error instanceof RequestError) return { refusal: error.data };
    throw error;
  }
}

export function unsettle<T>(settled: Settled<T>): T {
  if ('value' in settled) return fromCloneable(settled.value);
  const { status, code, detail, ...more } = settled.refusal;
  throw new RequestError(status, code, detail, more);
}
