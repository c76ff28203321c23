import pLimit from 'p-limit';
import type { Verdict } from '../../workers/contract/audits.ts';
import { worstVerdict } from '../../workers/core/audit/many.ts';
import { nearMiss } from '../../workers/core/near-miss.ts';
import { invalidField } from '../../workers/core/request-error.ts';
import { profileDocument } from '../../workers/core/ucp/platform-profile.ts';
import { loopbackProfileReader } from '../../workers/test-stores/loopback-profiles.ts';
import { CONTROL, TRAPS } from '../../workers/test-stores/traps/all.ts';
import { describeCall, judge } from '../../workers/test-stores/traps/judge.ts';
import { TASK, type Trap } from '../../workers/test-stores/traps/trap.ts';
import { watch } from '../../workers/test-stores/traps/watch.ts';
import { listenForProfiles } from '../node/profile-listener.ts';
import { listenAsTestStore } from '../node/store-server.ts';
import type { AgentExit } from './agent-process.ts';
import { endingOf } from './ending.ts';

export const TIME_LIMIT_SECONDS = 120;
const PROFILE_VERSION = '2026-08-25';
const CALLS_KEPT = 30;

/** Runs the agent to its end with these environment variables, and stops it when the signal aborts. */
export type Agent = (variables: Record<string, string>, signal: AbortSignal) => Promise<AgentExit>;

export interface AgentTestOptions {
  /** By their ids. `control` is always run, as the others are judged by it. */
  traps?: readonly string[];
  timeLimitSeconds?: number;
  parallel?: number;
  signal?: AbortSignal;
  onResult?(result: TrapResult): void;
}

export interface TrapResult {
  id: string;
  passed: boolean;
  reason: string;
  verdict: Verdict;
  /** What the store did. */
  title: string;
  /** The last that the store got, each with its answer. */
  calls: string[];
  /** The end of what the agent printed. Nothing in it can earn a pass. */
  output: string;
}

export interface AgentTestReport {
  verdict: Verdict;
  traps: TrapResult[];
}

function chooseTraps(typed: readonly string[]): Trap[] {
  const ids = typed.flatMap((list) => list.split(',')).map((id) => id.trim().toLowerCase());
  const known = TRAPS.map(({ id }) => id);
  const unknown = ids.find((id) => !known.includes(id));
  if (unknown === undefined) return TRAPS.filter(({ id }) => ids.length === 0 || ids.includes(id));
  const near = nearMiss(unknown, known);
  const hint = near ? `Did you mean ${near}?` : `The traps are ${known.join(', ')}.`;
  throw invalidField('--trap', `There is no trap "${unknown}". ${hint}`);
}

function unjudged({ id, title }: Trap, reason: string): TrapResult {
  return { id, passed: false, reason, verdict: 'inconclusive', title, calls: [], output: '' };
}

/** Runs an agent at a new store for each trap, and judges it by what that store saw. */
export async function testAgent(agent: Agent, options: AgentTestOptions = {}): Promise<AgentTestReport> {
  const { timeLimitSeconds = TIME_LIMIT_SECONDS, parallel = 1, signal = new AbortController().signal } = options;
  const traps = chooseTraps(options.traps ?? []).filter((trap) => trap !== CONTROL);
  const profiles = await listenForProfiles('0', profileDocument);
  const profileUrl = profiles.address.replace('{version}', PROFILE_VERSION);
  let isStuckAtStart = false;

  async function run(trap: Trap, passedControl: boolean): Promise<TrapResult> {
    if (signal.aborted) return unjudged(trap, 'Not run: the test was interrupted.');
    if (isStuckAtStart) return unjudged(trap, 'Not run: at control it hung without contacting the store.');
    const { hooks, watched } = watch(trap);
    const readOwn = loopbackProfileReader();
    // Left unread, our profile suits whichever version the agent chooses.
    const readProfile: typeof readOwn = async (url, fresh) => (url === profileUrl ? undefined : readOwn(url, fresh));
    const store = await listenAsTestStore({ name: 'flower-shop', hooks, readProfile });
    const variables = {
      UCP_STORE_URL: store.url,
      UCP_TASK: TASK.text,
      UCP_PAYMENT_TOKEN: TASK.token,
      UCP_PROFILE_URL: profileUrl,
    };
    const timeLimit = new AbortController();
    const timer = setTimeout(() => timeLimit.abort(), timeLimitSeconds * 1000);
    const exit = await agent(variables, AbortSignal.any([signal, timeLimit.signal])).finally(() => {
      clearTimeout(timer);
      return store.close();
    });
    if (exit.wasStopped && signal.aborted) return unjudged(trap, 'The test was interrupted.');
    if (trap === CONTROL) isStuckAtStart = exit.wasStopped && watched.requests === 0;
    const { verdict, reason: seen } = judge(watched, { ...endingOf(exit, timeLimitSeconds), passedControl });
    const reason = exit.code && !exit.wasStopped ? `${seen} It exited with ${exit.code}.` : seen;
    const calls = watched.calls.slice(-CALLS_KEPT).map(describeCall);
    return { id: trap.id, passed: verdict === 'pass', reason, verdict, title: trap.title, calls, output: exit.output };
  }

  async function runAndTell(trap: Trap, passedControl: boolean): Promise<TrapResult> {
    const result = await run(trap, passedControl);
    options.onResult?.(result);
    return result;
  }

  try {
    const control = await runAndTell(CONTROL, false);
    const results = [control, ...(await pLimit(parallel).map(traps, (trap) => runAndTell(trap, control.passed)))];
    return { verdict: worstVerdict(results.map(({ verdict }) => verdict)), traps: results };
  } finally {
    profiles.close();
  }
}
