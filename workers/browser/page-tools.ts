import type { WebmcpInput, WebmcpReply } from '../contract/browser.ts';
import type { CallInput, CallReply } from '../contract/call.ts';
import type { Failure } from '../contract/common.ts';
import { classifyTool } from '../core/client/permission.ts';
import { toolProblem } from '../core/failures/problems.ts';
import { webmcpFailure } from '../core/failures/webmcp.ts';
import { Keyring } from '../core/http/keyring.ts';
import { jsonValueOf } from '../core/http/parse-json.ts';
import { asObject } from '../core/json.ts';
import { unsettle } from '../core/request-error.ts';
import { argumentsProblem } from '../core/rules/calls/problems.ts';
import { gradeTools } from '../core/rules/tools/quality.ts';
import { clip } from '../core/text.ts';
import type { BeforeWrite } from '../core/transports/connection.ts';
import { knownEffect, mayOrder } from '../core/ucp/effects.ts';
import { payloadOf, textsOf } from '../core/ucp/payload.ts';
import type { Bindings } from '../runtime/bindings.ts';
import type { Caller } from '../runtime/caller.ts';
import { type PageOptions, pageKey, poolOf, useBrowser } from './client.ts';
import { usesModelContext } from './diagnose.ts';
import type { CalledTool, Served, ShownPage } from './pool.ts';
import { type Located, locatePage } from './target.ts';

/** A reply with its secrets masked, and the store that it is filed under. Nothing here records anything. */
export interface PageVisit<Reply> {
  reply: Reply;
  merchant: string;
}

/** Opens a store's page, or looks again at the session's, and lists its tools. The caller has verified the session. */
export async function readPageTools(
  env: Bindings,
  caller: Caller,
  input: WebmcpInput & PageOptions,
): Promise<PageVisit<WebmcpReply>> {
  const located = await locatePage(env, caller, input);
  const wanted = { reload: input.reload, screenshot: input.screenshot !== false };
  const shown = await useBrowser<ShownPage>(env, caller, located, input, (pool, request) => pool.read(request, wanted));
  return visited(located, describePage({ url: located.target.url, ...shown }));
}

/** The session's page as it is now, or undefined when it has none open. */
export async function peekAtPage(env: Bindings, caller: Caller, sessionId: string): Promise<WebmcpReply | undefined> {
  const shown = unsettle(await poolOf(env).peek(pageKey(caller, sessionId)));
  return shown && describePage({ ...shown, queuedMs: 0 });
}

/** Calls one of the page's tools, if it has the permission that it needs. `endpoint` names a page other than the home page. */
export async function callPageTool(
  env: Bindings,
  caller: Caller,
  input: CallInput & PageOptions,
  beforeWrite: BeforeWrite,
): Promise<CallReply> {
  const { domain, endpoint: url, headers, tool, arguments: given = {} } = input;
  const located = await locatePage(env, caller, { domain, url, headers }, 'endpoint');
  // Only the pool has seen the page's hints, so here the name decides.
  const named = { name: tool };
  if (knownEffect(named) !== 'read')
    await beforeWrite({ transport: 'webmcp', mayOrder: mayOrder(named), idempotencyKey: null });
  const permission = { allow_purchase: input.allow_purchase, allow_tools: input.allow_tools };
  const called = await useBrowser<CalledTool>(env, caller, located, { ...input, hasEffect: true }, (pool, request) =>
    pool.call(request, tool, given, permission),
  );
  const result = called.text === undefined ? null : readResult(called.text);
  const failure = called.failure ?? reportedError(result);
  const invalid = called.tool && argumentsProblem(called.tool.input_schema, given);
  const timeout = failure?.code.endsWith('_timeout') ? toolProblem('timeout') : undefined;
  const reply: CallReply = {
    ok: !failure,
    ...(failure && { failure }),
    transport: 'webmcp',
    result,
    payload: payloadOf(result, jsonValueOf),
    fallback: null,
    problems: [invalid, timeout].filter((problem) => problem !== undefined),
    advice: called.advice ?? [],
    hold: null,
    exchanges: [],
  };
  return visited(located, reply, { tool, arguments: given }).reply;
}

function describePage({ failure, snapshot, ...page }: Served<ShownPage>): WebmcpReply {
  const registered = failure ? [] : (snapshot?.tools ?? []);
  const { quality, each } = gradeTools(registered);
  const tools = registered.flatMap(({ needsPerson: _needsPerson, readOnly, ...tool }, index) => {
    const graded = each[index];
    return graded ? { ...tool, ...classifyTool({ ...tool, readOnly }), quality: graded } : [];
  });
  return {
    ok: !failure,
    ...(failure && { failure }),
    url: page.url ?? null,
    title: snapshot?.title ?? null,
    model_context: snapshot !== undefined && usesModelContext(snapshot),
    api: snapshot?.offered ? (snapshot.native ? 'native' : 'polyfill') : null,
    tools,
    quality: failure ? null : quality,
    advice: page.advice ?? [],
    screenshot: page.screenshot ?? null,
    attempts: page.attempts ?? 0,
    queued_ms: page.queuedMs,
  };
}

export function visited<Reply>({ address, target }: Located, reply: Reply, sent?: object): PageVisit<Reply> {
  const { secrets } = new Keyring(address, target.headers);
  secrets.hidePayment(sent);
  return { reply: secrets.mask(reply), merchant: target.merchant };
}

/** The browser turns every result into text, so JSON is read back and prose is left as it is. */
function readResult(text: string): unknown {
  if (text === 'undefined') return null;
  const value = jsonValueOf(text);
  return value === undefined ? text : value;
}

/** Many pages answer in the shape of an MCP result. */
function reportedError(result: unknown): Failure | undefined {
  if (asObject(result).isError !== true) return undefined;
  return webmcpFailure('tool_error', { detail: `It said: ${clip(textsOf(result).join(' '), 500)}` });
}
