import type { PageRequirements } from './requirement.ts';

export const signatures = {
  title: 'Signatures',
  page: 'signatures',
  requirements: [
    ['ES256 signatures can be verified', ['signature-es256', 'signature-checked']],
    ["A platform's key of an unknown type does not spoil its other keys", ['signature-other-keys']],
    ['Public keys are JWKs', ['profile-signing-keys', 'key-curve']],
    ['Webhooks are signed', ['webhook-signature']],
    ['A signature covers the required components', ['webhook-signature', 'reply-signature']],
    [
      '`Content-Digest` is SHA-256, over the bytes that are sent',
      ['webhook-headers', 'webhook-signature', 'reply-signature'],
    ],
    ['No proxy rewrites a signed body', ['reply-signature', 'signature-checked']],
    ['ECDSA signatures are raw r and s, not DER', ['webhook-signature', 'reply-signature']],
    ['Ed25519 signatures are in the standard 64 bytes', ['webhook-signature', 'reply-signature']],
    ["A store's `UCP-Agent` is a quoted URL of its well-known profile", ['webhook-headers']],
    ['A reused idempotency key is compared by its payload', ['idempotent-conflict']],
    [
      'A Web Bot Auth signature has its agent, thumbprint, times and tag',
      { unchecked: 'Such a signature is verified, but only as a plain one.' },
    ],
  ],
} satisfies PageRequirements;
