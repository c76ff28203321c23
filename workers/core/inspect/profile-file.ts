import type { Failure } from '../../contract/common.ts';
import type { Note } from '../../contract/discover.ts';
import { profileFailure } from '../failures/profile.ts';
import type { Address } from '../http/address.ts';
import type { Answer, HttpClient } from '../http/outbound.ts';
import { parseJson } from '../http/parse-json.ts';
import { jsonPath } from '../json.ts';
import { toJson } from '../json-text.ts';
import { limits } from '../limits.ts';
import { clip } from '../text.ts';
import { type ProfileFile, whyNoProfile } from '../ucp/profile/file.ts';
import { withholdPrivateKeys, withholdPrivateKeysInText } from '../ucp/profile/private-keys.ts';
import { isProfile } from '../ucp/profile/read.ts';

/** A document that is no profile still comes with its failure, to be judged and shown. */
export type ProfileResult =
  { ok: true; file: ProfileFile } | { ok: false; failure: Failure; file?: ProfileFile; isBrokenJson?: boolean };

const WELL_KNOWN = '/.well-known/ucp';

/** Tries the root, then the path that was pasted and its first folder, for a shop that is installed in one. */
export async function findProfile(address: Address, httpClient: HttpClient): Promise<ProfileResult> {
  const atRoot = await fetchProfile(address.origin + WELL_KNOWN, httpClient);
  if (atRoot.ok || atRoot.failure.layer !== 'manifest') return atRoot;
  for (const folder of foldersOf(address)) {
    const inFolder = await fetchProfile(address.origin + folder + WELL_KNOWN, httpClient, folder);
    if (inFolder.ok) return inFolder;
    // A broken file in the folder says more than the absence of one at the root.
    const isFile = inFolder.file !== undefined || inFolder.isBrokenJson;
    if (isFile && atRoot.failure.code === 'manifest_not_found') return inFolder;
  }
  const namesFile = /\/\.well-known\/.|\.json$/i.test(address.path) && !address.path.endsWith(WELL_KNOWN);
  return (namesFile && (await fetchMisplaced(address.url, httpClient))) || atRoot;
}

/** What is at an address where no agent would look, if it is JSON. */
export async function fetchMisplaced(url: string, httpClient: HttpClient): Promise<ProfileResult | undefined> {
  const found = await fetchProfile(url, httpClient);
  if (!found.file?.served) return undefined;
  found.file.served.misplaced = true;
  return found;
}

export function foldersOf({ path }: Address): string[] {
  const names = (path.split('/.well-known')[0] ?? '').split('/').filter(Boolean);
  return names.length === 0 ? [] : [...new Set([`/${names.join('/')}`, `/${names[0]}`])];
}

export async function fetchProfile(url: string, httpClient: HttpClient, folder = ''): Promise<ProfileResult> {
  const headers = { accept: 'application/json' };
  const answer = await httpClient.send({
    transport: 'manifest',
    method: 'GET',
    url,
    headers,
    maxBytes: limits.profileBytes,
  });
  if (!answer.ok) return answer;
  if (answer.status < 200 || answer.status > 299) return { ok: false, failure: failureForStatus(answer) };
  const { flaws, ...result } = parseProfile(answer.text);
  const { response, id: exchangeId } = answer.exchange;
  if (response && !result.file) response.body = withholdPrivateKeysInText(response.body);
  if (!result.file) return result;
  if (response && result.file.privateKeyPaths.length > 0) {
    response.body = toJson(httpClient.mask(result.file.document)).slice(0, limits.exchangeBodyBytes);
  }
  const { redirects, bytes } = answer;
  result.file.served = {
    url: answer.url,
    redirects,
    headers: response?.headers ?? {},
    bytes,
    exchangeId,
    folder,
    flaws,
  };
  return result;
}

function failureForStatus({ status, text, url }: Answer): Failure {
  const particulars = { status, detail: `${clip(url)} answered ${status}.` };
  if (status === 401 || status === 403) return profileFailure('unauthorized', particulars);
  if (status === 404 || status === 410) {
    return profileFailure('manifest_not_found', { ...particulars, case: isWebPage(text) ? 'web_page' : undefined });
  }
  const known = (['status_429', 'status_502', 'status_503'] as const).find((each) => each === `status_${status}`);
  return profileFailure('http_error', { ...particulars, case: known });
}

function isWebPage(text: string): boolean {
  return /<(?:!doctype html|html|head|body)\b/i.test(text.slice(0, 2000)) && text.trimStart().startsWith('<');
}

export function parseProfile(text: string): ProfileResult & { flaws: Note[] } {
  const parsed = parseJson(text);
  if (!parsed.ok) {
    if (parsed.reason === 'limit') return { ok: false, failure: parsed.failure, flaws: [] };
    const kind = isWebPage(text) ? 'web_page' : text.trim() ? undefined : 'empty';
    const failure = profileFailure('manifest_not_json', kind ? { case: kind } : { detail: parsed.message });
    return { ok: false, failure, isBrokenJson: !kind, flaws: [] };
  }
  const { value: document, warnings: flaws } = parsed;
  const file = { document, privateKeyPaths: withholdPrivateKeys(document).map(jsonPath) };
  if (isProfile(document)) return { ok: true, file, flaws };
  return {
    ok: false,
    failure: profileFailure('manifest_invalid', { detail: whyNoProfile(document) }),
    file,
    flaws,
  };
}
