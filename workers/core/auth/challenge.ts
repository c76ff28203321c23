import type { Answer } from '../http/outbound.ts';

const SIGNATURE_CODES = [
  'signature_missing',
  'signature_invalid',
  'key_not_found',
  'digest_mismatch',
  'algorithm_unsupported',
] as const;
export type SignatureCode = (typeof SIGNATURE_CODES)[number];

/** UCP's code for a refused signature, wherever in an error body the store put it. */
export function signatureCodeIn({ status, text }: Answer): SignatureCode | undefined {
  const opening = text.slice(0, 2000);
  const isError = status >= 400 || /^\{[^{]*"error"\s*:/.test(opening);
  return isError ? SIGNATURE_CODES.find((code) => opening.includes(`"${code}"`)) : undefined;
}

interface Challenge {
  realm?: string;
  error?: string;
  scopes: string[];
  resourceMetadata?: string;
}

/** Reads the parameters of a Bearer challenge in `WWW-Authenticate`. */
export function readChallenge(header = ''): Challenge {
  const parameters = new Map<string, string>();
  for (const [, name = '', quoted, bare] of header
    .slice(0, 4096)
    .matchAll(/\b(\w+) *= *(?:"((?:[^"\\]|\\.)*)"|([^\s,"]+))/g)) {
    parameters.set(name.toLowerCase(), quoted?.replace(/\\(.)/g, '$1') ?? bare ?? '');
  }
  return {
    realm: parameters.get('realm'),
    error: parameters.get('error'),
    scopes: parameters.get('scope')?.split(' ').filter(Boolean) ?? [],
    resourceMetadata: parameters.get('resource_metadata'),
  };
}
