import { jsonValueOf } from '../../http/parse-json.ts';
import { asObject, asString, objectsIn } from '../../json.ts';
import type { RawResponse } from './provider-fetch.ts';

const USUAL_WAITS_MS = [500, 1500];
/** Most rate limits count by the minute. */
const LONGEST_WAIT_MS = 65_000;

/** How long to wait before asking again. Undefined when the attempts are used up, or the provider asks for too long. */
export function retryDelay(attempt: number, response: RawResponse | undefined, now: number): number | undefined {
  const usual = USUAL_WAITS_MS[attempt];
  const asked = response && [inHeaders(response.headers, now), inGoogleError(response.text)].find((ms) => ms >= 0);
  if (usual === undefined || (asked ?? 0) > LONGEST_WAIT_MS) return undefined;
  return asked ?? usual;
}

function inHeaders(headers: Headers, now: number): number {
  const [ms, after] = [headers.get('retry-after-ms'), headers.get('retry-after')];
  if (ms || !after) return Number(ms || Number.NaN);
  return /^[\d.]+$/.test(after) ? Number(after) * 1000 : Math.max(Date.parse(after) - now, 0);
}

/** Gemini sends no header. Its compatible endpoint wraps the error in a list, and a stream sends it as its last event. */
function inGoogleError(body: string): number {
  const document = jsonValueOf(body.split(/^data:/m).at(-1) ?? '');
  const details = objectsIn(asObject(asObject([document].flat()[0]).error).details);
  const info = details.find((detail) => asString(detail['@type'])?.endsWith('google.rpc.RetryInfo'));
  const seconds = /^(\d+(?:\.\d+)?)s$/.exec(asString(info?.retryDelay) ?? '')?.[1];
  // A whole number may have been rounded down.
  return Math.ceil(Number(seconds) * 1000) + (seconds?.includes('.') ? 0 : 1000);
}
