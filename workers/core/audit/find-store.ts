import type { Address } from '../http/address.ts';
import type { HttpClient } from '../http/outbound.ts';
import { fetchMisplaced, fetchProfile, findProfile, type ProfileResult } from '../inspect/profile-file.ts';
import type { RequestContext } from '../inspect/request-context.ts';
import { type Discovery, negotiate } from '../inspect/resolve.ts';
import { isObject, type JsonObject } from '../json.ts';
import { invalidField } from '../request-error.ts';
import { clip } from '../text.ts';
import { listedVersions } from '../ucp/negotiation/version.ts';
import { type ProfileFile, whyNoProfile } from '../ucp/profile/file.ts';
import { type Profile, readProfile } from '../ucp/profile/read.ts';

/** The members that belong inside `ucp`. */
const UCP_MEMBERS = ['version', 'supported_versions', 'services', 'capabilities', 'payment_handlers'];

/**
 * Discovery as a patient engineer does it: past a profile with the wrong name, shape or kind of endpoint, each of which
 * the rules then report, and at the version that was asked for.
 */
export async function findStore(
  address: Address,
  httpClient: HttpClient,
  requestContext: RequestContext,
  version?: string,
): Promise<Discovery> {
  let found = await findProfile(address, httpClient);
  if (!found.ok && found.failure.code === 'manifest_not_found')
    found = (await fetchMisplaced(`${address.origin}/.well-known/ucp.json`, httpClient)) ?? found;
  found = withUcpObject(found);
  if (found.ok) found = withUcpObject((await otherVersion(found.file, address, httpClient, version)) ?? found);
  return negotiate(found, address, httpClient, requestContext, { takesOffers: true });
}

function withUcpObject(found: ProfileResult): ProfileResult {
  const { file } = found;
  if (found.ok || !isObject(file?.document) || 'ucp' in file.document) return found;
  const members = Object.entries(file.document);
  const part = (inside: boolean): JsonObject =>
    Object.fromEntries(members.filter(([name]) => UCP_MEMBERS.includes(name) === inside));
  const document = { ucp: part(true), ...part(false) };
  if (!('services' in document.ucp)) return found;
  return { ok: true, file: { ...file, document, misshapen: whyNoProfile(file.document) } };
}

/** The profile of the version that was named, or whose own address or endpoint was typed, unless it is this one. */
async function otherVersion(
  file: ProfileFile,
  address: Address,
  httpClient: HttpClient,
  version?: string,
): Promise<ProfileResult | undefined> {
  const profile = readProfile(file.document);
  const listed = listedVersions(profile);
  const isTyped = (url: string | undefined): boolean => url?.replace(/\/+$/, '') === address.url.replace(/\/+$/, '');
  const serves = ({ services }: Profile): boolean => services.some(({ endpoint }) => isTyped(endpoint));
  if (version === profile.version) return undefined;
  const named = listed.find((each) => (version ? each.version === version : isTyped(each.url)));
  if (named) return fetchProfile(named.url, httpClient);
  if (version) {
    const offered = [profile.version ?? 'no version', ...listed.map((each) => each.version)].join(', ');
    throw invalidField('ucp_version', `The store does not offer ${clip(version, 20)}. It offers ${clip(offered)}.`);
  }
  if (address.path.length <= 1 || serves(profile)) return undefined;
  const others = await Promise.all(listed.map(({ url }) => fetchProfile(url, httpClient)));
  return others.find((other) => other.ok && serves(readProfile(other.file.document)));
}
