import { z } from 'zod';
import { privateMembers } from '../profile/private-keys.ts';
import type { Version } from '../versions.ts';
import { envelope, firstHandler } from './envelope.ts';
import { issuesOf, type SchemaIssue } from './issues.ts';
import { addIssue, allText, eraOf, list, memoized, object, ruled, text, when } from './parts.ts';

const KEY_NEEDS = new Map([
  ['EC', ['crv', 'x', 'y']],
  ['OKP', ['crv', 'x']],
]);

const CURVE_ALGORITHMS = new Map([
  ['P-256', 'ES256'],
  ['P-384', 'ES384'],
  ['Ed25519', 'EdDSA'],
]);

const earlyKey = object(
  { kid: text, kty: text },
  { ...allText('crv', 'x', 'y', 'n', 'e', 'alg'), use: z.enum(['sig', 'enc']) },
);

const publicKey = ruled(object({ kid: text, kty: text }, allText('crv', 'x', 'y', 'alg', 'use')), (jwk, context) => {
  const needs = typeof jwk.kty === 'string' ? KEY_NEEDS.get(jwk.kty) : undefined;
  for (const member of needs ?? []) if (!(member in jwk)) addIssue(context, 'is missing', [member], 'missing');
  const algorithm = typeof jwk.crv === 'string' && CURVE_ALGORITHMS.get(jwk.crv);
  if (algorithm && 'alg' in jwk && jwk.alg !== algorithm)
    addIssue(context, `must be ${algorithm} for this curve`, ['alg']);
  for (const member of privateMembers(jwk)) addIssue(context, 'is private key material', [member]);
});

const profileModel = memoized((version: Version) => {
  const era = eraOf(version);
  return object(
    { ucp: envelope(era, 'profile') },
    {
      ...(era.august ? { keys: list(publicKey) } : { signing_keys: list(earlyKey) }),
      ...when(!era.january23, { payment: object({}, { handlers: list(firstHandler) }) }),
    },
  );
});

/** Everything that keeps a document from being a business profile of this version. */
export function validateProfile(version: Version, document: unknown): SchemaIssue[] {
  return issuesOf(profileModel(version), document);
}
