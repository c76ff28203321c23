import { z } from 'zod';
import { dispatch, isRejection, withoutNulls } from '../kit/dispatch.ts';
import { ProtocolError } from '../kit/errors.ts';
import { readJson } from '../kit/http.ts';
import type { Dealing, Json, Operation, StoreVisit } from '../kit/merchant.ts';
import { negotiate } from '../kit/negotiate.ts';
import { listTools } from '../kit/tool-list.ts';
import { declareCapabilities, paymentHandlers } from './capabilities.ts';
import { operations } from './operations.ts';
import { type Refusal, refusalOf, throttle } from './tiers.ts';

const text = z.string().optional().catch(undefined);
const meta = z.object({ 'ucp-agent': z.object({ profile: text }).catch({}), 'idempotency-key': text });
const message = z.object({
  id: z.union([z.string(), z.number()]).optional(),
  method: z.string(),
  params: z
    .object({ name: z.string().max(100).catch(''), arguments: z.record(z.string(), z.unknown()).catch({}) })
    .catch({ name: '', arguments: {} }),
});

type Message = z.infer<typeof message>;
type Outcome = { result: Json } | Refusal;

const SERVER = {
  protocolVersion: '2025-06-18',
  capabilities: { tools: {} },
  serverInfo: { name: 'shopify-like', version: '1.0.0' },
};

/** Plain JSON-RPC with no session. The SDK would word its errors otherwise than Shopify does. */
export async function serveMcp(request: Request, visit: StoreVisit): Promise<Response> {
  const { data } = message.safeParse(await readJson(request));
  if (!data) return respond(null, { status: 400, error: { code: -32700, message: 'Parse error' } });
  if (data.id === undefined) return new Response(null, { status: 202 });
  try {
    return respond(data.id, await answer(data, request.headers, visit));
  } catch (error) {
    if (!(error instanceof ProtocolError)) throw error;
    return respond(data.id, outcomeOf(error, visit));
  }
}

function respond(id: unknown, outcome: Outcome): Response {
  const { status, headers, ...body } = { status: 200, headers: {}, ...outcome };
  return Response.json({ jsonrpc: '2.0', id, ...body }, { status, headers });
}

async function answer({ method, params }: Message, headers: Headers, visit: StoreVisit): Promise<Outcome> {
  if (method === 'initialize') return { result: SERVER };
  if (method !== 'tools/list' && method !== 'tools/call')
    return { status: 200, error: { code: -32601, message: 'Method not found' } };
  const { name, arguments: args } = params;
  const refusal =
    method === 'tools/call' ? (refusalOf(name, headers, visit) ?? throttle(name, headers, visit)) : undefined;
  if (refusal) return refusal;
  const given = meta.safeParse(args.meta).data;
  const profileUrl = given?.['ucp-agent'].profile;
  const dealing = await negotiate(profileUrl, visit);
  if (method === 'tools/list') return { result: { tools: listed() } };

  // Every tool is listed, but one whose capability the caller's profile lacks is then not found.
  const operation = operations.find((each) => each.name === name && dealing.capabilities.has(each.capability ?? ''));
  if (!operation)
    return { status: 200, error: { code: -32602, message: 'Invalid params', data: `Tool not found: ${name}` } };
  const { error } = operation.input.safeParse(withoutNulls(args));
  if (error) return invalid(`Invalid arguments: ${error.issues.slice(0, 5).map(describe).join(', ')}`);
  const idempotencyKey = given?.['idempotency-key'];
  const payload = await dispatch({ tool: name, transport: 'mcp', args, profileUrl, idempotencyKey, headers, visit });
  const structuredContent = isRejection(payload) ? payload : { ...payload, ucp: envelope(operation, dealing) };
  const content = [{ type: 'text', text: JSON.stringify(structuredContent) }];
  return { result: { content, isError: false, structuredContent } };
}

/** No tool has an output schema or annotations, and only completing declares an idempotency key. */
function listed(): Json[] {
  return listTools(operations).map(({ name, description, inputSchema }) => {
    const metaMembers = (inputSchema.properties.meta?.properties ?? {}) as Json;
    if (name !== 'complete_checkout') delete metaMembers['idempotency-key'];
    return { name, description, inputSchema };
  });
}

/** It lists all that was negotiated, whatever the operation. */
function envelope({ name }: Operation, { version, capabilities }: Dealing): Json {
  return {
    version,
    status: 'success',
    services: { 'dev.ucp.shopping': [] },
    capabilities: declareCapabilities(version, capabilities),
    payment_handlers: name.endsWith('_checkout') ? paymentHandlers() : {},
  };
}

function describe({ path, message: problem }: z.core.$ZodIssue): string {
  return problem.endsWith('received undefined')
    ? `object at \`/${path.slice(0, -1).join('/')}\` is missing required properties: ${String(path.at(-1))}`
    : `value at \`/${path.join('/')}\`: ${problem}`;
}

/** Bad arguments are a result in words, and no JSON-RPC error. */
function invalid(words: string): Outcome {
  return { result: { content: [{ type: 'text', text: words }], isError: true } };
}

/** Whatever is wrong with the caller's profile is answered with 422. */
function outcomeOf({ wire, body, message: words }: ProtocolError, { pagesUrl }: StoreVisit): Outcome {
  if (wire.rpcCode === -32602) return invalid(words);
  if (wire.rpcCode !== -32001)
    return { status: wire.status, error: { code: wire.rpcCode, message: words, data: body } };
  const data = { ...body, continue_url: `${pagesUrl}/` };
  return { status: 422, error: { code: -32001, message: 'UCP discovery failed', data } };
}
