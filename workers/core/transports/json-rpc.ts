import type { Answer } from '../http/outbound.ts';
import { asString, isObject, type JsonObject } from '../json.ts';
import { toJson } from '../json-text.ts';
import { isNumber } from '../numbers.ts';
import { type CallError, type StoreConnection, undelivered } from './connection.ts';
import { EventStream } from './event-stream.ts';
import { type Body, readBody } from './read-body.ts';

export type RpcId = string | number;

interface RpcError {
  code: number;
  message: string;
  data: unknown;
}

export type RpcReply =
  | { kind: 'result'; answer: Answer; result: unknown }
  | { kind: 'error'; answer: Answer; error: RpcError }
  /** An HTTP answer with no JSON-RPC response in it. `body` is its JSON, else its text. */
  | { kind: 'other'; answer: Answer; body: unknown; why: string }
  | { kind: 'failed'; answer?: Answer; error: CallError };

export interface RpcMessage {
  /** Absent in a notification. */
  id?: RpcId;
  method: string;
  params?: JsonObject;
}

function isError(message: JsonObject): boolean {
  return isObject(message.error) && isNumber(message.error.code) && ('jsonrpc' in message || 'id' in message);
}

/** An error may have a null id, since a server that could not read the request does not know it. */
function responseIn(value: unknown, id: RpcId | undefined): JsonObject | undefined {
  return (Array.isArray(value) ? value : [value]).filter(isObject).find((message) => {
    const matches = (typeof message.id === 'string' || typeof message.id === 'number') && `${message.id}` === `${id}`;
    return isError(message) ? matches || (message.id ?? null) === null : matches && 'result' in message;
  });
}

function whyNotJsonRpc(answer: Answer, value: unknown, isStream: boolean): string {
  if (isStream) return 'The event stream ended without a response to the request.';
  if (answer.text.trim() === '') return 'The body was empty.';
  if (value === undefined) return /^\s*</.test(answer.text) ? 'The body was a web page.' : 'The body was not JSON.';
  if (isObject(value) && 'result' in value) return "The response does not carry the request's id.";
  return 'The body was JSON with neither a `result` nor a JSON-RPC `error`.';
}

function readReply(answer: Answer, body: Body, id: RpcId | undefined, isStream: boolean): RpcReply {
  if (body.error) return { kind: 'failed', answer, error: body.error };
  const { value } = body;
  // A plain reply can only be to this request, so an error in it counts whatever id it has.
  const response = isObject(value) && isError(value) ? value : responseIn(value, id);
  if (!response) {
    return { kind: 'other', answer, body: value ?? answer.text, why: whyNotJsonRpc(answer, value, isStream) };
  }
  if (!isError(response)) return { kind: 'result', answer, result: response.result };
  const { code, message, data } = response.error as JsonObject;
  return { kind: 'error', answer, error: { code: Math.trunc(Number(code)), message: asString(message) ?? '', data } };
}

/** One POST, and the response in its body, read before the HTTP status is judged. */
export async function post(
  connection: StoreConnection,
  url: string,
  message: RpcMessage,
  headers: Record<string, string>,
  placesOrder = false,
): Promise<RpcReply> {
  const request = {
    transport: 'mcp' as const,
    method: 'POST',
    url,
    headers: { 'content-type': 'application/json', accept: 'application/json, text/event-stream', ...headers },
    body: toJson({ jsonrpc: '2.0', ...message }),
    placesOrder,
  };
  const events = new EventStream(connection, request, (value) => responseIn(value, message.id) !== undefined);
  const answer = await events.open();
  if (!answer.ok) return { kind: 'failed', error: undelivered(answer) };
  // Servers mislabel both kinds, so the text decides.
  const isStream = /^\s*(event:|data:|id:|retry:|:)/.test(answer.text);
  if (!isStream) return readReply(answer, events.response ?? readBody(connection, answer.text), message.id, false);
  if (!events.response) events.end(answer.text);
  return readReply(answer, events.response ?? {}, message.id, true);
}
