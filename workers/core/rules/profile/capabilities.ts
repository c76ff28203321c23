import { nearMiss } from '../../near-miss.ts';
import { clip, plural } from '../../text.ts';
import { IDENTITY_LINKING, isSpecName, OWN_CAPABILITIES, PUBLISHED_CAPABILITIES } from '../../ucp/capabilities.ts';
import { versionHas } from '../../ucp/dialect.ts';
import { isDate } from '../../ucp/models/formats.ts';
import { parentsOf, rootedNames } from '../../ucp/negotiation/negotiate.ts';
import { sharesVersion } from '../../ucp/negotiation/version.ts';
import { capabilityEntry } from '../../ucp/platform-profile.ts';
import { authorityViolation, isDated, isReverseDomain, ownerOf } from '../../ucp/profile/names.ts';
import type { Entry } from '../../ucp/profile/read.ts';
import type { Version } from '../../ucp/versions.ts';
import type { Violation } from '../rule.ts';
import { fail, type ProfileRule, quoted, warn } from './profile-rule.ts';

const NONE = 'The profile declares no capabilities.';

function counted(entries: unknown[]): string {
  return `${plural(entries.length, 'capability', 'capabilities')} checked.`;
}

export const capabilityRules: ProfileRule[] = [
  {
    id: 'capability-versions',
    title: 'Each capability has a dated version',
    severity: 'error',
    why: 'A capability is active only at a version that both sides list.',
    fix: 'Give each capability a `version` of the form YYYY-MM-DD.',
    check({ profile: { capabilities } }) {
      if (capabilities.length === 0) return NONE;
      const violations = capabilities
        .filter(({ version }) => version === undefined || !isDate(version))
        .map(({ name, version, path }) =>
          fail(`${clip(name, 100)} has ${version ? `the version ${quoted(version)}` : 'no version'}.`, [
            ...path,
            'version',
          ]),
        );
      return { violations, passed: counted(capabilities) };
    },
  },
  {
    id: 'same-release',
    title: "The specification's entries carry the profile's version",
    severity: 'error',
    since: '2026-08-25',
    why: 'Agents must ignore a dev.ucp.* entry of another version. Losing only an embedded or A2A entry is a warning.',
    fix: 'Give every dev.ucp.* entry the value of `ucp.version`. Offer older releases through `supported_versions`.',
    check({ profile, version }) {
      const entries = [...profile.services, ...profile.capabilities].filter(
        (entry) => isSpecName(entry.name) && isDated(entry.version),
      );
      if (entries.length === 0) return 'There are no dated dev.ucp.* entries.';
      const violations = entries
        .filter((entry) => !sharesVersion(entry.version, version, profile.version))
        .map((entry) => {
          const transport = 'transport' in entry ? entry.transport : undefined;
          const text = `${clip(entry.name, 100)}${transport ? ` (${transport})` : ''} is at ${entry.version}, not ${version}.`;
          return (transport === 'embedded' || transport === 'a2a' ? warn : fail)(text, [...entry.path, 'version']);
        });
      return { violations, passed: 'They all do.' };
    },
  },
  {
    id: 'capability-known',
    title: 'Capabilities under dev.ucp exist in the specification',
    severity: 'warning',
    why: 'Names are matched exactly, so a near miss hides the feature from agents. The namespace is reserved.',
    fix: "Use the specification's name, with a version that has it, or move the capability under your own domain.",
    check({ profile, version }) {
      const entries = profile.capabilities.filter(({ name }) => isSpecName(name));
      if (entries.length === 0) return NONE;
      return { violations: entries.flatMap((entry) => unpublished(entry, version)), passed: counted(entries) };
    },
  },
  {
    id: 'capability-links',
    title: 'Each capability links to its definition',
    severity: 'error',
    why: 'Agents compose their validation from these. Up to 2026-04-08 both `spec` and `schema` are required; since then, `schema`.',
    fix: 'Add the missing URLs to each capability.',
    check({ profile: { capabilities }, version }) {
      if (capabilities.length === 0) return NONE;
      const fields = versionHas(version, 'specLinks') ? (['spec', 'schema'] as const) : (['schema'] as const);
      const violation = versionHas(version, 'linksInSchema') ? fail : warn;
      const violations = capabilities.flatMap((entry) => {
        const missing = fields.filter((field) => entry[field] === undefined);
        return missing.length > 0
          ? [violation(`${clip(entry.name, 100)} has no ${missing.join(' or ')}.`, entry.path)]
          : [];
      });
      const fix = linksToAdd(capabilities, fields, version);
      return { violations: violations.map((each) => ({ ...each, fix })), passed: counted(capabilities) };
    },
  },
  {
    id: 'authority',
    title: "Definitions are served by the name's owner",
    severity: 'error',
    why: 'Agents drop an entry whose URL is outside the domain in its name, since anyone could have written it.',
    fix: 'Point dev.ucp.* entries at https://ucp.dev, and com.example.* entries at https://example.com.',
    check({ profile, version }) {
      const others = versionHas(version, 'authorityForAllEntries') ? [...profile.services, ...profile.handlers] : [];
      const entries = [...profile.capabilities, ...others].filter(
        ({ name, spec, schema }) => isReverseDomain(name, '2026-08-25') && (spec ?? schema) !== undefined,
      );
      if (entries.length === 0) return 'No entry links to a definition.';
      const violations = entries.flatMap((entry) => {
        const fault = authorityViolation(entry, version);
        if (!fault) return [];
        const text = `The ${fault.field} of ${clip(entry.name, 100)} is ${quoted(fault.url)}, not on https://${clip(ownerOf(entry.name), 100)}.`;
        // The rule covers payment handlers too, but an example in the specification itself breaks it for one.
        const isHandler = entry.path.includes('payment_handlers');
        return [(fault.certain && !isHandler ? fail : warn)(text, [...entry.path, fault.field])];
      });
      return { violations, passed: `${plural(entries.length, 'entry', 'entries')} checked.` };
    },
  },
  {
    id: 'extension-parents',
    title: 'Each extension has a parent',
    severity: 'error',
    why: 'Negotiation drops an extension when nothing that it extends is there.',
    fix: 'Declare the capability that the extension extends, or correct its `extends`.',
    check({ profile: { capabilities } }) {
      const extensions = capabilities.filter((entry) => parentsOf(entry).length > 0);
      if (extensions.length === 0) return 'The profile declares no extensions.';
      const rooted = rootedNames(capabilities);
      const violations = extensions
        .filter(({ name }) => !rooted.has(name))
        .map((entry) => {
          const text = `${clip(entry.name, 100)} extends ${clip(parentsOf(entry).join(' or '))}, which is absent or is itself an orphan.`;
          return fail(text, [...entry.path, 'extends']);
        });
      return { violations, passed: `${plural(extensions.length, 'extension')} checked.` };
    },
  },
];

