import { CLIENT_METADATA_FILE, clientMetadataDocument } from '../core/auth/oauth/client-metadata.ts';
import type { SigningKey } from '../core/auth/signatures/key.ts';
import { ExpiringCache } from '../core/cache.ts';
import { profileDocument } from '../core/ucp/platform-profile.ts';
import { profileWithInbox, webhookUrl } from '../core/webhooks/address.ts';
import { OWNER } from './caller.ts';
import { sha256 } from './ids.ts';
import { deriveSecret } from './seal.ts';
import { isHosted, type SettingsText, settingsOf } from './settings.ts';

const PROFILE_PATH = /^([\da-f]{32}\/)?([^/]+)$/;

const keys = new ExpiringCache<SigningKey>({ lifeMs: Number.POSITIVE_INFINITY, capacity: 1000 });

/** The server's own profile and key are the operator's. Any other workspace may be a stranger's, and has its own. */
export function hasOwnProfile(env: SettingsText, workspaceId: string): boolean {
  return isHosted(env) && workspaceId !== OWNER.workspaceId;
}

/** Where under /profiles/ a workspace's files are. Stores and public shares see it, so it is not the id itself. */
async function folderOf(env: SettingsText, workspaceId: string): Promise<string> {
  return hasOwnProfile(env, workspaceId) ? `${(await sha256(workspaceId)).slice(0, 32)}/` : '';
}

/** It comes from the deployment's secret, so every isolate has the same one and nothing is stored or looked up. */
async function keyOf(env: SettingsText, folder: string): Promise<SigningKey> {
  const name = `${folder} ${settingsOf(env).CARTWRIGHT_SECRET}`;
  const known = keys.get(name);
  if (known) return known;
  const { signingKeyFrom } = await import('../core/auth/signatures/key.ts');
  const purpose = folder ? `request signing ${folder}` : 'request signing';
  return keys.set(name, await signingKeyFrom(deriveSecret(env, purpose)));
}

/** The key that signs a workspace's requests. */
export async function platformKey(env: SettingsText, workspaceId: string): Promise<SigningKey> {
  return keyOf(env, await folderOf(env, workspaceId));
}

/** The address of the profile that publishes that key, with `{version}` in place of the version. */
export async function platformProfileUrl(env: SettingsText, workspaceId: string): Promise<string> {
  return `${settingsOf(env).CARTWRIGHT_ORIGIN}/profiles/${await folderOf(env, workspaceId)}{version}.json`;
}

/** The file at that path under /profiles/, with its folder's public key in it. Its webhooks go to `origin`. */
export async function publishedProfile(env: SettingsText, path: string, origin: string): Promise<unknown> {
  if (path === CLIENT_METADATA_FILE) return clientMetadataDocument(origin);
  const [, folder = '', file] = PROFILE_PATH.exec(path) ?? [];
  if (!file) return undefined;
  const keys = [(await keyOf(env, folder)).jwk];
  return profileWithInbox(
    file,
    (plain) => profileDocument(plain, { keys }),
    (inbox) => webhookUrl(origin, inbox),
  );
}
