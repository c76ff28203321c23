import type { Json, StoreVisit } from '../kit/merchant.ts';
import { digestOf, signatureError, signedHeaders } from '../kit/signing.ts';

/** Every operation must be signed; shaking hands and listing tools need not be. Every reply is signed. */
export async function serveSigned(
  request: Request,
  next: () => Promise<Response>,
  visit: StoreVisit,
): Promise<Response> {
  if ((visit.area !== 'mcp' && visit.area !== 'rest') || request.method === 'OPTIONS') return next();
  const rpc =
    visit.area === 'mcp'
      ? ((await request
          .clone()
          .json()
          .catch(() => null)) as Json | null)
      : undefined;
  const refusal =
    rpc === undefined || rpc?.method === 'tools/call' ? await signatureError(request.clone(), visit) : undefined;
  if (!refusal) return signReply(await next());
  const error = { code: refusal.wire.rpcCode, message: refusal.message, data: refusal.body };
  return signReply(
    Response.json(rpc ? { jsonrpc: '2.0', id: rpc.id, error } : error.data, { status: refusal.wire.status }),
  );
}

export async function signReply(response: Response): Promise<Response> {
  const { status } = response;
  const body = await response.arrayBuffer();
  const hasBody = body.byteLength > 0;
  const headers = {
    ...Object.fromEntries(response.headers),
    ...(hasBody && { 'content-digest': await digestOf(body) }),
  };
  const fields = hasBody ? ['@status', 'content-digest', 'content-type'] : ['@status'];
  return new Response(hasBody ? body : null, { status, headers: await signedHeaders({ status, headers }, fields) });
}
