import type { HttpProblem } from '../../workers/contract/common.ts';
import { asObject, asString } from '../../workers/core/json.ts';
import { fromJson, toJson } from '../../workers/core/json-text.ts';

import { href } from './navigation.ts';
import { recall, remember } from './storage.ts';

export const API_ROOT = '/api/v1';

let workspaceId = recall('workspace', 'tab');

/** Cookies are shared by every window, so each request names the workspace that this one shows. */
export function nameWorkspace(id: string): void {
  workspaceId = id;
  remember('workspace', id, 'tab');
}

export function currentWorkspace(): string | null {
  return workspaceId;
}

/** Hears `refused` when the API no longer takes this window for who it thinks it is. */
export const refusedAsStranger = new EventTarget();

/** The address for a link or a socket, which can set no header. */
export function apiUrl(path: string, query: Parameters<typeof href>[1] = {}): string {
  return href(API_ROOT + path, { workspace_id: workspaceId, ...query });
}

/** Our API refused a request, or could not be reached. A store's failure is not one of these: it is a reply. */
export class ApiError extends Error {
  readonly status: number;
  readonly code: string;
  readonly fields: NonNullable<HttpProblem['errors']>;

  constructor(problem: Omit<HttpProblem, 'title'>) {
    super(problem.detail);
    this.status = problem.status;
    this.code = problem.code;
    this.fields = problem.errors ?? [];
  }
}

async function errorFrom(response: Response): Promise<ApiError> {
  const body = asObject(await response.json().catch(() => null));
  return new ApiError({
    status: response.status,
    code: asString(body.code) ?? 'http_error',
    detail: asString(body.detail) ?? asString(body.message) ?? `Cartwright answered with HTTP ${response.status}.`,
    errors: Array.isArray(body.errors) ? body.errors : undefined,
  });
}

/** Sends JSON to any address of this origin. Pages want `api`, below. */
export async function request<T>(method: string, url: string, body?: unknown, signal?: AbortSignal): Promise<T> {
  const headers = {
    ...(workspaceId && { 'cartwright-workspace': workspaceId }),
    ...(body !== undefined && { 'content-type': 'application/json' }),
  };
  const response = await fetch(url, { method, signal, headers, body: toJson(body) }).catch((error: unknown) => {
    if (signal?.aborted) throw error;
    const detail = 'Cartwright could not be reached. Check that it is still running and that you are online.';
    throw new ApiError({ status: 0, code: 'unreachable', detail });
  });
  if (!response.ok) {
    const error = await errorFrom(response);
    if (['unauthorized', 'wrong_workspace'].includes(error.code)) refusedAsStranger.dispatchEvent(new Event('refused'));
    throw error;
  }
  const text = await response.text();
  return (text === '' ? undefined : fromJson(text)) as T;
}

/** Paths are relative to /api/v1, and `T` is the reply's type from workers/contract. */
export const api = {
  get: <T>(path: string, signal?: AbortSignal): Promise<T> => request('GET', API_ROOT + path, undefined, signal),
  post: <T>(path: string, body: unknown = {}, signal?: AbortSignal): Promise<T> =>
    request('POST', API_ROOT + path, body, signal),
  put: <T>(path: string, body: unknown): Promise<T> => request('PUT', API_ROOT + path, body),
  patch: <T>(path: string, body: unknown): Promise<T> => request('PATCH', API_ROOT + path, body),
  delete: <T = void>(path: string): Promise<T> => request('DELETE', API_ROOT + path),
};

export function asError(thrown: unknown): Error {
  return thrown instanceof Error ? thrown : new Error(String(thrown));
}

/** Every page of a list, for the lists that are short by nature. */
export async function getAll<Item>(path: string, member: string, signal?: AbortSignal): Promise<Item[]> {
  const items: Item[] = [];
  let cursor: string | undefined;
  do {
    const page = asObject(await api.get(href(path, { limit: 200, cursor }), signal));
    items.push(...(page[member] as Item[]));
    cursor = asString(page.next);
  } while (cursor);
  return items;
}
