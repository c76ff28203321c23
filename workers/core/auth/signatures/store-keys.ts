import type { HttpState } from '../../http/keyring.ts';
import { parseJson } from '../../http/parse-json.ts';
import { asObject, type JsonObject, objectsIn } from '../../json.ts';
import { toJson } from '../../json-text.ts';
import { limits } from '../../limits.ts';

/** The keys in the store's profile: from this visit's own reading of it, else from the cache, else asked for. */
export async function storeKeys({ env, address, httpClient }: HttpState): Promise<JsonObject[]> {
  const cacheKey = toJson(['store-keys', address.url, httpClient.credentialKey]);
  const seen = httpClient.exchanges.flatMap(({ transport, response }) =>
    transport === 'manifest' && response?.status === 200 ? keysIn(response.body) : [],
  );
  const cached = seen.length > 0 ? undefined : env.cache.get<JsonObject[]>(cacheKey);
  if (cached) return cached;
  const url = `${address.origin}/.well-known/ucp`;
  const fetched =
    seen.length > 0
      ? undefined
      : await httpClient.send({ transport: 'manifest', method: 'GET', url, maxBytes: limits.profileBytes });
  const keys = fetched?.ok ? keysIn(fetched.text) : seen;
  env.cache.set(cacheKey, keys, toJson(keys).length);
  return keys;
}

function keysIn(profile: string): JsonObject[] {
  const parsed = parseJson(profile);
  const { keys, signing_keys } = asObject(parsed.ok && parsed.value);
  return [...objectsIn(keys), ...objectsIn(signing_keys)];
}
