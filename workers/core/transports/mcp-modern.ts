import { asArray, asObject, isObject, type JsonObject } from '../json.ts';
import type { RpcReply } from './json-rpc.ts';

/** The revision of MCP that has no handshake: each request says for itself what `initialize` used to. */
export const MODERN_REVISION = '2026-07-28';

const HEADER_NAME = /^[!#$%&'*+.^_`|~0-9A-Za-z-]+$/;

export function refusesForRevision(reply: RpcReply): boolean {
  return reply.kind === 'error' && asArray(asObject(reply.error.data).supported).includes(MODERN_REVISION);
}

function headerValue(text: string): string {
  if (/^[\x20-\x7e]+$/.test(text) && text === text.trim() && !text.startsWith('=?base64?')) return text;
  const bytes = Array.from(new TextEncoder().encode(text), (byte) => String.fromCharCode(byte));
  return `=?base64?${btoa(bytes.join(''))}?=`;
}

/** A schema can ask, with `x-mcp-header`, for an argument to be repeated in a header. */
function mirroredArguments(schema: unknown, value: unknown): [string, string][] {
  const properties = asObject(asObject(schema).properties);
  return Object.entries(asObject(value)).flatMap(([name, argument]): [string, string][] => {
    const field = asObject(properties[name]);
    if (isObject(argument)) return mirroredArguments(field, argument);
    const header = field['x-mcp-header'];
    if (typeof header !== 'string' || !HEADER_NAME.test(header) || argument === null || Array.isArray(argument))
      return [];
    return [[`mcp-param-${header.toLowerCase()}`, headerValue(String(argument))]];
  });
}

export function modernRequest(
  method: string,
  params: JsonObject | undefined,
  clientInfo: JsonObject,
  inputSchema: unknown,
): { params: JsonObject; headers: Record<string, string> } {
  const _meta = {
    ...asObject(params?._meta),
    'io.modelcontextprotocol/protocolVersion': MODERN_REVISION,
    'io.modelcontextprotocol/clientCapabilities': {},
    'io.modelcontextprotocol/clientInfo': clientInfo,
  };
  const headers = {
    'mcp-method': method,
    ...(typeof params?.name === 'string' && { 'mcp-name': headerValue(params.name) }),
    ...Object.fromEntries(mirroredArguments(inputSchema, params?.arguments)),
  };
  return { params: { ...params, _meta }, headers };
}
