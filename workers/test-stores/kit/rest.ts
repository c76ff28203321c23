import { parseDictionary } from 'structured-headers';
import { dispatch, isRejection } from './dispatch.ts';
import { ProtocolError, protocolError } from './errors.ts';
import { readJson, UNREADABLE_BODY } from './http.ts';
import type { Json, Operation, StoreVisit } from './merchant.ts';

type Route = NonNullable<Operation['rest']>;

export async function serveRest(request: Request, visit: StoreVisit): Promise<Response> {
  try {
    const { tool, route, args } = await match(request, visit);
    const payload = await dispatch({
      tool,
      transport: 'rest',
      args: { ...args, ...(await bodyArguments(request, route)) },
      profileUrl: profileIn(request.headers.get('ucp-agent')),
      idempotencyKey: request.headers.get('idempotency-key') ?? undefined,
      headers: request.headers,
      visit,
    });
    return Response.json(payload, { status: isRejection(payload) ? 200 : (route.status ?? 200) });
  } catch (error) {
    if (!(error instanceof ProtocolError)) throw error;
    return Response.json(error.body, { status: error.wire.status, headers: error.wire.headers });
  }
}

async function match(request: Request, visit: StoreVisit): Promise<{ tool: string; route: Route; args: Json }> {
  const segments = visit.path.split('/');
  for (const { name, rest } of await visit.merchant.operations()) {
    const pattern = rest?.path.split('/') ?? [];
    if (rest?.method !== request.method || pattern.length !== segments.length) continue;
    if (!pattern.every((part, index) => part === '{id}' || part === segments[index])) continue;
    // Ids here never need escaping, so one that has an escape is unknown however it is read.
    return { tool: name, route: rest, args: { id: segments[pattern.indexOf('{id}')] } };
  }
  throw protocolError('unknown_operation', `There is no ${request.method} ${visit.path.slice(0, 200)}.`);
}

async function bodyArguments(request: Request, route: Route): Promise<Json> {
  if (route.body === undefined) return {};
  const body = await readJson(request);
  if (body === undefined) throw protocolError('invalid_request', UNREADABLE_BODY);
  return { [route.body]: body };
}

export function profileIn(header: string | null): string | undefined {
  try {
    const value = parseDictionary(header ?? '').get('profile')?.[0];
    return typeof value === 'string' ? value : undefined;
  } catch {
    return undefined;
  }
}
