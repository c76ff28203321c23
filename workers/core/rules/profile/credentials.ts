import { asString } from '../../json.ts';
import { clip, plural } from '../../text.ts';
import { versionHas } from '../../ucp/dialect.ts';
import type { Path } from '../../ucp/profile/read.ts';
import type { Violation } from '../rule.ts';
import { fail, issuesUnder, type ProfileRule, quoted, warn } from './profile-rule.ts';

function repeats(entries: { id: unknown; path: Path }[], what: string): Violation[] {
  const seen = new Set<unknown>();
  return entries.flatMap(({ id, path }) => {
    const repeated = typeof id === 'string' && seen.has(id);
    seen.add(id);
    return repeated ? [warn(`The ${what} ${quoted(id)} is used twice.`, path)] : [];
  });
}

export const credentialRules: ProfileRule[] = [
  {
    id: 'payment-handlers',
    title: 'Payment handlers are well formed',
    severity: 'error',
    why: "An agent pays through a handler, which it names by `id`. With none, the buyer finishes on the store's own page.",
    fix: 'Give each handler an `id` of its own and a dated `version`. From 2026-01-23 they go in `ucp.payment_handlers`, which is required and may be `{}`.',
    check(facts) {
      const { handlers } = facts.profile;
      const first = versionHas(facts.version, 'listedCapabilities');
      const malformed = first ? issuesUnder(facts, 'payment') : issuesUnder(facts, 'ucp', 'payment_handlers');
      if (first && handlers.length === 0 && malformed.length === 0) return 'None are declared, which is allowed.';
      const inPlace = handlers.filter(({ path }) => (path[0] === 'payment') === first);
      const misplaced = handlers.length > 0 && inPlace.length === 0;
      const where = first ? '`payment.handlers`' : '`ucp.payment_handlers`';
      return {
        violations: [
          ...malformed,
          ...(misplaced
            ? [warn(`Agents of ${facts.version} look for handlers only in ${where}.`, handlers[0]?.path)]
            : []),
          ...repeats(
            inPlace.map(({ id, path }) => ({ id, path })),
            'id',
          ),
        ],
        passed:
          handlers.length > 0 ? `${plural(handlers.length, 'handler')} checked.` : 'There are none, which is allowed.',
      };
    },
  },
  {
    id: 'signing-keys',
    title: 'Signing keys are usable JWKs',
    severity: 'error',
    why: "Agents verify the store's webhooks and signed replies with these. Publishing none is allowed.",
    fix: 'Publish each public JWK with its own `kid`, its `kty` and its coordinates: in `signing_keys` up to 2026-04-08, and in `keys` since.',
    check(facts) {
      const member = versionHas(facts.version, 'signingKeysMember') ? 'signing_keys' : 'keys';
      const { keys } = facts.profile;
      const malformed = issuesUnder(facts, member).filter(({ path }) => !facts.privateKeyPaths.includes(path ?? ''));
      if (keys.length === 0 && malformed.length === 0) return 'None are published, which is allowed.';
      const inPlace = keys.filter((key) => key.member === member);
      const stray = inPlace.length === 0 ? keys[0] : undefined;
      const placeholders = inPlace.flatMap(({ jwk, path }) =>
        ['x', 'y', 'n']
          .filter((name) => typeof jwk[name] === 'string' && !/^[\w-]+$/.test(jwk[name]))
          .map((name) =>
            warn(`The \`${name}\` of key ${quoted(asString(jwk.kid) ?? '')} is not base64url.`, [...path, name]),
          ),
      );
      const misplaced = member === 'keys' ? fail : warn;
      return {
        violations: [
          ...malformed,
          ...(stray
            ? [
                misplaced(`The keys are in \`${stray.member}\`, but ${facts.version} reads \`${member}\`.`, [
                  stray.member,
                ]),
              ]
            : []),
          ...repeats(
            inPlace.map(({ jwk, path }) => ({ id: jwk.kid, path })),
            'kid',
          ),
          ...placeholders,
        ],
        passed: `${plural(inPlace.length, 'key')} checked.`,
      };
    },
  },
  {
    id: 'private-keys',
    impact: 'privacy',
    title: 'No private key is published',
    severity: 'error',
    why: 'Anyone who reads the profile could sign as the store. Cartwright withholds the material from its own replies and records.',
    fix: 'Treat the key as stolen: make a new pair, and publish only its public half.',
    check({ profile, privateKeyPaths }) {
      if (profile.keys.length === 0 && privateKeyPaths.length === 0) return 'No keys are published.';
      const violations = privateKeyPaths.map((path) => ({
        ...fail(`${clip(path, 120)} is private key material.`),
        path,
      }));
      return { violations, passed: 'The keys have public members only.' };
    },
  },
];
