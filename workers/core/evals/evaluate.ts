import type { EvaluationReport, TrialResult } from '../../contract/evals.ts';
import type { SessionRecording } from '../../contract/sessions.ts';
import type { TimelineEvent } from '../../contract/timeline.ts';
import type { ModelAccess } from '../agent/providers/addresses.ts';
import { type OpenResource, OpenResources } from '../client/open-resources.ts';
import { parseAddress } from '../http/address.ts';
import { hideCardData } from '../http/card-data.ts';
import { CartSecrets } from '../http/cart-secrets.ts';
import { callTool } from '../inspect/call.ts';
import type { RequestContext } from '../inspect/request-context.ts';
import { invalidField } from '../request-error.ts';
import { heldAfter } from '../session/held.ts';
import { clip } from '../text.ts';
import { isoTime } from '../time.ts';
import { judgeTrial } from './judge.ts';
import { LocalRun } from './local-run.ts';
import {
  nameOf,
  nextTrial,
  type Plan,
  type Progress,
  runInputOf,
  type Trial,
  unpermitted,
  withResult,
} from './plan.ts';
import { reportOn } from './report.ts';
import { cleanUp, track } from './store-state.ts';

export interface Evaluating {
  /** For each model but the script, by its name. */
  access: ReadonlyMap<string, ModelAccess>;
  /** Where an earlier attempt got to, and what it had open at the store. */
  earlier?: Progress & { open?: OpenResource[] };
  /** What the earlier attempt had open has been canceled, or is now in `progress.left`. */
  onCleanedUp?(progress: Progress): void;
  onStart?(trial: Trial): void;
  onOpen?(open: OpenResource[]): void;
  /** The transcript is in the form of an exported session. A trial that never began has none. */
  onTrial?(result: TrialResult, progress: Progress, transcript: SessionRecording | undefined): void;
}

function transcriptOf({ task }: TrialResult, { state: { run }, events }: LocalRun, now: number): SessionRecording {
  const session = {
    title: clip(task, 120),
    merchant: run.domain,
    merchants: [run.domain],
    event_count: events.length,
    failure_count: events.filter((event) => 'ok' in event && !event.ok).length,
    created_at: run.created_at,
    last_used_at: isoTime(now),
    holds: heldAfter(events).map(({ hold }) => hold),
    fallbacks: [],
    error_type: run.error_type,
  };
  const header = { format_version: 1, kind: 'session', exported_at: isoTime(now), masked: false } as const;
  return new CartSecrets().mask(hideCardData({ ...header, session, events }));
}

async function isAtTestStore({ settings }: Plan, env: RequestContext['env']): Promise<boolean> {
  return env.testStores.has(parseAddress(settings.domain, 'domain').hostname);
}

async function runTrial(
  plan: Plan,
  trial: Trial,
  progress: Progress,
  { env, scope, signal = new AbortController().signal }: RequestContext,
  { access, onOpen }: Evaluating,
): Promise<{ result: TrialResult; transcript?: SessionRecording }> {
  const isTestStore = await isAtTestStore(plan, env);
  const refused = unpermitted(plan, trial, isTestStore);
  if (refused) return { result: refused };
  // Each trial has its own MCP session, and at a test store its own stock.
  const context = {
    env: { ...env, testStores: env.testStores.anew?.() ?? env.testStores },
    scope: `${scope} ${crypto.randomUUID()}`,
  };
  const soFar: OpenResources = new OpenResources([], () => onOpen?.(soFar.all));
  const follow = (event: TimelineEvent): void => (event.type === 'call' ? track(soFar, event) : undefined);
  const local = new LocalRun(runInputOf(plan, trial, progress), context, follow);
  const run = await local.toEnd(() => access.get(nameOf(trial.model)) as ModelAccess, signal);
  const judged = await judgeTrial({ plan, progress, trial, run, events: [...local.events] }, local.ask);
  const open = new OpenResources(judged.open);
  await cleanUp(open, local.ask);
  const result = new CartSecrets().mask({ ...judged.result, left_behind: isTestStore ? [] : open.leftBehind });
  return { result, transcript: transcriptOf(result, local, env.now()) };
}

/** Runs an evaluation in this process, one trial at a time. */
export async function evaluate(plan: Plan, context: RequestContext, options: Evaluating): Promise<EvaluationReport> {
  const { domain, headers, timeout_ms, connections } = plan.settings;
  if (connections.includes('webmcp')) throw invalidField('connections', "A page's tools need a browser: use the API.");
  const { runs = [], tokens = 0, left = [], open } = options.earlier ?? {};
  const leftOpen = new OpenResources(open);
  await cleanUp(leftOpen, (call) => callTool({ domain, headers, timeout_ms, ...call }, context));
  const stuck = (await isAtTestStore(plan, context.env)) ? [] : new CartSecrets().mask(leftOpen.leftBehind);
  let progress: Progress = { runs, tokens, left: [...left, ...stuck] };
  options.onCleanedUp?.(progress);
  for (;;) {
    const trial = nextTrial(plan, progress);
    const isCanceled = context.signal?.aborted === true;
    if ('stopped' in trial || isCanceled)
      return reportOn(plan, progress, 'stopped' in trial && !isCanceled ? trial.stopped : 'canceled');
    options.onStart?.(trial);
    const { result, transcript } = await runTrial(plan, trial, progress, context, options);
    progress = withResult(progress, result);
    options.onTrial?.(result, progress, transcript);
  }
}
