import type { EventOf } from '../../contract/timeline.ts';
import { parseAddress } from '../http/address.ts';
import { Keyring } from '../http/keyring.ts';
import type { JsonObject } from '../json.ts';

type Target = EventOf<'call'>['target'];

export interface StoreRequest extends Target {
  headers?: Record<string, string>;
  tool?: string;
  arguments?: JsonObject;
}

export interface RequestOnRecord {
  merchant: string | null;
  target: Target;
  arguments: JsonObject;
}

/** What the timeline may keep of a request: it hides what the HTTP client hides in the exchanges. */
export function requestOnRecord(request: StoreRequest): RequestOnRecord {
  const field = (['domain', 'endpoint', 'url'] as const).find((name) => request[name] !== undefined);
  const typed = field && request[field];
  if (!field || !typed) return { merchant: null, target: {}, arguments: {} };
  const address = parseAddress(typed, field);
  const { secrets } = new Keyring(address, request.headers);
  // The tool's name may be all that says that a `token` pays.
  const call = { tool: request.tool, arguments: request.arguments ?? {} };
  const { arguments: args } = secrets.hidePayment(call) ?? call;
  return secrets.mask({
    merchant: address.host,
    target: { [field]: address.authorization ? address.url : typed.trim() },
    arguments: args,
  });
}
