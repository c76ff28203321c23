import { plural } from '../../text.ts';
import { versionHas } from '../../ucp/dialect.ts';
import { isDate } from '../../ucp/models/formats.ts';
import { isHttpUrl } from '../../ucp/profile/endpoints.ts';
import { type OlderProfile, whyNoProfile } from '../../ucp/profile/file.ts';
import { isDated, isReverseDomain } from '../../ucp/profile/names.ts';
import { isProfile } from '../../ucp/profile/read.ts';
import { isVersion, RELEASES } from '../../ucp/versions.ts';
import type { Violation } from '../rule.ts';
import { fail, issueViolations, type ProfileRule, quoted, warn } from './profile-rule.ts';

const VERSION = ['ucp', 'version'];

export const isProfileRule: ProfileRule = {
  id: 'ucp-object',
  title: 'The document is a UCP profile',
  severity: 'error',
  why: 'Agents read only what is inside the `ucp` object.',
  fix: 'Put `version`, `services`, `capabilities` and `payment_handlers` inside a top-level `ucp` object.',
  impact: 'blocks',
  explains: ['profile-usable-endpoint', 'profile-supported-versions'],
  check: ({ document, misshapen }) => ({
    violations: isProfile(document) && !misshapen ? [] : [fail(misshapen ?? whyNoProfile(document), ['ucp'])],
    passed: 'It has a `ucp` object.',
  }),
};

export const documentRules: ProfileRule[] = [
  {
    id: 'version-format',
    title: 'The version is a date',
    severity: 'error',
    why: 'Versions are compared as dates. Anything else, `draft` included, cannot be negotiated.',
    fix: `Set \`ucp.version\` to the release that the store implements, such as "${RELEASES.at(-1)}".`,
    check({ profile: { version } }) {
      if (version === null)
        return { violations: [fail('`ucp.version` is missing, or is not a string.', VERSION)], passed: '' };
      const violations = isDate(version)
        ? []
        : [fail(`${quoted(version)} is not a date of the form YYYY-MM-DD.`, VERSION)];
      return { violations, passed: `It is ${version}.` };
    },
  },
  {
    id: 'version-published',
    title: 'The version is a published one',
    severity: 'error',
    why: 'An agent can only speak a version that exists.',
    fix: `Declare one of ${RELEASES.join(', ')}.`,
    check({ profile: { version: declared }, version }) {
      if (declared === null || !isDate(declared)) return 'The version is not a date.';
      const unknown = fail(`Cartwright knows no release ${declared}, so the profile is judged as ${version}.`, VERSION);
      const passed = RELEASES.some((release) => release === declared)
        ? `${declared} is a release.`
        : `${declared} is the lodging draft.`;
      return { violations: isVersion(declared) ? [] : [unknown], passed };
    },
  },
  {
    id: 'schema',
    title: "The profile fits its version's schema",
    severity: 'error',
    why: 'Many agents validate the profile first, and give up on the store if that fails.',
    fix: 'Correct each path named.',
    check({ issues, version, profile }) {
      const violations = issueViolations(issues);
      if (profile.services.length > 0 && profile.firstShape !== versionHas(version, 'listedCapabilities')) {
        const fix = profile.firstShape
          ? 'This is the shape of 2026-01-11. Since then, `services`, `capabilities` and `payment_handlers` each map a name to a list of entries, and each service entry has a `transport`.'
          : 'This is the shape of 2026-01-23 and later. Declare the version that the store implements.';
        for (const violation of violations) violation.fix = fix;
      }
      return { violations, passed: `It is a valid business profile of ${version}.` };
    },
  },
  {
    id: 'names',
    title: 'Names are reverse-domain names',
    severity: 'error',
    why: 'Agents match services, capabilities and handlers by exact name, and the name says who owns it.',
    fix: "Use the specification's name, such as dev.ucp.shopping, or one under your own domain, such as com.example.loyalty.",
    check({ profile, version }) {
      const services = profile.serviceNames.map((name) => ({ name, path: ['ucp', 'services', name] }));
      const entries = new Map(
        [...services, ...profile.capabilities, ...profile.handlers].map((entry) => [entry.name, entry]),
      );
      if (entries.size === 0) return 'The profile names nothing.';
      const violations = [...entries.values()]
        .filter(({ name }) => !isReverseDomain(name, version))
        // The schema of 2026-01-11 puts no form on a handler's name.
        .map(({ name, path }) =>
          (path[0] === 'payment' ? warn : fail)(`${quoted(name)} is not a reverse-domain name.`, path),
        );
      return { violations, passed: `${plural(entries.size, 'name')} checked.` };
    },
  },
  {
    id: 'supported-versions',
    title: 'Older versions lead to their own profiles',
    severity: 'error',
    since: '2026-04-08',
    why: 'An agent on an older version can use the store only through the profile listed for it.',
    fix: 'Map each older date to the absolute URL of a complete profile that declares that version and has no `supported_versions`.',
    check({ profile: { supportedVersions }, older }) {
      if (supportedVersions.length === 0) return 'None are listed, which is allowed.';
      const malformed = supportedVersions.flatMap(({ version, url }) => {
        const path = ['ucp', 'supported_versions', version];
        if (!isDated(version)) return [fail(`The supported version ${quoted(version)} is not a date.`, path)];
        return isHttpUrl(url) ? [] : [fail(`${version} does not map to an absolute URL.`, path)];
      });
      const passed = `${plural(supportedVersions.length, 'version')} listed, and ${plural(older.length, 'profile')} fetched and checked.`;
      return { violations: [...malformed, ...older.flatMap(olderProfileViolations)], passed };
    },
  },
];

function olderProfileViolations({ version, problem, declares, listsOthers }: OlderProfile): Violation[] {
  const path = ['ucp', 'supported_versions', version];
  if (problem) return [fail(`For ${version}: ${problem}`, path)];
  if (declares !== version)
    return [fail(`The profile for ${version} declares ${quoted(declares ?? 'no version')}.`, path)];
  return listsOthers ? [fail(`The profile for ${version} has \`supported_versions\` of its own.`, path)] : [];
}
