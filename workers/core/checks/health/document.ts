import { plural } from '../../text.ts';
import { isDate } from '../../ucp/models/formats.ts';
import { isHttpUrl } from '../../ucp/profile/endpoints.ts';
import { whyNoProfile } from '../../ucp/profile/manifest.ts';
import { isDated, isReverseDomain } from '../../ucp/profile/names.ts';
import { isProfile } from '../../ucp/profile/read.ts';
import { isVersion, RELEASES } from '../../ucp/versions.ts';
import { type Check, type Flaw, fail, issueFlaws, type OlderProfile, quoted, warn } from './check.ts';

const VERSION = ['ucp', 'version'];

export const isProfileCheck: Check = {
  id: 'ucp-object',
  title: 'The document is a UCP profile',
  level: 'fail',
  why: 'Agents read only what is inside the `ucp` object.',
  fix: 'Put `version`, `services`, `capabilities` and `payment_handlers` inside a top-level `ucp` object.',
  judge: ({ document }) => ({
    flaws: isProfile(document) ? [] : [fail(whyNoProfile(document), ['ucp'])],
    sound: 'It has a `ucp` object.',
  }),
};

export const documentChecks: Check[] = [
  {
    id: 'version-format',
    title: 'The version is a date',
    level: 'fail',
    why: 'Versions are compared as dates. Anything else, `draft` included, cannot be negotiated.',
    fix: `Set \`ucp.version\` to the release that the store implements, such as "${RELEASES.at(-1)}".`,
    judge({ profile: { version } }) {
      if (version === null)
        return { flaws: [fail('`ucp.version` is missing, or is not a string.', VERSION)], sound: '' };
      const flaws = isDate(version) ? [] : [fail(`${quoted(version)} is not a date of the form YYYY-MM-DD.`, VERSION)];
      return { flaws, sound: `It is ${version}.` };
    },
  },
  {
    id: 'version-published',
    title: 'The version is a published one',
    level: 'fail',
    why: 'An agent can only speak a version that exists.',
    fix: `Declare one of ${RELEASES.join(', ')}.`,
    judge({ profile: { version: declared }, version }) {
      if (declared === null || !isDate(declared)) return { skip: 'The version is not a date.' };
      const unknown = fail(`Cartwright knows no release ${declared}, so the profile is judged as ${version}.`, VERSION);
      const sound = RELEASES.some((release) => release === declared)
        ? `${declared} is a release.`
        : `${declared} is the lodging draft.`;
      return { flaws: isVersion(declared) ? [] : [unknown], sound };
    },
  },
  {
    id: 'schema',
    title: "The profile fits its version's schema",
    level: 'fail',
    why: 'Many agents validate the profile first, and give up on the store if that fails.',
    fix: 'Correct each path named.',
    judge({ issues, version, profile }) {
      const flaws = issueFlaws(issues);
      if (profile.services.length > 0 && profile.firstShape !== (version === '2026-01-11')) {
        const fix = profile.firstShape
          ? 'This is the shape of 2026-01-11. Since then, `services`, `capabilities` and `payment_handlers` each map a name to a list of entries, and each service entry has a `transport`.'
          : 'This is the shape of 2026-01-23 and later. Declare the version that the store implements.';
        for (const flaw of flaws) flaw.fix = fix;
      }
      return { flaws, sound: `It is a valid business profile of ${version}.` };
    },
  },
  {
    id: 'names',
    title: 'Names are reverse-domain names',
    level: 'fail',
    why: 'Agents match services, capabilities and handlers by exact name, and the name says who owns it.',
    fix: "Use the specification's name, such as dev.ucp.shopping, or one under your own domain, such as com.example.loyalty.",
    judge({ profile, version }) {
      const services = profile.serviceNames.map((name) => ({ name, path: ['ucp', 'services', name] }));
      const entries = new Map(
        [...services, ...profile.capabilities, ...profile.handlers].map((entry) => [entry.name, entry]),
      );
      if (entries.size === 0) return { skip: 'The profile names nothing.' };
      const flaws = [...entries.values()]
        .filter(({ name }) => !isReverseDomain(name, version))
        // The schema of 2026-01-11 puts no form on a handler's name.
        .map(({ name, path }) =>
          (path[0] === 'payment' ? warn : fail)(`${quoted(name)} is not a reverse-domain name.`, path),
        );
      return { flaws, sound: `${plural(entries.size, 'name')} checked.` };
    },
  },
  {
    id: 'supported-versions',
    title: 'Older versions lead to their own profiles',
    level: 'fail',
    since: '2026-04-08',
    why: 'An agent on an older version can use the store only through the profile listed for it.',
    fix: 'Map each older date to the absolute URL of a complete profile that declares that version and has no `supported_versions`.',
    judge({ profile: { supportedVersions }, older }) {
      if (supportedVersions.length === 0) return { skip: 'None are listed, which is allowed.' };
      const malformed = supportedVersions.flatMap(({ version, url }) => {
        const path = ['ucp', 'supported_versions', version];
        if (!isDated(version)) return [fail(`The supported version ${quoted(version)} is not a date.`, path)];
        return isHttpUrl(url) ? [] : [fail(`${version} does not map to an absolute URL.`, path)];
      });
      const sound = `${plural(supportedVersions.length, 'version')} listed, and ${plural(older.length, 'profile')} fetched and checked.`;
      return { flaws: [...malformed, ...older.flatMap(olderProfileFlaws)], sound };
    },
  },
];

function olderProfileFlaws({ version, problem, declares, listsOthers }: OlderProfile): Flaw[] {
  const path = ['ucp', 'supported_versions', version];
  if (problem) return [fail(`For ${version}: ${problem}`, path)];
  if (declares !== version)
    return [fail(`The profile for ${version} declares ${quoted(declares ?? 'no version')}.`, path)];
  return listsOthers ? [fail(`The profile for ${version} has \`supported_versions\` of its own.`, path)] : [];
}
