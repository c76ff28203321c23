import type { SigningKey } from '../core/auth/signatures/key.ts';
import type { JsonObject } from '../core/json.ts';
import { profileDocument } from '../core/ucp/platform-profile.ts';
import { deriveSecret } from './seal.ts';
import { type SettingsText, settingsOf } from './settings.ts';

const keys = new Map<string, SigningKey>();

/** The key that signs our requests. It comes from the deployment's secret, so every isolate has the same one. */
export async function platformKey(env: SettingsText): Promise<SigningKey> {
  const secret = settingsOf(env).CARTWRIGHT_SECRET;
  const known = keys.get(secret);
  if (known) return known;
  const { signingKeyFrom } = await import('../core/auth/signatures/key.ts');
  const key = await signingKeyFrom(await deriveSecret(env, 'request signing'));
  keys.set(secret, key);
  return key;
}

/** The file of that name under /profiles/, with our public key in it. */
export async function publishedProfile(env: SettingsText, file: string): Promise<JsonObject | undefined> {
  return profileDocument(file, { keys: [(await platformKey(env)).jwk] });
}
