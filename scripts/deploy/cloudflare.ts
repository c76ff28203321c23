import { RequestError } from '../../workers/core/request-error.ts';

interface Envelope<Result> {
  success?: boolean;
  result: Result;
  errors?: { code: number; message: string }[];
}

/** One account in Cloudflare's REST API. */
export interface Account {
  /** Undefined for a 404, and for nothing else: an outage must never be taken for "not there yet". */
  find<Result>(path: string): Promise<Result | undefined>;
  send<Result>(method: string, path: string, body?: unknown): Promise<Result>;
}

export function deployError(detail: string): RequestError {
  return new RequestError(400, 'deploy_failed', detail);
}

export function openAccount(accountUrl: string, credentials: Record<string, string>): Account {
  const request = (method: string, path: string, body?: unknown): Promise<Response> =>
    fetch(accountUrl + path, {
      method,
      headers: { ...credentials, ...(!(body instanceof FormData) && { 'content-type': 'application/json' }) },
      body: body instanceof FormData ? body : JSON.stringify(body),
    });

  async function resultOf<Result>(response: Response, what: string): Promise<Result> {
    const envelope = (await response.json().catch(() => ({}))) as Envelope<Result>;
    if (response.ok && envelope.success) return envelope.result;
    const reasons = envelope.errors?.map(({ code, message }) => `${message} (${code})`).join('; ');
    throw deployError(`Cloudflare answered ${response.status} to ${what}. ${reasons ?? ''}`.trim());
  }

  return {
    async find<Result>(path: string): Promise<Result | undefined> {
      const response = await request('GET', path);
      return response.status === 404 ? undefined : resultOf(response, `GET ${path}`);
    },
    send: async (method, path, body) => resultOf(await request(method, path, body), `${method} ${path}`),
  };
}
