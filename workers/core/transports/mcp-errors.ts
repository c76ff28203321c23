import { mcpFailure } from '../failures/mcp.ts';
import type { Answer } from '../http/outbound.ts';
import { asObject, asString, isContainer, isObject } from '../json.ts';
import { saysBusinessOutcome } from '../ucp/business-outcomes.ts';
import { textsOf } from '../ucp/payload.ts';
import { readResource } from '../ucp/resource.ts';
import { type CallError, inconclusive, refused, type StoreConnection, transportFailed } from './connection.ts';
import type { RpcReply } from './json-rpc.ts';
import {
  CLIENT_CASES,
  detailsOf,
  GATEWAY_CASES,
  isDenied,
  negotiationFailure,
  readStoreError,
  STATUSES_OF_OUTCOMES,
  type StoreError,
  soundsUnauthorized,
  unauthorizedFailure,
  wantsHeader,
} from './store-errors.ts';

const METHOD_NOT_FOUND = -32601;
const INVALID_PARAMS = -32602;
const INTERNAL_ERROR = -32603;

// Anchored, because "payment method not found" and "Error in tool x: cart not found" are about something else, and an
// unknown tool is the one answer after which an order may be sent again.
const UNKNOWN_TOOL =
  /(^|: )((unknown|unsupported|unrecogni[sz]ed|no such) tool\b|(the )?tool:? ([^\s:]+ )?(was |is )?(not found|not registered|does not exist|unknown)|no tool (named|called|found))|^method not found/i;
const BAD_ARGUMENTS =
  /invalid (tool )?(arguments?|param(eter)?s?|input)|validation (error|failed)|missing required (argument|param|propert|field)/i;

function unauthorized(storeError: StoreError): CallError {
  return refused(unauthorizedFailure('mcp', storeError));
}

function httpError(storeError: StoreError): CallError {
  const { status } = storeError;
  const cause =
    GATEWAY_CASES[status] ?? CLIENT_CASES[status] ?? (status === 404 || status === 405 ? 'no_route' : undefined);
  const failure = mcpFailure('http_error', { ...detailsOf(storeError), case: cause });
  // Going to REST at once would ignore the wait that the store asked for.
  return status === 429 && storeError.retryAfter ? inconclusive(failure) : transportFailed(failure);
}

/** Judges an error by what it says first, and by its HTTP status last. */
function classifyStoreError(storeError: StoreError): CallError {
  const { status, rpcCode, words } = storeError;
  const details = detailsOf(storeError);
  const negotiation = negotiationFailure(storeError);
  if (negotiation) return refused(negotiation);
  if (isDenied(storeError)) return unauthorized(storeError);
  if (rpcCode === INTERNAL_ERROR) return inconclusive(mcpFailure('internal_error', details));
  if (rpcCode === METHOD_NOT_FOUND || UNKNOWN_TOOL.test(words)) {
    return { failure: mcpFailure('tool_not_found', details), fallsBack: true, mayHaveRun: false };
  }
  if ((rpcCode === INVALID_PARAMS || STATUSES_OF_OUTCOMES.includes(status)) && saysBusinessOutcome(words))
    return refused(mcpFailure('business_outcome', details));
  if (rpcCode === INVALID_PARAMS && !/output validation/i.test(words)) {
    return refused(mcpFailure('invalid_arguments', details));
  }
  if (soundsUnauthorized(storeError) || wantsHeader(storeError)) return unauthorized(storeError);
  if (rpcCode === undefined && BAD_ARGUMENTS.test(words)) return refused(mcpFailure('invalid_arguments', details));
  if (rpcCode !== undefined && status >= 300) return httpError(storeError);
  return inconclusive(mcpFailure('tool_error', details));
}

/** An "unknown tool" that names some other tool came from inside the one that was called, which therefore ran. */
export function blamesAnotherTool(said: string, tool: string): boolean {
  const names = said.slice(Math.max(said.search(UNKNOWN_TOOL), 0)).match(/(?<![\w.-])[a-z][\w.-]*_[a-z]+/gi) ?? [];
  const named = names.find((name) => !/not_found|^unknown_|^invalid_/i.test(name));
  return named !== undefined && !tool.includes(named);
}

/** Why a reply that is not a result failed. */
export function errorOfReply(connection: StoreConnection, reply: Exclude<RpcReply, { kind: 'result' }>): CallError {
  if (reply.kind === 'failed') return reply.error;
  if (reply.kind === 'error') {
    const { code, message, data } = reply.error;
    return classifyStoreError({ ...readStoreError(connection, reply.answer, data, message), rpcCode: code });
  }
  const storeError = readStoreError(connection, reply.answer, reply.body);
  if (storeError.status < 300) return transportFailed(mcpFailure('invalid_jsonrpc', { detail: reply.why }));
  const negotiation = negotiationFailure(storeError);
  if (negotiation) return refused(negotiation);
  return isDenied(storeError) || (storeError.status < 500 && wantsHeader(storeError))
    ? unauthorized(storeError)
    : httpError(storeError);
}

/** Stores set `isError` around usable checkouts and business errors, so the payload decides. */
function isBusinessOutcome(payload: unknown): boolean {
  const { id, status, lineItems, raw } = readResource(payload);
  const hasMessages = Array.isArray(raw.messages) && raw.messages.some(isObject);
  return hasMessages || (id !== null && (status !== null || lineItems !== null));
}

/** Some servers never set `isError`, and answer `{"error": "…"}` with nothing else of substance. */
function isBareError(payload: unknown): boolean {
  const { error, id, ...others } = asObject(payload);
  const hasError = isObject(error) ? Object.keys(error).length > 0 : Boolean(asString(error));
  return hasError && id === undefined && !Object.values(others).some(isContainer);
}

/** Null when the result is the tool's answer, even if that answer is "out of stock". */
export function errorOfResult(
  connection: StoreConnection,
  answer: Answer,
  result: unknown,
  payload: unknown,
  isListed = true,
): CallError | null {
  if (!isContainer(result)) {
    return transportFailed(mcpFailure('invalid_jsonrpc', { detail: 'Its `result` is not an object.' }));
  }
  const { isError, resultType } = asObject(result);
  if (resultType === 'input_required') return refused(mcpFailure('tool_error', { case: 'input_required' }));
  const isFailure = isError === true || isBareError(payload);
  if ((!isFailure && isListed) || isBusinessOutcome(payload)) return null;
  const text = textsOf(result).join(' ');
  // The MCP SDK turns a handler's protocol error into text that starts with its code.
  const [prefix = '', code] = /^MCP error (-\d{1,9}): /.exec(text) ?? [];
  const storeError = readStoreError(connection, answer, payload ?? text.slice(prefix.length));
  const withWords = storeError.words ? storeError : readStoreError(connection, answer, text);
  if (!isFailure && withWords.words.replace(/^error: /i, '').search(UNKNOWN_TOOL) !== 0) return null;
  return classifyStoreError({ ...withWords, rpcCode: code ? Number(code) : undefined });
}
