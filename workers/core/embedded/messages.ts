import { MASK } from '../http/secrets.ts';
import { asObject, asString, isContainer, isObject, type JsonObject } from '../json.ts';
import { fromJson, toJson } from '../json-text.ts';
import { limits } from '../limits.ts';
import { isNumber, type JsonNumber } from '../numbers.ts';
import { versionHas } from '../ucp/dialect.ts';
import { type Message, readMessages } from '../ucp/messages.ts';

export type RequestId = string | JsonNumber;

export interface FrameMessage {
  method: string;
  id: RequestId | undefined;
  params: JsonObject;
  body: JsonObject;
  /** It came as JSON text, not as an object, so that is how it is answered. */
  asText: boolean;
}

const SECRET_KEY = /^(?:credential|cryptogram|cvc|cvv|ec_auth|authorization)$|(?:token|secret|password)$/i;

/** Reads what a frame posted. Pages post other things too (analytics, resizing), and those give undefined. */
export function readFrameMessage(data: unknown): FrameMessage | undefined {
  const body = plainCopy(data);
  const method = asString(body?.method);
  if (!body || !method || method.length > 256 || (body.jsonrpc !== '2.0' && !method.startsWith('ec.'))) return;
  const id = typeof body.id === 'string' || isNumber(body.id) ? body.id : undefined;
  return { method, id, params: asObject(body.params), body, asText: typeof data === 'string' };
}

/** A posted value can hold cycles, BigInts and ports, none of which belong in JSON-RPC. */
function plainCopy(data: unknown): JsonObject | undefined {
  try {
    const text = typeof data === 'string' ? data : toJson(data);
    const copy: unknown = text.length <= limits.exchangeBodyBytes ? fromJson(text) : undefined;
    return isObject(copy) ? copy : undefined;
  } catch {
    return undefined;
  }
}

export function successReply(id: RequestId, version: string, result: JsonObject): JsonObject {
  const envelope = versionHas(version, 'embeddedEnvelope') && { ucp: { version, status: 'success' } };
  return { jsonrpc: '2.0', id, result: { ...envelope, ...result } };
}

export function failureReply(id: RequestId, version: string, code: string, content: string): JsonObject {
  if (!versionHas(version, 'embeddedEnvelope')) return { jsonrpc: '2.0', id, error: { code, message: content } };
  const severity = code === 'abort_error' ? 'recoverable' : 'unrecoverable';
  const messages = [{ type: 'error', code, content, severity }];
  return { jsonrpc: '2.0', id, result: { ucp: { version, status: 'error' }, messages } };
}

export function unknownMethodReply(id: RequestId): JsonObject {
  return { jsonrpc: '2.0', id, error: { code: -32601, message: 'Method not found.' } };
}

/** The error messages of a checkout, or of the body of an `ec.error`. */
export function errorsIn(holder: unknown): Message[] {
  return readMessages(holder).filter(({ type }) => type === 'error');
}

/** Masks credentials by the name of their field, and the given secrets wherever they are echoed. */
export function maskCredentials(value: unknown, secrets: readonly string[] = [], depth = 0): unknown {
  if (typeof value === 'string') return secrets.reduce((text, secret) => text.replaceAll(secret, MASK), value);
  if (!isContainer(value)) return value;
  if (depth >= limits.jsonDepth / 2) return '[nested too deeply]';
  if (Array.isArray(value)) return value.map((item) => maskCredentials(item, secrets, depth + 1));
  return Object.fromEntries(
    Object.entries(value).map(([key, member]) => [
      key,
      SECRET_KEY.test(key) ? maskSecret(member) : maskCredentials(member, secrets, depth + 1),
    ]),
  );
}

/** A credential's `type` and the names of its fields are no secret, and are what an engineer wants to check. */
function maskSecret(secret: unknown): unknown {
  if (!isObject(secret)) return MASK;
  return Object.fromEntries(
    Object.entries(secret).map(([key, member]) => [key, key === 'type' ? (asString(member) ?? MASK) : MASK]),
  );
}
