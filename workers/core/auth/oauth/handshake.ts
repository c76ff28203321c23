import * as oauth from 'oauth4webapi';
import type { Failure } from '../../../contract/common.ts';
import type { HandshakeStep } from '../../../contract/connections.ts';
import type { HttpClient } from '../../http/outbound.ts';
import { clip } from '../../text.ts';

const STEP_IDS = ['resource', 'metadata', 'client', 'consent', 'token', 'scopes'] as const;
const MAX_REPLY_BYTES = 64 * 1024;

/** Leaves a step early, through the library's frames too. It never gets out of this folder. */
export class Halt extends Error {
  readonly failure: Failure;

  constructor(failure: Failure) {
    super(failure.message);
    this.failure = failure;
  }
}

/** Who we are to one authorization server. Plain data, stored encrypted. */
export interface Registration {
  server: oauth.AuthorizationServer;
  clientId: string;
  clientSecret?: string;
  authMethod: string;
  /** The RFC 8707 audience, when the store names one. */
  resource?: string;
}

export type Stepped<Value> = { steps: HandshakeStep[] } & (
  | { ok: true; value: Value }
  | { ok: false; failure: Failure }
);

/** Reports how a step went. A failure is charged to the first step not yet reported. */
export type Report = (id: HandshakeStep['id'], status: HandshakeStep['status'], detail: string) => void;

export async function runSteps<Value>(
  httpClient: HttpClient,
  earlier: readonly HandshakeStep[],
  work: (report: Report) => Promise<Value>,
): Promise<Stepped<Value>> {
  const steps = earlier.filter(({ status }) => status === 'pass' || status === 'warn');
  const report: Report = (id, status, detail) =>
    void steps.push({ id, status, detail: clip(httpClient.mask(detail), 600) });
  const all = (): HandshakeStep[] => STEP_IDS.map((id, index) => steps[index] ?? { id, status: 'skip', detail: '' });
  try {
    const value = await work(report);
    return { ok: true, value, steps: all() };
  } catch (error) {
    if (!(error instanceof Halt)) throw error;
    report(STEP_IDS[steps.length] ?? 'scopes', 'fail', error.failure.message);
    return { ok: false, failure: httpClient.mask(error.failure), steps: all() };
  }
}

/** Only a store in development may do OAuth over plain HTTP. */
export function allowsHttp(httpClient: HttpClient): boolean {
  return httpClient.local || httpClient.testStore;
}

interface LibraryRequest {
  method: string;
  headers: Record<string, string>;
  body?: unknown;
}

/** The library's options that send its requests through the HTTP client. */
export function through(httpClient: HttpClient): oauth.HttpRequestOptions<string, unknown> {
  return {
    [oauth.allowInsecureRequests]: allowsHttp(httpClient),
    async [oauth.customFetch](url: string, { method, headers, body }: LibraryRequest): Promise<Response> {
      const request = { method, url, headers, body: body?.toString(), maxBytes: MAX_REPLY_BYTES };
      const answer = await httpClient.send({ transport: 'oauth', ...request });
      if (!answer.ok) throw new Halt(answer.failure);
      const status = answer.status >= 200 && answer.status < 600 ? answer.status : 502;
      const text = [204, 205, 304].includes(status) ? null : answer.text.replace(/^\ufeff/, '');
      return new Response(text, { status, headers: { 'content-type': 'application/json' } });
    },
  };
}

export interface Objection {
  /** The server's own `error`, if it gave one. */
  code?: string;
  status?: number;
  detail: string;
}

/** What the library found wrong with an answer. Anything else that was thrown goes on its way. */
export function objectionIn(error: unknown, httpClient: HttpClient): Objection {
  if (error instanceof oauth.ResponseBodyError || error instanceof oauth.AuthorizationResponseError) {
    const status = error instanceof oauth.ResponseBodyError ? error.status : undefined;
    return { code: error.error, status, detail: serverSays(httpClient, error.error, error.error_description) };
  }
  const isAboutTheAnswer =
    error instanceof oauth.OperationProcessingError || error instanceof oauth.UnsupportedOperationError;
  if (!isAboutTheAnswer) throw error;
  if (error.cause instanceof Response)
    return { status: error.cause.status, detail: `It answered HTTP ${error.cause.status}.` };
  return { detail: `The answer was rejected: ${error.message.replaceAll('"response" ', '')}.` };
}

export function serverSays(httpClient: HttpClient, code: string, description?: unknown): string {
  return `The server says: ${clip(httpClient.mask(typeof description === 'string' ? `${description} (${code})` : code), 300)}`;
}
