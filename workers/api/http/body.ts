import { parseJson } from '../../core/http/parse-json.ts';
import { limits } from '../../core/limits.ts';
import { RequestError } from '../../core/request-error.ts';
import type { ApiContext } from './context.ts';

/** Reads a JSON body within the limits, and leaves it where the route's validator looks for it. */
export async function readJsonBody(c: ApiContext): Promise<void> {
  if (!c.req.raw.body) return;
  const text = await readCapped(c.req.raw);
  // The validator would parse the text again, so it is given the value.
  const keep = (value: unknown): void => void Object.assign(c.req, { json: async () => value });
  Object.assign(c.req.bodyCache, { text: Promise.resolve(text) });
  if (text === '') return keep({});
  if (!/^application\/json\b/i.test(c.req.header('content-type') ?? '')) {
    throw new RequestError(415, 'not_json', 'Send the body as JSON, with the header Content-Type: application/json.');
  }
  const parsed = parseJson(text);
  if (!parsed.ok) throw new RequestError(400, 'invalid_json', `The body is not usable JSON. ${parsed.message}`);
  keep(parsed.value);
}

export async function readCapped(request: Request): Promise<string> {
  const decoder = new TextDecoder();
  let text = '';
  let bytes = 0;
  for await (const chunk of request.body ?? []) {
    bytes += chunk.byteLength;
    // A little more is read and dropped, so that a client still sending gets the answer and not a reset.
    if (bytes > 16 * limits.apiRequestBytes) break;
    if (bytes <= limits.apiRequestBytes) text += decoder.decode(chunk, { stream: true });
  }
  if (bytes > limits.apiRequestBytes)
    throw new RequestError(413, 'request_too_large', 'A request may be 1 MiB at most.');
  return text + decoder.decode();
}
