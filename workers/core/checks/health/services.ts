import { isPrivateHost } from '../../net/guard.ts';
import { clip, plural } from '../../text.ts';
import { LODGING, SHOPPING } from '../../ucp/capabilities.ts';
import { isHttpUrl, isUsable } from '../../ucp/profile/endpoints.ts';
import type { Path, Profile } from '../../ucp/profile/read.ts';
import { type Check, fail, issuesUnder, quoted, warn } from './check.ts';

const SERVICES = ['ucp', 'services'];
const NO_URLS = { skip: 'No endpoint is an absolute URL.' };

function addressesIn(profile: Profile): { text: string; url: URL; path: Path; transport: string }[] {
  return profile.services.flatMap(({ endpoint, path, transport }) =>
    isHttpUrl(endpoint) ? [{ text: endpoint, url: new URL(endpoint), path: [...path, 'endpoint'], transport }] : [],
  );
}

export const usableEndpointCheck: Check = {
  id: 'usable-endpoint',
  title: 'There is an MCP or REST endpoint to connect to',
  level: 'fail',
  why: 'Without one nothing can be inspected, and the grade is F. A2A is listed but never contacted; embedded is a payment handoff.',
  fix: `Under ${SHOPPING}, add an \`mcp\` or \`rest\` entry whose \`endpoint\` is an absolute URL.`,
  judge({ profile }) {
    const transports = [...new Set(profile.services.filter(isUsable).map(({ transport }) => transport.toUpperCase()))];
    const flaws =
      transports.length > 0 ? [] : [fail('The profile has no MCP or REST endpoint that can be used.', SERVICES)];
    return { flaws, sound: `It offers ${transports.join(' and ')}.` };
  },
};

export const serviceChecks: Check[] = [
  {
    id: 'services',
    title: 'A commerce service is declared',
    level: 'fail',
    why: 'The service is where an agent looks for the transports.',
    fix: `Declare ${SHOPPING} (or ${LODGING}) under \`ucp.services\`, with a version and a transport in each entry.`,
    judge(subject) {
      const names = subject.profile.serviceNames;
      const commerce = names.filter((name) => name === SHOPPING || name === LODGING);
      const absent =
        names.length === 0
          ? fail('There are no services.', SERVICES)
          : warn(`The only services are ${clip(names.join(', '))}.`, SERVICES);
      const malformed = issuesUnder(subject, ...SERVICES).filter(({ path }) => !path?.endsWith('.endpoint'));
      return {
        flaws: [...(commerce.length > 0 ? [] : [absent]), ...malformed],
        sound: `It declares ${commerce.join(' and ')}.`,
      };
    },
  },
  {
    id: 'endpoint-urls',
    title: 'Endpoints are absolute URLs',
    level: 'fail',
    why: 'Agents neither resolve relative addresses nor fill in templates.',
    fix: 'Give each REST, MCP and A2A entry a full URL, such as https://shop.example.com/ucp/mcp.',
    judge({ profile }) {
      const entries = profile.services.filter(({ transport }) => transport !== 'embedded');
      if (entries.length === 0) return { skip: 'No entry needs an endpoint.' };
      const flaws = entries
        .filter(({ endpoint }) => !isHttpUrl(endpoint))
        .map(({ endpoint, transport, path }) => {
          const what = endpoint === undefined ? 'is missing' : `${quoted(endpoint)} is not an absolute URL`;
          return fail(`The ${transport} endpoint ${what}.`, [...path, 'endpoint']);
        });
      return { flaws, sound: `${plural(entries.length, 'endpoint')} checked.` };
    },
  },
  {
    id: 'endpoint-https',
    title: 'Endpoints use HTTPS',
    level: 'fail',
    why: "Calls carry the buyer's address and payment token, so agents refuse plain HTTP.",
    fix: 'Declare https:// addresses. Behind a proxy, build them from X-Forwarded-Proto.',
    judge({ profile, local }) {
      const addresses = addressesIn(profile);
      if (local) return { skip: 'The store is local.' };
      if (addresses.length === 0) return NO_URLS;
      const flaws = addresses
        .filter(({ url }) => url.protocol !== 'https:')
        .map(({ text, url, path }) =>
          (isPrivateHost(url.hostname) ? warn : fail)(`${quoted(text)} is plain HTTP.`, path),
        );
      return { flaws, sound: 'They all do.' };
    },
  },
  {
    id: 'endpoint-public',
    title: 'Endpoints can be reached from the internet',
    level: 'fail',
    why: 'A development address left in a published profile sends every agent to its own machine.',
    fix: "Declare the store's public address.",
    judge({ profile, local, served }) {
      const addresses = addressesIn(profile);
      if (local || !served)
        return { skip: local ? 'The store is local.' : 'A file does not say where it is published.' };
      if (addresses.length === 0) return NO_URLS;
      const home = new URL(served.url).hostname;
      const flaws = addresses
        .filter(({ url }) => url.hostname !== home && isPrivateHost(url.hostname))
        .map(({ text, path }) => fail(`${quoted(text)} is a private address.`, path));
      return { flaws, sound: 'None is a private address.' };
    },
  },
  {
    id: 'endpoint-slash',
    title: 'Endpoints have no trailing slash',
    level: 'warn',
    why: 'Agents append paths as they are, which gives `//checkout-sessions`.',
    fix: 'Remove the trailing slash.',
    judge({ profile }) {
      const addresses = addressesIn(profile);
      if (addresses.length === 0) return NO_URLS;
      const slashed = addresses.filter(({ text }) => text.split(/[?#]/)[0]?.endsWith('/'));
      return {
        flaws: slashed.map(({ text, path }) => warn(`${quoted(text)} ends in a slash.`, path)),
        sound: 'None has one.',
      };
    },
  },
];
