import type { JsonObject } from '../../json.ts';
import { lacksSession, requestsFor } from '../../scenarios/probe-requests.ts';
import { defineProbe, type Fixtures, type Probe, type ProbeContext } from '../../scenarios/scenario.ts';
import { formatValue } from '../../text.ts';
import { CHECKOUT, SEARCH } from '../../ucp/capabilities.ts';
import { versionHas } from '../../ucp/dialect.ts';
import { readErrorBody } from '../../ucp/messages.ts';
import { type ProbeProfile, probeProfileUrl } from '../../ucp/platform-profile.ts';
import { namesCode } from '../artifacts.ts';
import { type AuditRule, defineRules, onStep, report } from '../audit-rule.ts';
import { withSoundRead } from '../checkout/lifecycle.ts';

/** A read that is known to work, so that only the profile can be what is wrong with it. */
function harmlessRead(known: Fixtures): [tool: string, args: JsonObject] | undefined {
  if (known.session?.last.id) return [requestsFor(known).tools.get, { id: known.session.last.id }];
  return known.has(SEARCH) && known.search ? ['search_catalog', { catalog: known.search }] : undefined;
}

async function readAs<Step extends string>(
  context: ProbeContext<Step>,
  step: Step,
  profileUrl: string | null,
): Promise<boolean> {
  const read = harmlessRead(context);
  return read !== undefined && (await context.call(step, ...read, { profileUrl })).accepted;
}

const noProfileProbe = defineProbe({
  id: 'agent-absent',
  priority: 61,
  steps: ['agent-absent'],
  skipIf(known) {
    if (!versionHas(known.store.version, 'negotiationErrors')) return 'January has no answer for it.';
    // A store with a checkout may well let any MCP client browse.
    return (known.has(CHECKOUT) || !harmlessRead(known)) && lacksSession(known);
  },
  run: (context) => readAs(context, 'agent-absent', null),
});

const flawedProfilesProbe = defineProbe({
  id: 'flawed-profiles',
  priority: 60,
  steps: ['agent-missing', 'agent-malformed', 'agent-future', 'agent-disjoint'],
  skipIf: (known) =>
    harmlessRead(known)
      ? !known.servesProfiles &&
        'The store cannot fetch test profiles from this machine. Use `--profile-listen` behind a tunnel, and name it in `--profile-url`.'
      : lacksSession(known),
  async run(context) {
    const naming = (flaw: ProbeProfile): Promise<boolean> =>
      readAs(context, `agent-${flaw}`, probeProfileUrl(context.store.profileUrl, flaw));
    if (!versionHas(context.store.version, 'negotiationErrors')) return naming('future');
    if (!(await naming('missing'))) return Promise.all([naming('malformed'), naming('future'), naming('disjoint')]);
    return context.skip(
      "The store does not read the agent's profile.",
      'agent-malformed',
      'agent-future',
      'agent-disjoint',
    );
  },
});

function refuses<Step extends string>(
  probe: Probe<Step>,
  step: NoInfer<Step>,
  what: string,
  code: string,
  status: number,
): Pick<AuditRule, 'needs' | 'check'> {
  const refusal = onStep(probe, step, (reply) => {
    // January has no mapping of its own: a failed negotiation is an escalation with a message.
    const isRightStatus =
      !versionHas(reply.version, 'negotiationErrors') || reply.transport === 'mcp' || reply.httpStatus === status;
    if (namesCode(reply, code) && isRightStatus) return false;
    // Where the tool's own schema requires `meta`, its absence is fairly called a bad argument.
    if (step === 'agent-absent' && reply.transport === 'mcp' && reply.failure?.code === 'invalid_arguments')
      return false;
    if (reply.accepted) return report(reply, `${reply.tool} was served as usual for ${what}.`);
    const said = readErrorBody(reply.payload)[0]?.code;
    const other = said ? `the code ${formatValue(said)}, not ${code}` : `an error that does not say ${code}`;
    const got = namesCode(reply, code) ? `HTTP ${reply.httpStatus}, not ${status}` : other;
    return report(reply, `For ${what}, ${reply.tool} got ${got}.`);
  });
  return withSoundRead(refusal);
}

export const negotiationRules: AuditRule[] = defineRules({ severity: 'error', page: 'overview' }, [
  {
    id: 'agent-required',
    title: 'A request that names no profile is refused',
    since: '2026-04-08',
    fix: 'Answer 400 (over MCP, -32001) with the code `invalid_profile_url`.',
    ...refuses(noProfileProbe, 'agent-absent', 'a request with no profile', 'invalid_profile_url', 400),
  },
  {
    id: 'agent-unreachable',
    title: "The agent's profile is fetched",
    since: '2026-04-08',
    fix: 'Fetch the profile that a request names. If that fails, answer 424 (over MCP, -32001) with the code `profile_unreachable`.',
    ...refuses(flawedProfilesProbe, 'agent-missing', 'a profile that answers 404', 'profile_unreachable', 424),
  },
  {
    id: 'agent-malformed',
    title: 'A malformed profile is refused',
    since: '2026-04-08',
    fix: 'Validate the profile, and answer 422 (over MCP, -32001) with the code `profile_malformed`.',
    ...refuses(
      flawedProfilesProbe,
      'agent-malformed',
      'a profile whose `ucp` is not an object',
      'profile_malformed',
      422,
    ),
  },
  {
    id: 'agent-version',
    title: 'An unsupported version is refused',
    fix: "Read the version from the agent's profile, and answer with the code `version_unsupported`: from 2026-04-08, as 422 or -32001.",
    ...refuses(flawedProfilesProbe, 'agent-future', 'a profile of version 2999-01-01', 'version_unsupported', 422),
  },
  {
    id: 'agent-disjoint',
    title: 'An agent with no shared capability is told so',
    since: '2026-04-08',
    fix: 'Answer HTTP 200 with an error message whose code is `capabilities_incompatible`.',
    ...refuses(
      flawedProfilesProbe,
      'agent-disjoint',
      'a profile with no capabilities',
      'capabilities_incompatible',
      200,
    ),
  },
]);
