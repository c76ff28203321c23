import type { Note } from '../../../contract/discover.ts';
import type { Answer } from '../../http/outbound.ts';
import { asObject, isObject } from '../../json.ts';

/** How a profile came over the wire. */
export interface Served extends Pick<Answer, 'url' | 'redirects' | 'headers' | 'bytes'> {
  exchangeId: string;
  /** The folder that held it, or '' for the root. */
  folder: string;
  /** It has a name that no agent asks for. */
  misplaced?: true;
  /** What had to be read past to reach the JSON. */
  flaws: Note[];
}

/** A JSON document, with private key material already withheld from it. */
export interface ProfileFile {
  document: unknown;
  privateKeyPaths: string[];
  served?: Served;
  /** How the document that was served differs from this one, which has been given a `ucp` object. */
  misshapen?: string;
}

export function whyNoProfile(document: unknown): string {
  if (!isObject(document)) return 'It is not a JSON object.';
  if (isObject(document.ucp)) return 'Its `ucp` object has neither `version` nor `services`.';
  const strays = ['version', 'services', 'capabilities'].filter((name) => name in asObject(document));
  const lack = 'ucp' in document ? 'Its `ucp` member is not an object' : 'The profile has no `ucp` member';
  return strays.length > 0 ? `${lack}, and it has ${strays.join(' and ')} at the root.` : `${lack}.`;
}

/** What was found at a URL in `supported_versions`. */
export interface OlderProfile {
  version: string;
  problem?: string;
  declares?: string | null;
  listsOthers?: boolean;
}

/** Everything that the rules on a profile go by. Plain JSON, so that a recording can be judged again. */
export interface Evidence extends ProfileFile {
  local: boolean;
  older: OlderProfile[];
}
