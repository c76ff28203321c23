import { createHash, randomBytes } from 'node:crypto';
import { signingKeyFrom } from '../../workers/core/auth/signatures/key.ts';
import { signRequest } from '../../workers/core/auth/signatures/sign.ts';
import type { CredentialSource, Signer } from '../../workers/core/http/credentials.ts';
import { invalidField } from '../../workers/core/request-error.ts';

export interface Signing {
  jwk: object;
  sign: Signer;
  credentials: CredentialSource;
}

/** A key for this run alone, or a lasting one from a secret, for a profile that is published or that stores cache. */
export async function createSigning(
  secret: string | undefined = process.env.CARTWRIGHT_SIGNING_SECRET,
): Promise<Signing> {
  if (secret && secret.length < 32) throw invalidField('CARTWRIGHT_SIGNING_SECRET', 'It needs 32 characters or more.');
  const key = await signingKeyFrom(secret ? createHash('sha256').update(secret).digest() : randomBytes(32));
  const sign: Signer = (request) => signRequest(request, key, Date.now());
  const signer = { id: key.jwk.kid, sign };
  return { jwk: key.jwk, sign, credentials: { find: async () => [signer], renew: async () => [signer] } };
}
