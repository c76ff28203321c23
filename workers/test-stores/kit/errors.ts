export type Severity = 'recoverable' | 'requires_buyer_input' | 'requires_buyer_review' | 'unrecoverable';

export interface Message {
  type: 'error' | 'warning' | 'info';
  code: string;
  content: string;
  path?: string;
  severity?: Severity;
  presentation?: 'disclosure';
}

export function errorMessage(
  code: string,
  content: string,
  path?: string,
  severity: Severity = 'recoverable',
): Message {
  return { type: 'error', code, content, path, severity };
}

/** A business outcome that leaves no resource to return, such as an unknown id. It is answered with HTTP 200. */
export class Rejection extends Error {
  readonly detail: Message;

  constructor(code: string, content: string, path?: string) {
    super(content);
    this.detail = errorMessage(code, content, path, 'unrecoverable');
  }
}

const PROTOCOL_ERRORS = {
  invalid_profile_url: { status: 400, rpcCode: -32001 },
  profile_unreachable: { status: 424, rpcCode: -32001 },
  profile_malformed: { status: 422, rpcCode: -32001 },
  version_unsupported: { status: 422, rpcCode: -32001 },
  invalid_request: { status: 400, rpcCode: -32602 },
  request_too_large: { status: 400, rpcCode: -32602 },
  unknown_operation: { status: 404, rpcCode: -32602 },
  idempotency_conflict: { status: 409, rpcCode: -32000 },
  internal_error: { status: 500, rpcCode: -32603 },
};

export interface Wire {
  status: number;
  rpcCode: number;
  headers?: Record<string, string>;
}

/** A request that the store will not run: an HTTP error on REST, and a JSON-RPC error on MCP. */
export class ProtocolError extends Error {
  readonly code: string;
  readonly wire: Wire;

  constructor(code: string, content: string, wire: Wire) {
    super(content);
    this.code = code;
    this.wire = wire;
  }

  get body(): { code: string; content: string } {
    return { code: this.code, content: this.message };
  }
}

export function protocolError(code: keyof typeof PROTOCOL_ERRORS, content: string): ProtocolError {
  return new ProtocolError(code, content, PROTOCOL_ERRORS[code]);
}
