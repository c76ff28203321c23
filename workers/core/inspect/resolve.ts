import type { Failure } from '../../contract/common.ts';
import type { Note } from '../../contract/discover.ts';
import { profileFailure, profileNote } from '../failures/profile.ts';
import type { Address } from '../http/address.ts';
import type { HttpClient } from '../http/outbound.ts';
import { toJson } from '../json-text.ts';
import { clip } from '../text.ts';
import { OWN_CAPABILITIES, SHOPPING } from '../ucp/capabilities.ts';
import { intersect } from '../ucp/negotiation/negotiate.ts';
import type { Agreement } from '../ucp/negotiation/steps.ts';
import { type VersionChoice, versionChoices } from '../ucp/negotiation/version.ts';
import { chooseProfile } from '../ucp/platform-profile.ts';
import { offerEndpoints, usableEndpoints } from '../ucp/profile/endpoints.ts';
import type { ProfileFile } from '../ucp/profile/file.ts';
import { type Profile, readProfile } from '../ucp/profile/read.ts';
import type { Store } from '../ucp/store.ts';
import type { Version } from '../ucp/versions.ts';
import { wantsInbox } from '../webhooks/open.ts';
import { fetchProfile, findProfile, foldersOf, type ProfileResult } from './profile-file.ts';
import type { RequestContext } from './request-context.ts';

export type Resolution = { ok: true; store: Store; advice: Note[] } | { ok: false; failure: Failure };

/** All that was learned on the way to a store, however far that went. */
export interface Discovery {
  resolution: Resolution;
  file?: ProfileFile;
  /** Present once a version was agreed. `selected` is the profile of that version. */
  negotiated?: { agreement: Agreement; selected: Profile };
}

/** Gives the store at an address: from the cache, or else by reading its profile. */
export async function resolveStore(
  address: Address,
  httpClient: HttpClient,
  requestContext: RequestContext,
  { fresh = false } = {},
): Promise<Resolution> {
  for (const key of fresh ? [] : cacheKeys(address, httpClient, requestContext)) {
    const known = requestContext.env.cache.get<Resolution & { ok: true }>(key);
    if (!known) continue;
    for (const { url } of known.store.endpoints) httpClient.trust(url);
    return known;
  }
  return (await discoverStore(address, httpClient, requestContext)).resolution;
}

/** Reads the profile afresh and negotiates. What it finds, or fails to find, replaces what the cache held. */
export async function discoverStore(
  address: Address,
  httpClient: HttpClient,
  requestContext: RequestContext,
): Promise<Discovery> {
  const discovery = await negotiate(await findProfile(address, httpClient), address, httpClient, requestContext);
  const { resolution, file } = discovery;
  const keys = cacheKeys(address, httpClient, requestContext);
  for (const key of keys) requestContext.env.cache.delete(key);
  if (resolution.ok) {
    const key = keys.at(file?.served?.folder ? -1 : 0) as string;
    requestContext.env.cache.set(key, resolution, toJson(resolution).length);
  }
  return discovery;
}

/** A profile at the root serves every path on the host, so its key comes first and leaves the path out. */
function cacheKeys(address: Address, httpClient: HttpClient, { scope }: RequestContext): string[] {
  const folders = ['', ...foldersOf(address).slice(0, 1)];
  return folders.map((folder) => toJson(['store', scope, address.origin + folder, httpClient.credentialKey]));
}

