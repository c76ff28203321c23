import {
  type CallToolResult,
  McpServer,
  ProtocolError,
  ProtocolErrorCode,
  type ServerContext,
  type Tool,
} from '@modelcontextprotocol/server';
import { z } from 'zod';
import packageJson from '../../package.json' with { type: 'json' };
import { missingPermission } from '../core/client/permission.ts';
import { asObject, type JsonObject } from '../core/json.ts';
import { UNTRUSTED_NOTICE, untrusted } from '../core/reporters/for-model.ts';
import { invalidInput, RequestError } from '../core/request-error.ts';
import { plural } from '../core/text.ts';
import type { Backend, Work } from './backend.ts';
import { type Grant, NO_ARGUMENT_ALLOWS, whoCanAllow } from './grant.ts';
import { TOOLS } from './tools.ts';

const PROGRESS_MS = 1000;

const INSTRUCTIONS = `Cartwright tests a store that sells to AI agents over UCP, the Universal Commerce Protocol. To fix a store: call audit, change the code behind the first finding, and call audit with only_rules until that rule is listed as passed. End with a whole audit. Nothing is cached between calls. ${UNTRUSTED_NOTICE}`;

const REFUSALS = {
  allow_purchase: 'purchase_not_allowed: This tool places an order, or says so. It was not sent.',
  allow_tools:
    'tool_not_allowed: Cartwright cannot know what this tool does. It was not sent. Check its name with list_tools.',
};

const REFUSAL_BYTES = 1500;

/** Many models write null for an argument that they do not give. */
function withoutNulls(given: JsonObject): JsonObject {
  return Object.fromEntries(Object.entries(given).filter(([, each]) => each !== null));
}

function badArgumentsText(error: z.ZodError, shape: z.ZodRawShape): string {
  const unknown = error.issues.flatMap((issue) => (issue.code === 'unrecognized_keys' ? issue.keys : []));
  const text = errorText(invalidInput(error));
  if (unknown.some((key) => /^allow|sandbox/i.test(key))) return `${text} ${NO_ARGUMENT_ALLOWS}.`;
  return unknown.length > 0 ? `${text} The arguments are ${Object.keys(shape).join(', ')}.` : text;
}

function errorText({ data, message }: RequestError): string {
  return `${data.code}: ${untrusted(message, REFUSAL_BYTES)}`;
}

function refusal(text: string): CallToolResult {
  return { isError: true, content: [{ type: 'text', text }] };
}

/** A client gives up on a silent call, so one that asks for progress hears something every second. */
async function withProgress({ mcpReq }: ServerContext, run: (work: Work) => Promise<string>): Promise<string> {
  const progressToken = mcpReq._meta?.progressToken;
  let progress = 0;
  let message = 'Waiting for the store';
  const tell = (): void => {
    if (progressToken === undefined || mcpReq.signal.aborted) return;
    const params = { progressToken, progress: progress++, message };
    mcpReq.notify({ method: 'notifications/progress', params }).catch(() => undefined);
  };
  const onProgress = (requests: number): void => {
    message = `${plural(requests, 'request')} to the store so far`;
  };
  tell();
  const timer = setInterval(tell, PROGRESS_MS);
  return run({ signal: mcpReq.signal, onProgress }).finally(() => clearInterval(timer));
}

async function refusalText(error: unknown, store: string, backend: Backend, grant: Grant): Promise<string> {
  const needs = missingPermission(error);
  if (needs && needs !== 'nothing') return `${REFUSALS[needs]} ${whoCanAllow(grant, store, needs)}`;
  return error instanceof RequestError ? errorText(error) : backend.explain(error);
}

function listing(grant: Grant): Tool[] {
  return Object.entries(TOOLS).map(([name, { title, description, shape, annotations }]) => {
    const inputSchema = z.toJSONSchema(z.strictObject(shape), { io: 'input' }) as Tool['inputSchema'];
    return { name, title, description, inputSchema, annotations: annotations(grant) };
  });
}

function toolNamed(name: string): (typeof TOOLS)[keyof typeof TOOLS] {
  const [, tool] = Object.entries(TOOLS).find(([known]) => known === name) ?? [];
  if (tool) return tool;
  const message = `There is no tool ${untrusted(name, 100)}. The tools are ${Object.keys(TOOLS).join(', ')}.`;
  throw new ProtocolError(ProtocolErrorCode.InvalidParams, message);
}

/** Cartwright's tools, for one connection over stdio or one request over HTTP. */
export function createServer(backend: Backend, grant: Grant): McpServer {
  const stores = grant.origins.length > 0 ? ` This server was started for ${grant.origins.join(' and ')}.` : '';
  const server = new McpServer(
    { name: 'cartwright', title: 'Cartwright', version: packageJson.version },
    { instructions: INSTRUCTIONS + stores, capabilities: { tools: { listChanged: false } } },
  );
  // The SDK's own handler repeats an unknown name, and every bad value, at any length.
  server.server.setRequestHandler('tools/list', () => ({ tools: listing(grant) }));
  server.server.setRequestHandler('tools/call', async ({ params }, context): Promise<CallToolResult> => {
    const { shape, run } = toolNamed(params.name);
    const { data: input, error } = z.strictObject(shape).safeParse(withoutNulls(asObject(params.arguments)));
    if (error) return refusal(badArgumentsText(error, shape));
    try {
      const text = await withProgress(context, (work) => run(input, { backend, grant, work }));
      return { content: [{ type: 'text', text }] };
    } catch (error) {
      return refusal(await refusalText(error, `${input.store}`, backend, grant));
    }
  });
  return server;
}
