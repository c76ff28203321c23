import { isPrivateHost } from '../../http/guard.ts';
import type { JsonObject } from '../../json.ts';

// How Cartwright describes itself as an OAuth client: in its Client ID Metadata Document, and when it registers.

/** Under /profiles/, with the other documents that stores fetch from us. */
export const CLIENT_METADATA_FILE = 'oauth-client.json';

export function redirectUriAt(origin: string): string {
  return `${origin}/connect/callback`;
}

/** The document's address, which is the client id. Undefined where an authorization server could not fetch it. */
export function clientIdAt(origin: string): string | undefined {
  const url = new URL(`/profiles/${CLIENT_METADATA_FILE}`, origin);
  return url.protocol === 'https:' && !isPrivateHost(url.hostname) ? url.href : undefined;
}

export function describeClient(redirectUri: string): JsonObject {
  return {
    client_name: 'Cartwright',
    // An OpenID server refuses a loopback redirect URI of a web application.
    application_type: /^http:\/\/(?:localhost|127\.0\.0\.1|\[::1\])[:/]/.test(redirectUri) ? 'native' : 'web',
    redirect_uris: [redirectUri],
    grant_types: ['authorization_code', 'refresh_token'],
    response_types: ['code'],
  };
}

export function clientMetadataDocument(origin: string): JsonObject | undefined {
  const client_id = clientIdAt(origin);
  if (!client_id) return undefined;
  return {
    client_id,
    client_uri: origin,
    ...describeClient(redirectUriAt(origin)),
    token_endpoint_auth_method: 'none',
  };
}