/** With `takesOffers`, a profile with no usable endpoint is taken to mean those on its own origin that it hints at. */
export async function negotiate(
  found: ProfileResult,
  address: Address,
  httpClient: HttpClient,
  requestContext: RequestContext,
  { takesOffers = false } = {},
): Promise<Discovery> {
  const { file } = found;
  if (!found.ok) return { resolution: { ok: false, failure: found.failure }, file };
  const declared = readProfile(found.file.document);
  const selection = await selectProfile(declared, httpClient);
  if ('failure' in selection) return { resolution: { ok: false, ...selection }, file };

  const { choice, selected } = selection;
  const intersection = intersect(selected, choice.version);
  const profile = await chooseProfile(choice.version, requestContext.env.profiles, httpClient);
  const negotiated = {
    agreement: { declared: declared.version, choice, fetched: true, intersection, profile },
    selected,
  };
  const usable = usableEndpoints(selected, choice.version);
  const offered = offerEndpoints(found.file.document, selected, found.file.served?.url)
    .filter(({ url }) => takesOffers && new URL(url).origin === new URL(found.file.served?.url ?? address.url).origin)
    .map(({ transport, url }) => ({ service: SHOPPING, transport, url }));
  const store: Store = {
    merchant: address.host,
    version: choice.version,
    profileUrl: profile.url,
    endpoints: usable.length > 0 ? usable : offered,
    capabilities: intersection.capabilities,
    promptVariant: intersection.promptVariant,
    paymentHandlers: selected.handlers.flatMap(({ id, name, raw }) => (id ? [{ id, name, config: raw.config }] : [])),
  };
  for (const { url } of store.endpoints) httpClient.trust(url);
  if (requestContext.nameInbox && profile.source === 'own' && wantsInbox(store, httpClient))
    store.profileUrl = requestContext.nameInbox(
      store,
      selected.keys.map(({ jwk }) => jwk),
    );
  const resolution: Resolution =
    store.endpoints.length > 0
      ? { ok: true, store, advice: adviceOn(found.file, store, httpClient) }
      : { ok: false, failure: noEndpoint(found.file, selected) };
  return { resolution, file, negotiated };
}

async function selectProfile(
  declared: Profile,
  httpClient: HttpClient,
): Promise<{ choice: VersionChoice; selected: Profile } | { failure: Failure }> {
  let detail: string | undefined;
  for (const choice of versionChoices(declared)) {
    if (!choice.url) return { choice, selected: declared };
    const older = await fetchProfile(choice.url, httpClient);
    const selected = readProfile(older.file?.document);
    if (selected.version === choice.version) return { choice, selected };
    detail ??= `For ${choice.version}: ${older.ok ? 'the profile there declares another version.' : older.failure.message}`;
  }
  return {
    failure: detail ? profileFailure('version_unsupported', { case: 'listed', detail }) : unsupported(declared),
  };
}

export function unsupported({ version }: Profile): Failure {
  return profileFailure('version_unsupported', { detail: `It declares ${clip(version ?? 'none', 40)}.` });
}

function noEndpoint({ document, served }: ProfileFile, profile: Profile): Failure {
  const [offer] = offerEndpoints(document, profile, served?.url);
  const transports = [...new Set(profile.services.map(({ transport }) => transport))];
  const others =
    transports.length > 0 && transports.every((transport) => transport === 'a2a' || transport === 'embedded');
  const detail = offer
    ? `It seems to mean ${clip(offer.url)} for ${offer.transport.toUpperCase()}, which can be passed as the endpoint.`
    : others && `It declares only ${transports.join(' and ')}.`;
  return profileFailure('no_endpoint', detail ? { detail } : {});
}

function adviceOn({ served }: ProfileFile, store: Store, httpClient: HttpClient): Note[] {
  const plain =
    httpClient.local || httpClient.testStore ? undefined : store.endpoints.find(({ url }) => /^http:/i.test(url));
  return [
    ...(served?.folder ? [profileNote('profile_in_subfolder', { detail: `It is at ${clip(served.url)}.` })] : []),
    ...(plain ? [profileNote('endpoint_not_https', { detail: `It is ${clip(plain.url)}.` })] : []),
  ];
}

/** With no profile to go by, the newest release is assumed, and with it everything that we run. */
const ASSUMED_VERSION: Version = '2026-08-25';

/** A store known only by one endpoint. Nothing is fetched. */
export async function storeAtEndpoint(
  url: string,
  transport: 'mcp' | 'rest',
  httpClient: HttpClient,
  requestContext: RequestContext,
): Promise<Store> {
  const version = ASSUMED_VERSION;
  const reason = 'Assumed, since no profile was read.';
  const assumed = OWN_CAPABILITIES.filter(({ since }) => since <= version);
  return {
    merchant: new URL(url).host,
    version,
    profileUrl: (await chooseProfile(version, requestContext.env.profiles, httpClient)).url,
    endpoints: [{ service: SHOPPING, transport, url }],
    capabilities: assumed.map(({ name }) => ({ name, version, kind: 'spec', status: 'active', reason })),
    promptVariant: 'generic',
    paymentHandlers: [],
  };
}
