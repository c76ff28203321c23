import { base64url, calculateJwkThumbprint } from 'jose';

export const ES256 = { name: 'ECDSA', namedCurve: 'P-256', hash: 'SHA-256' };

export interface SigningKey {
  privateKey: Parameters<typeof crypto.subtle.sign>[1];
  /** As the platform profile publishes it. */
  jwk: { kid: string; kty: 'EC'; crv: 'P-256'; x: string; y: string; use: 'sig'; alg: 'ES256' };
}

/** The DER of a PKCS #8 P-256 key, up to its 32 private bytes. Importing it works out the public half. */
const PKCS8_PREFIX = 'MEECAQAwEwYHKoZIzj0CAQYIKoZIzj0DAQcEJzAlAgEBBCA';

/** The same 32 secret bytes always give the same key, so no key has to be stored. */
export async function signingKeyFrom(secret: Uint8Array): Promise<SigningKey> {
  const pkcs8 = Uint8Array.from([...base64url.decode(PKCS8_PREFIX), ...secret]);
  const privateKey = await crypto.subtle.importKey('pkcs8', pkcs8, ES256, true, ['sign']);
  const { x, y } = (await crypto.subtle.exportKey('jwk', privateKey)) as { x: string; y: string };
  const point = { kty: 'EC', crv: 'P-256', x, y } as const;
  return { privateKey, jwk: { kid: await calculateJwkThumbprint(point), ...point, use: 'sig', alg: 'ES256' } };
}
