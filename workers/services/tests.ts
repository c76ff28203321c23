import type { TestInput, TestReport } from '../contract/tests.ts';
import { parseAddress } from '../core/http/address.ts';
import { fromJson } from '../core/json-text.ts';
import { invalidField } from '../core/request-error.ts';
import type { Test } from '../core/tests/read.ts';
import type { ServiceContext } from '../runtime/caller.ts';
import { newId } from '../runtime/ids.ts';
import { jobObject } from '../runtime/jobs.ts';
import { spendQuota } from '../runtime/quota.ts';

const WAIT_SECONDS = 120;
/** So that one run of the daily limit sends a store about as much as an audit does. */
const MAX_STEPS = 50;

export async function readScenario(text: string): Promise<Test[]> {
  const tests = (await import('../core/tests/read.ts')).readTests(text, 'scenario');
  if (tests.flatMap(({ value }) => value.steps).length > MAX_STEPS)
    throw invalidField('scenario', `Here a scenario may have ${MAX_STEPS} steps. The command has no such limit.`);
  return tests;
}

export async function runScenario(
  { env, caller }: ServiceContext,
  input: TestInput,
  signal?: AbortSignal,
): Promise<TestReport> {
  const domain = parseAddress(input.domain, 'domain').host;
  await readScenario(input.scenario);
  if (input.disabled_rules) (await import('../core/audit/rules.ts')).chooseRules(input);
  await spendQuota(env, caller, 'runs', 1);
  const job = jobObject(env, { kind: 'test', id: newId('tst'), caller });
  await job.start(domain, input);
  const canceled = new Promise<void>((resolve) => signal?.addEventListener('abort', () => resolve()));
  const reply = signal?.aborted ? undefined : await Promise.race([job.read(WAIT_SECONDS), canceled]);
  const last = reply ?? (await job.cancel());
  return fromJson((await job.remove()) ?? last);
}
