import { asString } from '../../json.ts';
import { clip, plural } from '../../text.ts';
import type { Path } from '../../ucp/profile/read.ts';
import { type Check, type Flaw, fail, issuesUnder, quoted, warn } from './check.ts';

function repeats(entries: { id: unknown; path: Path }[], what: string): Flaw[] {
  const seen = new Set<unknown>();
  return entries.flatMap(({ id, path }) => {
    const repeated = typeof id === 'string' && seen.has(id);
    seen.add(id);
    return repeated ? [warn(`The ${what} ${quoted(id)} is used twice.`, path)] : [];
  });
}

export const credentialChecks: Check[] = [
  {
    id: 'payment-handlers',
    title: 'Payment handlers are well formed',
    level: 'fail',
    why: "An agent pays through a handler, which it names by `id`. With none, the buyer finishes on the store's own page.",
    fix: 'Give each handler an `id` of its own and a dated `version`. From 2026-01-23 they go in `ucp.payment_handlers`, which is required and may be `{}`.',
    judge(subject) {
      const { handlers } = subject.profile;
      const first = subject.version === '2026-01-11';
      const malformed = first ? issuesUnder(subject, 'payment') : issuesUnder(subject, 'ucp', 'payment_handlers');
      if (first && handlers.length === 0 && malformed.length === 0)
        return { skip: 'None are declared, which is allowed.' };
      const inPlace = handlers.filter(({ path }) => (path[0] === 'payment') === first);
      const misplaced = handlers.length > 0 && inPlace.length === 0;
      const where = first ? '`payment.handlers`' : '`ucp.payment_handlers`';
      return {
        flaws: [
          ...malformed,
          ...(misplaced
            ? [warn(`Agents of ${subject.version} look for handlers only in ${where}.`, handlers[0]?.path)]
            : []),
          ...repeats(
            inPlace.map(({ id, path }) => ({ id, path })),
            'id',
          ),
        ],
        sound:
          handlers.length > 0 ? `${plural(handlers.length, 'handler')} checked.` : 'There are none, which is allowed.',
      };
    },
  },
  {
    id: 'signing-keys',
    title: 'Signing keys are usable JWKs',
    level: 'fail',
    why: "Agents verify the store's webhooks and signed replies with these. Publishing none is allowed.",
    fix: 'Publish each public JWK with its own `kid`, its `kty` and its coordinates: in `signing_keys` up to 2026-04-08, and in `keys` since.',
    judge(subject) {
      const member = subject.version < '2026-08-25' ? 'signing_keys' : 'keys';
      const { keys } = subject.profile;
      const malformed = issuesUnder(subject, member).filter(
        ({ path }) => !subject.privateKeyPaths.includes(path ?? ''),
      );
      if (keys.length === 0 && malformed.length === 0) return { skip: 'None are published, which is allowed.' };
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
        flaws: [
          ...malformed,
          ...(stray
            ? [
                misplaced(`They are in \`${stray.member}\`, but ${subject.version} reads \`${member}\`.`, [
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
        sound: `${plural(inPlace.length, 'key')} checked.`,
      };
    },
  },
  {
    id: 'private-keys',
    title: 'No private key is published',
    level: 'fail',
    why: 'Anyone who reads the profile could sign as the store. Cartwright withholds the material from its own replies and records.',
    fix: 'Treat the key as stolen: make a new pair, and publish only its public half.',
    judge({ profile, privateKeyPaths }) {
      if (profile.keys.length === 0 && privateKeyPaths.length === 0) return { skip: 'No keys are published.' };
      const flaws = privateKeyPaths.map((path) => ({ ...fail(`${clip(path, 120)} is private key material.`), path }));
      return { flaws, sound: 'The keys have public members only.' };
    },
  },
];
