import type { Exchange } from '../../contract/common.ts';
import type { JsonObject } from '../json.ts';
import { byteLength } from '../text.ts';

const TRUNCATED = 'Cut short when it was recorded.';
const UNKNOWN_SIZE = { httpVersion: 'HTTP/1.1', cookies: [], headersSize: -1, bodySize: -1 };

function pairs(entries: Iterable<[string, string]>): { name: string; value: string }[] {
  return Array.from(entries, ([name, value]) => ({ name, value }));
}

function harRequest({ method, url, headers, body, truncated }: Exchange['request']): JsonObject {
  return {
    method,
    url,
    headers: pairs(Object.entries(headers)),
    queryString: URL.canParse(url) ? pairs(new URL(url).searchParams) : [],
    ...UNKNOWN_SIZE,
    ...(body !== null && {
      postData: { mimeType: headers['content-type'] ?? '', text: body, ...(truncated && { comment: TRUNCATED }) },
    }),
  };
}

/** HAR has no way to say "no response", so this writes status 0, as browsers do. */
function harResponse(response: Exchange['response']): JsonObject {
  const { status = 0, headers = {}, body = '', truncated = false } = response ?? {};
  return {
    status,
    statusText: '',
    headers: pairs(Object.entries(headers)),
    redirectURL: headers.location ?? '',
    ...UNKNOWN_SIZE,
    content: {
      size: byteLength(body),
      mimeType: headers['content-type'] ?? 'x-unknown',
      text: body,
      ...(truncated && { comment: TRUNCATED }),
    },
  };
}

/** One exchange as an entry of a HAR 1.2 log. Only waiting and receiving were measured. */
export function harEntry(exchange: Exchange, comment: string): JsonObject {
  const wait = Math.min(exchange.wait_ms ?? exchange.duration_ms, exchange.duration_ms);
  return {
    startedDateTime: exchange.started_at,
    time: exchange.duration_ms,
    request: harRequest(exchange.request),
    response: harResponse(exchange.response),
    cache: {},
    timings: { send: 0, wait, receive: exchange.duration_ms - wait },
    comment,
    _id: exchange.id,
    _transport: exchange.transport,
  };
}
