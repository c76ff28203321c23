import { z } from 'zod';
import { protocolError } from './errors.ts';
import type { Capability, Dealing, StoreVisit } from './merchant.ts';

const platformProfile = z.object({
  ucp: z.object({
    version: z.string(),
    capabilities: z
      .record(z.string(), z.array(z.object({ version: z.string(), config: z.unknown().optional() })))
      .default({}),
  }),
});

const orderConfig = z.object({ webhook_url: z.url({ protocol: /^https?$/ }) });
const versionOnly = z.object({ ucp: z.object({ version: z.string() }) });

/** Settles the version and capabilities. A profile left unread gets all of them, at the endpoint's own version. */
export async function negotiate(profileUrl: string | undefined, visit: StoreVisit): Promise<Dealing> {
  const url = addressOf(profileUrl);
  const profile = await visit.readProfile(url.href).catch((error: Error) => {
    throw protocolError('profile_unreachable', `The platform profile could not be fetched: ${error.message}.`);
  });
  const { capabilities, versions } = visit.merchant;
  if (profile === undefined) return { ...visit, capabilities: withParents(capabilities), platform: url.origin };

  // An older profile has another shape, which is no reason to call it malformed.
  const version = versionOnly.safeParse(profile).data?.ucp.version;
  if (version !== undefined && !versions.includes(version)) {
    throw protocolError('version_unsupported', `This store speaks only UCP ${versions.join(' and ')}.`);
  }
  const ucp = platformProfile.safeParse(profile).data?.ucp;
  if (!ucp) throw protocolError('profile_malformed', 'The platform profile is not a valid UCP profile.');
  const shared = capabilities.filter(({ name }) => ucp.capabilities[name]?.some((each) => each.version === version));
  const order = ucp.capabilities['dev.ucp.shopping.order']?.find((each) => each.version === version);
  const webhookUrl = orderConfig.safeParse(order?.config).data?.webhook_url;
  return { ...visit, version: ucp.version, capabilities: withParents(shared), platform: url.origin, webhookUrl };
}

function addressOf(profileUrl: string | undefined): URL {
  const url = profileUrl !== undefined && URL.canParse(profileUrl) ? new URL(profileUrl) : undefined;
  if (url?.protocol === 'https:' || url?.protocol === 'http:') return url;
  throw protocolError(
    'invalid_profile_url',
    'Name your platform profile by its URL: in meta["ucp-agent"].profile on MCP, or the UCP-Agent header on REST.',
  );
}

function withParents(capabilities: Capability[]): Set<string> {
  const names = new Set(capabilities.map(({ name }) => name));
  const kept = capabilities.filter((each) => each.extends?.some((parent) => names.has(parent)) ?? true);
  return new Set(kept.map(({ name }) => name));
}
