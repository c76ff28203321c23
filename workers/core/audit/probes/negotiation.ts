import type { JsonObject } from '../../json.ts';
import { CHECKOUT, SEARCH } from '../../ucp/capabilities.ts';
import { isJanuary } from '../../ucp/dialect.ts';
import { type ProbeProfile, probeProfileUrl } from '../../ucp/platform-profile.ts';
import type { Heard } from '../recorder.ts';
import { type Bench, isAccepted, type Lane } from './lane.ts';
import { NO_SESSION, toolFor } from './session.ts';

/** A read that is known to work, so that only the profile can be what is wrong with it. */
function harmlessRead(bench: Bench): [tool: string, args: JsonObject] | undefined {
  if (bench.session?.last.id) return [toolFor(bench, 'get'), { id: bench.session.last.id }];
  const isCatalogOnly = bench.has(SEARCH) && !bench.has(CHECKOUT);
  return isCatalogOnly && bench.search ? ['search_catalog', { catalog: bench.search }] : undefined;
}

/** `servesProfiles` is whether the store fetches our profile from us, who can serve the flawed ones beside it. */
export function negotiationLane(servesProfiles: boolean): Lane {
  return {
    purposes: ['agent-absent', 'agent-missing', 'agent-malformed', 'agent-future', 'agent-disjoint'],
    requests: servesProfiles ? 5 : 1,
    plan(bench) {
      const read = harmlessRead(bench);
      if (!read) return NO_SESSION;
      const { recorder, ask } = bench;
      const { version, profileUrl } = recorder.link.store;
      const naming = (probe: ProbeProfile): Promise<Heard | undefined> =>
        ask(`agent-${probe}`, ...read, { profileUrl: probeProfileUrl(profileUrl, probe) });
      const skip = (reason: string): void =>
        recorder.omit(reason, 'agent-missing', 'agent-malformed', 'agent-future', 'agent-disjoint');
      const withFlawedProfiles = async (): Promise<unknown> => {
        if (!servesProfiles) return skip('The store cannot fetch test profiles from this machine.');
        if (isJanuary(version)) return naming('future');
        if (isAccepted(await naming('missing'))) return skip("The store does not read the agent's profile.");
        return Promise.all([naming('malformed'), naming('future'), naming('disjoint')]);
      };
      return () =>
        Promise.all([!isJanuary(version) && ask('agent-absent', ...read, { profileUrl: null }), withFlawedProfiles()]);
    },
  };
}
