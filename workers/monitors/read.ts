import type { CallReply } from '../contract/call.ts';
import type { Exchange, Failure } from '../contract/common.ts';
import { ping } from '../core/audit/liveness.ts';
import { storeSaid } from '../core/failures/define.ts';
import { callTool } from '../core/inspect/call.ts';
import { connect, openClient } from '../core/inspect/connect.ts';
import type { RequestContext } from '../core/inspect/request-context.ts';
import { MADE_UP_ID } from '../core/scenarios/scenario.ts';
import { clip } from '../core/text.ts';
import { endpointFor, type Transport } from '../core/transports/connection.ts';
import { activeNames } from '../core/ucp/capabilities.ts';
import { describeMessages, isErrorOutcome, readMessages } from '../core/ucp/messages.ts';
import { operationFor } from '../core/ucp/operations.ts';
import { callOn, type ToolCall } from '../core/ucp/requests.ts';

const SEARCH: ToolCall = {
  tool: 'search_catalog',
  arguments: { catalog: { query: 'gift', pagination: { limit: 1 } } },
};
/** The first that the store declares is made. All but the search ask for something that does not exist. */
const READS: ToolCall[] = [
  SEARCH,
  ...(['cart', 'checkout', 'booking'] as const).map((kind) => callOn(kind, 'get', MADE_UP_ID)),
  { tool: 'lookup_catalog', arguments: { catalog: { ids: [MADE_UP_ID] } } },
];

const NOT_FOUND = /not.?found|unknown|no such|(does not|doesn't) exist|expired|invalid|\bno \w+ (matches|with)/i;
const NAMES_A_RESOURCE = /cart|checkout|booking|session|product|resource|not_found|\bid\b/i;
/** A framework's own 404 quotes the path, and with it the name of the resource. */
const NAMES_A_ROUTE = /\broute\b|\bno (endpoint|handler|static)\b/i;

const EXPRESS_404 = /\bCannot (GET|POST) \//;

/** What came of one harmless read over each transport. */
export interface Reading {
  failure?: Failure;
  /** Why a read showed nothing either way. */
  note?: string;
  answered: Transport[];
  latencyMs: number;
  /** Of the read that failed or showed nothing. */
  exchanges: Exchange[];
}

/**
 * "There is no such cart" is the right answer, in whichever form it comes, and "there is no such route" is a fault. A bare
 * 404 may be either, and some stores answer 403 for any id that is not the caller's.
 */
function answerToUnknownId(
  { code, status = 0, store_message: words = '' }: Failure,
  body = '',
): 'right' | 'unclear' | 'wrong' {
  const isNoRoute = status === 404 && (NAMES_A_ROUTE.test(words) || EXPRESS_404.test(body));
  if (status >= 500 || status === 401 || code === 'tool_not_found' || isNoRoute) return 'wrong';
  if (code === 'invalid_arguments' || code === 'business_outcome' || status === 410) return 'right';
  if (status === 403) return 'unclear';
  if (NAMES_A_RESOURCE.test(words) && NOT_FOUND.test(words)) return 'right';
  return code === 'path_not_found' || code === 'tool_error' || NOT_FOUND.test(words) ? 'unclear' : 'wrong';
}

/** `isRefusal` when the store is running, and may be within its rights to answer so. */
function faultOf(
  read: ToolCall,
  { failure, payload, transport, exchanges }: CallReply,
  hasCredentials: boolean,
): { failure: Failure; isRefusal: boolean } | undefined {
  if (!failure) {
    if (read !== SEARCH || !isErrorOutcome(payload)) return undefined;
    const message = storeSaid(clip(describeMessages(readMessages(payload)), 400)) ?? 'The store gave no reason.';
    const fix = 'Answer a search with `products`, which may be empty.';
    return { failure: { layer: transport ?? 'mcp', code: 'business_outcome', message, fix }, isRefusal: true };
  }
  if (failure.layer === 'platform') return { failure, isRefusal: true };
  const answer = read === SEARCH ? 'wrong' : answerToUnknownId(failure, exchanges.at(-1)?.response?.body);
  if (failure.code === 'unauthorized' || failure.layer === 'auth')
    return { failure, isRefusal: !hasCredentials || answer === 'unclear' };
  return answer === 'right' ? undefined : { failure, isRefusal: answer === 'unclear' };
}

/** A refusal is a failure over a transport that `answeredBefore`. Over any other it only keeps us from looking. */
export async function readOverEach(
  domain: string,
  requestContext: RequestContext,
  answeredBefore: readonly Transport[] = [],
): Promise<Reading> {
  const connected = await connect(await openClient({ domain }, requestContext));
  const nothing = { answered: [], latencyMs: 0, exchanges: [] };
  if (!connected.ok) {
    const { failure } = connected;
    const isRefusal = failure.code === 'no_endpoint' && answeredBefore.length === 0;
    return { ...nothing, ...(isRefusal ? { note: `Nothing could be called. ${failure.message}` } : { failure }) };
  }
  const { store, httpClient } = connected.connection;
  const active = activeNames(store.capabilities);
  const read = READS.find(({ tool }) => active.has(operationFor(tool)?.capability ?? ''));

  async function readOver(transport: Transport): Promise<Reading> {
    const url = endpointFor(store, transport, read?.tool);
    if (url === undefined) return nothing;
    if (!read) return { ...nothing, failure: await ping(httpClient, url), exchanges: httpClient.exchanges };
    const reply = await callTool({ domain, ...read, transport }, requestContext);
    const { exchanges } = reply;
    const fault = faultOf(read, reply, httpClient.hasCredentials);
    if (!fault) return { ...nothing, answered: [transport], latencyMs: exchanges.at(-1)?.duration_ms ?? 0 };
    const message = `\`${read.tool}\` failed over ${transport.toUpperCase()}. ${fault.failure.message}`;
    return fault.isRefusal && !answeredBefore.includes(transport)
      ? { ...nothing, exchanges, note: `${message} ${fault.failure.fix}` }
      : { ...nothing, exchanges, failure: { ...fault.failure, message } };
  }

  const readings = await Promise.all([readOver('mcp'), readOver('rest')]);
  const worst =
    readings.find(({ failure }) => failure && failure.status !== 429) ??
    readings.find(({ failure }) => failure) ??
    readings.find(({ note }) => note);
  return {
    ...(worst ?? nothing),
    answered: readings.flatMap(({ answered }) => answered),
    latencyMs: Math.max(...readings.map(({ latencyMs }) => latencyMs)),
  };
}
