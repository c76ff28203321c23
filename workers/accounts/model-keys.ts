import type { ModelChoice, ModelKey, ModelKeyInput, Provider } from '../contract/runs.ts';
import { type ModelAccess, PROVIDERS } from '../core/agent/providers/addresses.ts';
import { readBaseUrl } from '../core/agent/providers/base-url.ts';
import { invalidField } from '../core/request-error.ts';
import { openDatabase } from '../db/database.ts';
import { findModelKey, upsertModelKey } from '../db/model-keys.ts';
import type { Bindings } from '../runtime/bindings.ts';
import { seal, unseal } from '../runtime/seal.ts';
import { settingsOf } from '../runtime/settings.ts';

const SHORTEST_HINTED_KEY = 20;

function purposeOf(workspaceId: string, provider: Provider): string {
  return `model key ${workspaceId} ${provider}`;
}

export async function saveModelKey(
  env: Bindings,
  workspaceId: string,
  provider: Provider,
  { api_key: key, base_url: given }: ModelKeyInput,
): Promise<ModelKey> {
  const address = readBaseUrl(settingsOf(env).CARTWRIGHT_MODE, provider, given, 'base_url');
  const baseUrl = address === PROVIDERS[provider].baseUrl ? null : address;
  const hint = key.length >= SHORTEST_HINTED_KEY ? key.slice(-4) : '';
  const sealedKey = seal(env, purposeOf(workspaceId, provider), key);
  const createdAt = new Date().toISOString();
  await upsertModelKey(openDatabase(env.DB), { workspaceId, provider, baseUrl, sealedKey, hint, createdAt });
  return { provider, base_url: baseUrl, hint, created_at: createdAt };
}

/** Completes a choice of model from the workspace's saved key, which goes only to the address it was saved with. */
export async function accessTo(
  env: Bindings,
  workspaceId: string,
  { provider, name, base_url: given, api_key: ownKey }: Exclude<ModelChoice, 'scripted'>,
  field = 'model',
): Promise<ModelAccess> {
  const saved = ownKey ? undefined : await findModelKey(openDatabase(env.DB), workspaceId, provider);
  const baseUrl = readBaseUrl(settingsOf(env).CARTWRIGHT_MODE, provider, given ?? saved?.baseUrl, `${field}.base_url`);
  const { title, baseUrl: usualUrl, needsKey } = PROVIDERS[provider];
  const applies = saved !== undefined && (saved.baseUrl ?? usualUrl) === baseUrl;
  const apiKey = ownKey ?? (applies ? unseal(env, purposeOf(workspaceId, provider), saved.sealedKey) : undefined);
  if (apiKey || !needsKey) return { provider, name, baseUrl, apiKey };
  const why = saved && !applies ? ' The saved one is for another address.' : '';
  throw invalidField(`${field}.api_key`, `${title} needs a key. Give one for this run, or save one in Settings.${why}`);
}