function linksToAdd(entries: Entry[], fields: readonly ('spec' | 'schema')[], version: Version): string | undefined {
  const sentences = OWN_CAPABILITIES.filter(({ since }) => since <= version).flatMap((own) => {
    const missing = fields.filter((field) => entries.some((entry) => entry.name === own.name && !entry[field]));
    const links = missing.map((field) => `"${field}": "${capabilityEntry(version, own)[field]}"`);
    return links.length > 0 ? [`For ${own.name}: \`${links.join(', ')}\`.`] : [];
  });
  return sentences.length > 0 ? `Add the missing URLs. ${sentences.join(' ')}` : undefined;
}

function unpublished({ name, path }: Entry, version: Version): Violation[] {
  // Identity linking was published in January too, though with no schema.
  const since = OWN_CAPABILITIES.find((own) => own.name === name && name !== IDENTITY_LINKING)?.since;
  if (since && since > version) return [warn(`${name} began in ${since}.`, path)];
  if (PUBLISHED_CAPABILITIES.includes(name)) return [];
  const spelt = nearMiss(name, PUBLISHED_CAPABILITIES);
  if (spelt) return [warn(`${clip(name, 100)} is in no release. Did you mean ${spelt}?`, path)];
  const meant = PUBLISHED_CAPABILITIES.filter((known) => known.startsWith(`${name}.`));
  return [
    warn(`${clip(name, 100)} is in no release${meant.length > 0 ? `, but ${meant.join(' and ')} are` : ''}.`, path),
  ];
}
