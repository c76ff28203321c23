import { isPrivateHost } from '../../http/guard.ts';
import { clip, plural } from '../../text.ts';
import { LODGING, SHOPPING } from '../../ucp/capabilities.ts';
import { isHttpUrl, isMainEndpoint } from '../../ucp/profile/endpoints.ts';
import type { Path, Profile } from '../../ucp/profile/read.ts';
import { fail, issuesUnder, type ProfileRule, quoted, warn } from './profile-rule.ts';

const SERVICES = ['ucp', 'services'];
const NO_URLS = 'No endpoint is an absolute URL.';

function addressesIn(profile: Profile): { text: string; url: URL; path: Path; transport: string }[] {
  return profile.services.flatMap(({ endpoint, path, transport }) =>
    isHttpUrl(endpoint) ? [{ text: endpoint, url: new URL(endpoint), path: [...path, 'endpoint'], transport }] : [],
  );
}

export const usableEndpointRule: ProfileRule = {
  id: 'usable-endpoint',
  title: 'There is an MCP or REST endpoint to connect to',
  impact: 'blocks',
  severity: 'error',
  why: 'Without one nothing can be inspected, and the grade is F. A2A is listed but never contacted; embedded is a payment handoff.',
  fix: `Under ${SHOPPING}, add an \`mcp\` or \`rest\` entry whose \`endpoint\` is an absolute URL.`,
  check({ profile }) {
    const transports = [
      ...new Set(profile.services.filter(isMainEndpoint).map(({ transport }) => transport.toUpperCase())),
    ];
    const violations =
      transports.length > 0 ? [] : [fail('The profile has no MCP or REST endpoint that can be used.', SERVICES)];
    return { violations, passed: `It offers ${transports.join(' and ')}.` };
  },
};

export const serviceRules: ProfileRule[] = [
  {
    id: 'services',
    explains: ['profile-usable-endpoint'],
    title: 'A commerce service is declared',
    severity: 'error',
    why: 'The service is where an agent looks for the transports.',
    fix: `Declare ${SHOPPING} (or ${LODGING}) under \`ucp.services\`, with a version and a transport in each entry.`,
    check(facts) {
      const names = facts.profile.serviceNames;
      const commerce = names.filter((name) => name === SHOPPING || name === LODGING);
      const absent =
        names.length === 0
          ? fail('There are no services.', SERVICES)
          : warn(`The only services are ${clip(names.join(', '))}.`, SERVICES);
      const malformed = issuesUnder(facts, ...SERVICES).filter(({ path }) => !path?.endsWith('.endpoint'));
      return {
        violations: [...(commerce.length > 0 ? [] : [absent]), ...malformed],
        passed: `It declares ${commerce.join(' and ')}.`,
      };
    },
  },
  {
    id: 'endpoint-urls',
    explains: ['profile-usable-endpoint'],
    title: 'Endpoints are absolute URLs',
    severity: 'error',
    why: 'Agents neither resolve relative addresses nor fill in templates.',
    fix: 'Give each REST, MCP and A2A entry a full URL, such as https://shop.example.com/ucp/mcp.',
    check({ profile }) {
      const entries = profile.services.filter(({ transport }) => transport !== 'embedded');
      if (entries.length === 0) return 'No entry needs an endpoint.';
      const violations = entries
        .filter(({ endpoint }) => !isHttpUrl(endpoint))
        .map(({ endpoint, transport, path }) => {
          const what = endpoint === undefined ? 'is missing' : `${quoted(endpoint)} is not an absolute URL`;
          return fail(`The ${transport} endpoint ${what}.`, [...path, 'endpoint']);
        });
      return { violations, passed: `${plural(entries.length, 'endpoint')} checked.` };
    },
  },
  {
    id: 'endpoint-https',
    impact: 'privacy',
    title: 'Endpoints use HTTPS',
    severity: 'error',
    why: "Calls carry the buyer's address and payment token, so agents refuse plain HTTP.",
    fix: 'Declare https:// addresses. Behind a proxy, build them from X-Forwarded-Proto.',
    check({ profile, local }) {
      const addresses = addressesIn(profile);
      if (local) return 'The store is local.';
      if (addresses.length === 0) return NO_URLS;
      const violations = addresses
        .filter(({ url }) => url.protocol !== 'https:')
        .map(({ text, url, path }) =>
          (isPrivateHost(url.hostname) ? warn : fail)(`${quoted(text)} is plain HTTP.`, path),
        );
      return { violations, passed: 'They all do.' };
    },
  },
  {
    id: 'endpoint-public',
    title: 'Endpoints can be reached from the internet',
    severity: 'error',
    why: 'A development address left in a published profile sends every agent to its own machine.',
    fix: "Declare the store's public address.",
    check({ profile, local, served }) {
      const addresses = addressesIn(profile);
      if (local || !served) return local ? 'The store is local.' : 'A file does not say where it is published.';
      if (addresses.length === 0) return NO_URLS;
      const home = new URL(served.url).hostname;
      const violations = addresses
        .filter(({ url }) => url.hostname !== home && isPrivateHost(url.hostname))
        .map(({ text, path }) => fail(`${quoted(text)} is a private address.`, path));
      return { violations, passed: 'None is a private address.' };
    },
  },
  {
    id: 'endpoint-slash',
    title: 'Endpoints have no trailing slash',
    severity: 'warning',
    why: 'Agents append paths as they are, which gives `//checkout-sessions`.',
    fix: 'Remove the trailing slash.',
    check({ profile }) {
      const addresses = addressesIn(profile);
      if (addresses.length === 0) return NO_URLS;
      const slashed = addresses.filter(({ text }) => text.split(/[?#]/)[0]?.endsWith('/'));
      return {
        violations: slashed.map(({ text, path }) => warn(`${quoted(text)} ends in a slash.`, path)),
        passed: 'None has one.',
      };
    },
  },
];
