import { parseUrl } from '../../http/address.ts';
import { jsonPath } from '../../json.ts';
import { clip } from '../../text.ts';
import { isSpecName, PUBLISHED_CAPABILITIES } from '../../ucp/capabilities.ts';
import { readProfile } from '../../ucp/profile/read.ts';
import { type AuditRule, each } from '../audit-rule.ts';

const named = (folder: string, names: string): string[] => names.split(' ').map((name) => `${folder}/${name}.json`);

const ALWAYS = [
  ...named('handlers/tokenization', 'openapi'),
  ...named('schemas', 'capability service ucp'),
  ...named('schemas/shopping', 'buyer_consent checkout discount fulfillment order'),
];
const UP_TO_APRIL = [...named('schemas/discovery', 'profile'), ...named('schemas/shopping', 'ap2_mandate payment')];
const JANUARY = named('services/shopping', 'embedded openapi openrpc');
const FROM_LATE_JANUARY = named('schemas', 'payment_handler transports/embedded_config');
const FROM_APRIL = [
  ...named('schemas/common', 'identity_linking'),
  ...named('schemas/shopping', 'cart catalog_lookup catalog_search'),
  ...named('services/shopping', 'embedded.openrpc mcp.openrpc rest.openapi'),
];

/** The files of each release on ucp.dev, but for those in a `types` folder, which define no entry of a profile. */
export const RELEASE_FILES: ReadonlyMap<string, readonly string[]> = new Map(
  Object.entries({
    '2026-01-11': [...ALWAYS, ...UP_TO_APRIL, ...JANUARY, ...named('schemas/shopping', 'payment_data')],
    '2026-01-23': [...ALWAYS, ...UP_TO_APRIL, ...JANUARY, ...FROM_LATE_JANUARY],
    '2026-04-08': [...ALWAYS, ...UP_TO_APRIL, ...FROM_LATE_JANUARY, ...FROM_APRIL],
    '2026-08-25': [
      ...ALWAYS,
      ...FROM_LATE_JANUARY,
      ...FROM_APRIL,
      ...named('schemas', 'profile shopping/permalink'),
      ...named('schemas/common', 'ask location_lookup location_search loyalty payment_ap2_mandate'),
      ...named('schemas/common', 'payment_authentication payment_split_payments payment_terms'),
      ...named('schemas/transports', 'a2a_message embedded_message jsonrpc mcp_tool_call'),
      ...named('services', 'common/mcp.openrpc common/rest.openapi payment-actions/embedded.openrpc'),
      ...named('services/shopping', 'permalink.openapi'),
    ],
  }),
);

/** How the name of each page begins, in any release. Pages have moved between folders, and the old addresses redirect. */
const PAGE =
  /^specification(?:$|\/(?:(?:shopping|common|extensions)\/)*(?:ap2-mandates|ask|buyer-consent|cart|catalog|checkout|discount|embedded|examples|fulfillment|glossary|identity-linking|location|lodging|loyalty|order|overview|payment|permalink|playground|reference|signatures|split-payments|tokenization)(?:$|[/-]))/;

/** Undefined for an address that we have no list for. */
function lookUp(link: string): { exists: boolean; where: string; meant?: string } | undefined {
  const url = parseUrl(link);
  if (url?.hostname !== 'ucp.dev') return undefined;
  const [, release, path = ''] = /^\/(?:(\d{4}-\d\d-\d\d|draft|latest)\/)?(.*?)\/?$/.exec(url.pathname) ?? [];
  const files = release ? RELEASE_FILES.get(release) : [...RELEASE_FILES.values()].flat();
  if (!files || path === '' || path.includes('/types/')) return undefined;
  if (!path.endsWith('.json')) return { exists: PAGE.test(path), where: 'any release' };
  const stem = /([^/.]*)\.json$/.exec(path)?.[1] ?? '';
  const meant = files.find(
    (file) => [...'/._'].some((mark) => file.endsWith(`${mark}${stem}.json`)) && !/^handlers/.test(file),
  );
  return {
    exists: files.includes(path),
    where: release ? `the release ${release}` : 'any release',
    meant: release && meant && `https://ucp.dev/${release}/${meant}`,
  };
}

export const specFilesRule: AuditRule = {
  id: 'spec-files',
  title: 'The files that the profile names on ucp.dev exist',
  severity: 'warning',
  practical: true,
  page: 'overview',
  fix: "Copy each `schema` and `spec` from the release's own example of a profile. An agent that composes schemas fetches them.",
  check({ recording: { profile } }) {
    const { services, capabilities, handlers } = readProfile(profile?.document);
    // A made-up capability has a finding of its own.
    const real = capabilities.filter(({ name }) => !isSpecName(name) || PUBLISHED_CAPABILITIES.includes(name));
    const links = [...services, ...real, ...handlers].flatMap((entry) =>
      (['schema', 'spec'] as const).flatMap((field) => {
        const found = lookUp(entry[field] ?? '');
        return found ? { ...found, field, entry } : [];
      }),
    );
    return each(
      links.sort((one, other) => one.field.localeCompare(other.field)),
      'The profile names no file of a release.',
      ({ exists, where, meant, field, entry }) =>
        !exists && {
          message: `The ${field} of ${clip(entry.name, 100)}, ${clip(entry[field] ?? '', 150)}, is not in ${where}.`,
          path: jsonPath([...entry.path, field]),
          exchange_id: profile?.served?.exchangeId,
          ...(meant && { fix: `That release has ${meant}.` }),
        },
    );
  },
};
