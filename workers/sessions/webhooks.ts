import type { Exchange } from '../contract/common.ts';
import { Secrets } from '../core/http/secrets.ts';
import type { RequestContext } from '../core/inspect/request-context.ts';
import { asObject, type JsonObject, tryParse } from '../core/json.ts';
import { fromJson, toJson } from '../core/json-text.ts';
import { settle } from '../core/request-error.ts';
import { clip } from '../core/text.ts';
import { readId } from '../core/ucp/payload.ts';
import { inboxProfileUrl, webhookUrl } from '../core/webhooks/address.ts';
import { MAX_WEBHOOKS } from '../core/webhooks/inboxes.ts';
import type { Posted } from '../core/webhooks/receive.ts';
import type { SessionState } from './state.ts';

const MAX_KEYS_LENGTH = 32 * 1024;

/** What it takes to check one store's webhooks, as of the last reading of its profile. */
interface Sender {
  merchant: string;
  version: string;
  url: string;
  keys: JsonObject[];
}

/** Each store has an inbox of its own in a session, so that none can speak for another. */
export function inboxNamer(state: SessionState): RequestContext['nameInbox'] {
  const { id: objectId, storage } = state.ctx;
  return ({ merchant, version, profileUrl }, keys) => {
    if (state.deleted) return profileUrl;
    const id = storage.kv.get<string>(`inbox-of/${merchant}`) ?? objectId + crypto.randomUUID().replaceAll('-', '');
    const url = webhookUrl(new URL(profileUrl).origin, id);
    const sender: Sender = { merchant, version, url, keys: toJson(keys).length > MAX_KEYS_LENGTH ? [] : keys };
    storage.kv.put(`inbox-of/${merchant}`, id);
    storage.kv.put(`inbox/${id}`, toJson(sender));
    return inboxProfileUrl(profileUrl, id);
  };
}

/** Adds a webhook to the timeline, and gives the HTTP status to answer it with. */
export async function recordWebhook(state: SessionState, inbox: string, posted: Posted): Promise<number> {
  const { kv } = state.ctx.storage;
  const kept = state.deleted ? undefined : kv.get<string>(`inbox/${inbox}`);
  if (!kept) return 410;
  const hasRoom = 'value' in (await settle(() => state.assertRoom()));
  const count = kv.get<number>(`inbox-count/${inbox}`) ?? 0;
  if (!hasRoom || count >= MAX_WEBHOOKS) return 429;
  kv.put(`inbox-count/${inbox}`, count + 1);

  const { merchant, url, ...terms } = fromJson<Sender>(kept);
  const at = new Date().toISOString();
  const { verifyWebhook } = await import('../core/webhooks/verify.ts');
  const signature = await verifyWebhook({ ...posted, url }, { ...terms, now: Date.now() });
  const secrets = new Secrets(merchant);
  const exchange: Exchange = {
    id: crypto.randomUUID(),
    transport: 'webhook',
    request: {
      method: 'POST',
      url,
      headers: secrets.maskHeaders(posted.headers, 'request'),
      body: secrets.maskRecord(posted.body),
    },
    response: { status: 200, headers: {}, body: '', truncated: false },
    started_at: at,
    duration_ms: 0,
  };
  const id = readId(asObject(tryParse(posted.body)).id);
  const event = { type: 'webhook' as const, at, merchant, order_id: id && clip(id), signature, exchanges: [exchange] };
  // It belongs after the call that placed the order, and the store may want our answer before it gives its own.
  state.ctx.waitUntil(
    state.afterRequests().then(() => settle(() => state.withRoom(async () => state.record(() => event)))),
  );
  return 200;
}
