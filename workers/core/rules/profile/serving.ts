import { clip } from '../../text.ts';
import type { Served } from '../../ucp/profile/file.ts';
import type { Result } from '../rule.ts';
import { fail, type ProfileFacts, type ProfileRule, quoted, warn } from './profile-rule.ts';

const MIN_MAX_AGE = 60;

function whenServed(check: (served: Served, facts: ProfileFacts) => Result): ProfileRule['check'] {
  return (facts) => (facts.served ? check(facts.served, facts) : 'A file does not show how it is served.');
}

export const servingRules: ProfileRule[] = [
  {
    id: 'served-https',
    explains: ['profile-endpoint-https', 'continue-url-https'],
    impact: 'money',
    title: 'The profile is served over HTTPS',
    severity: 'error',
    why: 'Whoever can change the profile on its way decides where payments go.',
    fix: 'Serve /.well-known/ucp over HTTPS, with a certificate from a public authority.',
    check: whenServed(({ url }, { local }) => {
      if (local) return 'The store is local.';
      return {
        violations: url.startsWith('https:') ? [] : [fail(`The profile came from ${clip(url)}.`)],
        passed: 'It is.',
      };
    }),
  },
  {
    id: 'served-at-root',
    title: 'The profile is at /.well-known/ucp, at the root of the domain',
    severity: 'error',
    impact: 'blocks',
    why: 'Agents ask only for /.well-known/ucp.',
    fix: "Serve it at /.well-known/ucp, with no file extension, at the root of the shop's domain. A shop in a folder is only warned, since it may move before it goes live.",
    check: whenServed(({ folder, misplaced, url }) => ({
      violations: [
        ...(misplaced
          ? [fail(`The profile is at ${clip(new URL(url).pathname)}, but it belongs at /.well-known/ucp.`)]
          : []),
        ...(folder ? [warn(`The profile was found only under ${clip(folder)}.`)] : []),
      ],
      passed: 'It is at /.well-known/ucp.',
    })),
  },
  {
    id: 'no-redirect',
    title: 'The profile is served without a redirect',
    severity: 'error',
    since: '2026-04-08',
    why: 'Agents must not follow a redirect to a profile.',
    fix: 'Answer with the profile itself on every host name that buyers use, with and without www.',
    check: whenServed(({ redirects }) => ({
      violations: redirects
        // An agent would have asked over HTTPS in the first place.
        .filter(({ from, to }) => from.replace(/^http:/, 'https:') !== to)
        .map(({ status, from, to }) => fail(`${clip(from)} answers ${status}, pointing to ${clip(to)}.`)),
      passed: 'It answered directly.',
    })),
  },
  {
    id: 'content-type',
    title: 'The profile is labeled as JSON',
    severity: 'warning',
    why: 'Strict clients refuse anything else, and a file with no extension often gets a default type.',
    fix: 'Send `Content-Type: application/json`.',
    check: whenServed(({ headers }) => {
      const type = headers['content-type'];
      const isJson = /^application\/(?:[\w.-]+\+)?json\s*(?:;|$)/i.test(type ?? '');
      return {
        violations: isJson
          ? []
          : [warn(type ? `The profile's Content-Type is ${quoted(type)}.` : 'The profile has no Content-Type.')],
        passed: 'It is.',
      };
    }),
  },
  {
    id: 'clean-json',
    title: 'The body is JSON and nothing else',
    severity: 'warning',
    why: 'Cartwright reads past a byte order mark or a PHP notice. Most agents do not.',
    fix: 'Send the JSON alone, as UTF-8 without a byte order mark.',
    check: whenServed(({ flaws: notes }) => ({
      violations: notes.map(({ message, fix }) => ({ ...warn(message), fix })),
      passed: 'It parsed as it came.',
    })),
  },
  {
    id: 'cache-control',
    title: 'The profile may be cached',
    severity: 'error',
    since: '2026-04-08',
    why: 'Otherwise every agent fetches it again for every request.',
    fix: `Send \`Cache-Control: public, max-age=300\`. The least allowed is ${MIN_MAX_AGE} seconds.`,
    check: whenServed(({ headers: { 'cache-control': header } }) => {
      if (header === undefined) return { violations: [fail('The profile has no Cache-Control header.')], passed: '' };
      const faults = cacheFaults(header);
      const violations =
        faults.length > 0 ? [fail(`Cache-Control is ${quoted(header)}, which ${faults.join(' and ')}.`)] : [];
      return { violations, passed: `Cache-Control is ${quoted(header)}.` };
    }),
  },
  {
    id: 'cache-validator',
    title: 'A cached profile can be revalidated',
    severity: 'warning',
    since: '2026-08-25',
    why: 'With a validator, an agent learns cheaply that nothing has changed.',
    fix: 'Send an `ETag` or a `Last-Modified` header.',
    check: whenServed(({ headers }) => ({
      violations:
        headers.etag || headers['last-modified'] ? [] : [warn('The profile has neither ETag nor Last-Modified.')],
      passed: `It has ${headers.etag ? 'an ETag' : 'Last-Modified'}.`,
    })),
  },
];

function cacheFaults(header: string): string[] {
  const pairs = header
    .toLowerCase()
    .replaceAll('"', '')
    .split(',')
    .map((directive) => directive.split('='));
  const directives = new Map(pairs.map(([name = '', value]) => [name.trim(), value]));
  return [
    ...(directives.has('public') ? [] : ['lacks public']),
    ...(Number(directives.get('max-age')) >= MIN_MAX_AGE ? [] : [`lacks a max-age of ${MIN_MAX_AGE} or more`]),
    ...['private', 'no-store', 'no-cache'].filter((name) => directives.has(name)).map((name) => `has ${name}`),
  ];
}
