import { accessTo } from '../accounts/model-keys.ts';
import type { Failure } from '../contract/common.ts';
import type { ComparisonInput, RunInput, StartedRun } from '../contract/runs.ts';
import { newRun } from '../core/agent/new-run.ts';
import { parseAddress } from '../core/http/address.ts';
import { hideCardData } from '../core/http/card-data.ts';
import { RequestError } from '../core/request-error.ts';
import { clip } from '../core/text.ts';
import type { ServiceContext } from '../runtime/caller.ts';
import { newId } from '../runtime/ids.ts';
import { recordUsage, spendQuota } from '../runtime/quota.ts';
import { type RunStart, sessionObject } from '../runtime/sessions.ts';
import { createSession } from './sessions.ts';

const BUSY_RETRY_SECONDS = 30;

interface Plan {
  input: RunInput;
  /** Where its model is in the request, for a refusal to name. */
  field: string;
  comparisonId: string | null;
}

export async function startRun(context: ServiceContext, input: RunInput): Promise<StartedRun> {
  const [started] = await startAll(context, [{ input, field: 'model', comparisonId: null }]);
  return started as StartedRun;
}

export async function startComparison(
  context: ServiceContext,
  { runs, ...task }: ComparisonInput,
): Promise<{ id: string; runs: StartedRun[] }> {
  const id = newId('cmp');
  const plans = runs.map((run, index) => ({
    input: { ...task, ...run },
    field: `runs.${index}.model`,
    comparisonId: id,
  }));
  return { id, runs: await startAll(context, plans) };
}

/** Every reason to refuse is found before any run begins, and a refusal costs nothing. */
async function startAll(context: ServiceContext, plans: Plan[]): Promise<StartedRun[]> {
  const { env, caller } = context;
  for (const plan of plans) await checkPlan(context, plan);
  await spendQuota(env, caller, 'runs', plans.length);
  const undo: (() => Promise<unknown>)[] = [() => recordUsage(env, caller, 'runs', -plans.length)];
  const starts: RunStart[] = [];
  try {
    for (const plan of plans) starts.push(await prepare(context, plan, undo));
    for (const start of starts) await sessionObject(context, start.facts.session_id).startRun(start);
  } catch (error) {
    await Promise.allSettled(undo.map((step) => step()));
    throw error;
  }
  return starts.map(({ facts: { id, session_id } }) => ({ id, session_id }));
}

async function checkPlan(context: ServiceContext, { input, field }: Plan): Promise<void> {
  parseAddress(input.domain, 'domain');
  await checkContender(context, input, field);
  if (input.session_id) await sessionObject(context, input.session_id).checkRoom();
}

/** Refuses a model or a connection that this caller cannot use. */
export async function checkContender(
  { env, caller }: ServiceContext,
  { model, connection }: Pick<RunInput, 'model' | 'connection'>,
  field: string,
): Promise<void> {
  if (connection === 'webmcp' && caller.kind === 'guest') {
    const detail =
      'A store-page run keeps a browser to itself, so it needs an account. Sign in, or choose a UCP connection.';
    throw new RequestError(403, 'sign_in_required', detail);
  }
  if (model !== 'scripted') await accessTo(env, caller.workspaceId, model, field);
}

async function prepare(
  context: ServiceContext,
  { input, comparisonId }: Plan,
  undo: (() => Promise<unknown>)[],
): Promise<RunStart> {
  const task = hideCardData(input.task);
  const sessionId = input.session_id ?? (await createSession(context, clip(task, 120)));
  if (!input.session_id) undo.push(() => sessionObject(context, sessionId).remove());
  const pageFailure = input.connection === 'webmcp' ? await claimPage(context, input, sessionId, undo) : undefined;
  const facts = newRun({ id: newId('run'), session_id: sessionId, comparison_id: comparisonId }, input);
  return { facts, input, pageFailure };
}

/** Waits for a browser and opens the store's page in it. Gives what is wrong with the page, if anything. */
async function claimPage(
  { env, caller }: ServiceContext,
  { domain, headers, timeout_ms }: RunInput,
  sessionId: string,
  undo: (() => Promise<unknown>)[],
): Promise<Failure | undefined> {
  const [{ readPageTools }, { closePage }] = await Promise.all([
    import('../browser/page-tools.ts'),
    import('../browser/client.ts'),
  ]);
  undo.push(() => closePage(env, caller, sessionId));
  const request = { domain, headers, timeout_ms, session_id: sessionId, screenshot: false, patient: true };
  const { failure } = (await readPageTools(env, caller, request)).reply;
  if (failure?.code !== 'browsers_busy' && failure?.code !== 'browser_unavailable') return failure;
  const retryAfter = failure.code === 'browsers_busy' ? BUSY_RETRY_SECONDS : undefined;
  throw new RequestError(
    503,
    failure.code,
    `The run was not started. ${failure.message}${retryAfter ? '' : ` ${failure.fix}`}`,
    { retryAfter },
  );
}
