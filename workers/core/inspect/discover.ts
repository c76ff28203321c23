import type { Failure } from '../../contract/common.ts';
import type { DiscoverInput, DiscoverReply, Note } from '../../contract/discover.ts';
import { profileNote } from '../failures/profile.ts';
import { type Address, parseAddress } from '../http/address.ts';
import { openHttpClient } from '../http/client.ts';
import { blocksBrowsers } from '../http/cors.ts';
import type { HttpClient } from '../http/outbound.ts';
import { toJson } from '../json-text.ts';
import { limits } from '../limits.ts';
import { invalidField, RequestError } from '../request-error.ts';
import { judgeHealth } from '../rules/profile/health.ts';
import { byteLength, clip } from '../text.ts';
import { intersect } from '../ucp/negotiation/negotiate.ts';
import { describeBreakdown, describeNegotiation } from '../ucp/negotiation/steps.ts';
import { judgingVersion, listedVersions, versionChoices } from '../ucp/negotiation/version.ts';
import { listEndpoints, offerEndpoints } from '../ucp/profile/endpoints.ts';
import type { Evidence, OlderProfile, ProfileFile, Served } from '../ucp/profile/file.ts';
import { isProfile, type Profile, readProfile } from '../ucp/profile/read.ts';
import { fetchProfile, parseProfile } from './profile-file.ts';
import type { RequestContext } from './request-context.ts';
import { type Discovery, discoverStore, unsupported } from './resolve.ts';

/** Reads, negotiates and grades a store's profile, or a profile that is given. It never answers from the cache. */
export async function discover(input: DiscoverInput, requestContext: RequestContext): Promise<DiscoverReply> {
  if (input.manifest !== undefined) {
    if (input.domain !== undefined) throw invalidField('manifest', 'Give either domain or manifest, not both.');
    return judgeGiven(typeof input.manifest === 'string' ? input.manifest : textOf(input.manifest));
  }
  if (input.domain === undefined) throw invalidField('domain', 'Give a domain to discover, or a profile to judge.');
  const address = parseAddress(input.domain, 'domain');
  const options = { headers: input.headers, timeoutMs: input.timeout_ms, signal: requestContext.signal };
  const httpClient = await openHttpClient(requestContext.env, address, options);
  const discovery = await discoverStore(address, httpClient, requestContext);
  const { resolution, file, negotiated } = discovery;
  const evidence = await gatherEvidence(discovery, address, httpClient);
  const failure = resolution.ok || negotiated ? undefined : resolution.failure;
  const reply = describe({ failure, evidence, negotiated });
  const notes = [...(resolution.ok ? resolution.advice : []), ...httpClient.advice, ...corsAdvice(file?.served)];
  const visited = { domain: address.host, test_store: httpClient.testStore, advice: [...notes, ...reply.advice] };
  return { ...httpClient.mask({ ...reply, ...visited }), exchanges: httpClient.exchanges };
}

function textOf(file: object): string {
  try {
    return toJson(file);
  } catch {
    throw invalidField('manifest', `It nests deeper than the limit of ${limits.jsonDepth} levels.`);
  }
}

function judgeGiven(text: string): DiscoverReply {
  if (byteLength(text) > limits.profileBytes) {
    throw new RequestError(413, 'too_large', 'The profile is larger than the limit of 1 MiB.');
  }
  const parsed = parseProfile(text);
  const evidence = parsed.file && { ...parsed.file, local: false, older: [] };
  if (!parsed.ok) return describe({ failure: parsed.failure, evidence });
  const selected = readProfile(parsed.file.document);
  const [choice] = versionChoices(selected);
  if (!choice) return describe({ failure: unsupported(selected), evidence });
  const intersection = intersect(selected, choice.version);
  const agreement = { declared: selected.version, choice, fetched: !choice.url, intersection, profile: null };
  return describe({ evidence, negotiated: { agreement, selected } });
}

/** What the health checks judge: the profile, and the older profiles that it lists on the same origin. */
export async function gatherEvidence(
  { file, negotiated }: Discovery,
  address: Address,
  httpClient: HttpClient,
): Promise<Evidence | undefined> {
  if (!file) return undefined;
  const origins = [address.origin, new URL(file.served?.url ?? address.url).origin];
  const choice = negotiated?.agreement.choice;
  const reads = listedVersions(readProfile(file.document)).map(async ({ version, url }): Promise<OlderProfile[]> => {
    if (negotiated && choice?.version === version) return [{ version, ...leafFacts(negotiated.selected) }];
    if (!origins.includes(new URL(url).origin)) return [];
    const older = await fetchProfile(url, httpClient);
    return [
      older.ok
        ? { version, ...leafFacts(readProfile(older.file.document)) }
        : { version, problem: older.failure.message },
    ];
  });
  return { ...file, local: httpClient.local, older: (await Promise.all(reads)).flat() };
}

function leafFacts({ version, supportedVersions }: Profile): Omit<OlderProfile, 'version'> {
  return { declares: version, listsOthers: supportedVersions.length > 0 };
}

interface Learned {
  failure?: Failure;
  evidence?: Evidence;
  negotiated?: Discovery['negotiated'];
}

function describe({ failure, evidence, negotiated }: Learned): DiscoverReply {
  const declared = readProfile(evidence?.document);
  const profile = negotiated?.selected ?? declared;
  const offers = offerEndpoints(evidence?.document, profile, evidence?.served?.url);
  const source = isProfile(evidence?.document) ? sourceOf(evidence) : undefined;
  const advice = offers.map(({ transport, url, path }) =>
    profileNote('endpoint_offered', { detail: `${clip(path)} gives ${clip(url)} for ${transport.toUpperCase()}.` }),
  );
  if (negotiated && profile.capabilities.length === 0) advice.push(profileNote('no_capabilities'));
  return {
    ok: failure === undefined,
    ...(failure && { failure }),
    domain: null,
    test_store: false,
    version: declared.version,
    manifest: evidence?.document ?? null,
    result_id: null,
    endpoints: listEndpoints(profile).map((endpoint) => (negotiated ? endpoint : { ...endpoint, inspected: false })),
    offered_endpoints: offers,
    capabilities: negotiated?.agreement.intersection.capabilities ?? unnegotiated(declared),
    negotiation:
      negotiated && source
        ? describeNegotiation(source, negotiated.agreement)
        : describeBreakdown(failure?.message ?? '', source),
    ...(evidence && { health: judgeHealth(evidence) }),
    advice,
    exchanges: [],
  };
}

function sourceOf(file: ProfileFile | undefined): string {
  return file?.served ? `Read the profile at ${clip(file.served.url)}.` : 'Read the profile that was given.';
}

function unnegotiated(profile: Profile): DiscoverReply['capabilities'] {
  const reason = 'The store and Cartwright share no version of the protocol.';
  const { capabilities } = intersect(profile, judgingVersion(profile));
  return capabilities.map((capability) => ({ ...capability, status: 'excluded', reason }));
}

function corsAdvice(served: Served | undefined): Note[] {
  return served && blocksBrowsers(served.headers) ? [profileNote('profile_cors_missing')] : [];
}
