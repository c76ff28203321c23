import { type CallToolResult, McpServer, type ServerContext } from '@modelcontextprotocol/server';
import { z } from 'zod';
import packageJson from '../../package.json' with { type: 'json' };
import { missingPermission } from '../core/client/permission.ts';
import { isObject } from '../core/json.ts';
import { UNTRUSTED_NOTICE, untrusted } from '../core/reporters/for-model.ts';
import { RequestError } from '../core/request-error.ts';
import { clip, plural } from '../core/text.ts';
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

/** Refuses an unknown argument, and takes null for one that is not given, as many models write it. */
function inputSchema(shape: z.ZodRawShape): z.ZodType<Record<string, unknown>> {
  const strict = z.strictObject(shape, {
    error(issue) {
      if (issue.code !== 'unrecognized_keys') return undefined;
      const asksPermission = issue.keys.some((key) => /^allow|sandbox/i.test(key));
      const help = asksPermission ? `${NO_ARGUMENT_ALLOWS}.` : `The arguments are ${Object.keys(shape).join(', ')}.`;
      return `Unknown argument ${clip(issue.keys.join(', '), 80)}. ${help}`;
    },
  });
  return z.preprocess(
    (given) =>
      isObject(given) ? Object.fromEntries(Object.entries(given).filter(([, each]) => each !== null)) : given,
    strict,
  );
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
  if (!(error instanceof RequestError)) return backend.explain(error);
  return `${error.data.code}: ${untrusted(error.message, 1500)}`;
}

/** Cartwright's tools, for one connection over stdio or one request over HTTP. */
export function createServer(backend: Backend, grant: Grant): McpServer {
  const stores = grant.origins.length > 0 ? ` This server was started for ${grant.origins.join(' and ')}.` : '';
  const server = new McpServer(
    { name: 'cartwright', title: 'Cartwright', version: packageJson.version },
    { instructions: INSTRUCTIONS + stores, capabilities: { tools: { listChanged: false } } },
  );
  for (const [name, { title, description, shape, annotations, run }] of Object.entries(TOOLS)) {
    const listing = { title, description, inputSchema: inputSchema(shape), annotations: annotations(grant) };
    server.registerTool(name, listing, async (input, context): Promise<CallToolResult> => {
      try {
        const text = await withProgress(context, (work) => run(input, { backend, grant, work }));
        return { content: [{ type: 'text', text }] };
      } catch (error) {
        const text = await refusalText(error, `${input.store}`, backend, grant);
        return { isError: true, content: [{ type: 'text', text }] };
      }
    });
  }
  return server;
}
