import type { Exchange } from '../../contract/common.ts';
import type { TestOptions, TestReport, TestResult } from '../../contract/tests.ts';
import { type AuditRequest, gather, type OnProgress } from '../audit/gather.ts';
import { judge } from '../audit/judge.ts';
import { worstVerdict } from '../audit/many.ts';
import { chooseRules } from '../audit/rules.ts';
import { missingPermission } from '../client/permission.ts';
import { MASK } from '../http/secrets.ts';
import type { RequestContext } from '../inspect/request-context.ts';
import { mapLeaves } from '../json.ts';
import { fitExchanges } from '../reporters/evidence.ts';
import { isNewError } from '../reporters/summary.ts';
import type { Recording } from '../scenarios/recording.ts';
import type { Probe, ProbeContext } from '../scenarios/scenario.ts';
import { listTransports } from '../text.ts';
import type { Transport } from '../transports/connection.ts';
import { unwrap } from '../ucp/unwrap.ts';
import { type Acted, TestActions } from './actions.ts';
import { type Got, type Miss, missesOf, valuesAt } from './expect.ts';
import { PLACEHOLDER, type Test } from './read.ts';
import type { Expectation, TestStep } from './schema.ts';

const EXCHANGE_BUDGET = 1024 * 1024;
const NEEDS = {
  allow_purchase: 'This step pays, which needs `--sandbox` (`sandbox`).',
  allow_tools:
    'Cartwright cannot know what this tool does. If it places no order, name it in `--allow-tool` (`allow_tools`).',
};

export type TestRequest = TestOptions &
  Pick<AuditRequest, 'never_order' | 'left_open'> & {
    /** Only a missed expectation fails a test. */
    accept_findings?: boolean;
  };

/** Where a test stopped over one transport. */
type Stop = { transport: Transport; index: number } & (
  | { untried: string }
  | { miss: Miss; expect: Expectation; got: Got; exchangeId: string | null }
);

function withCaptured(step: TestStep, captured: ReadonlyMap<string, unknown>): TestStep {
  return mapLeaves(step, (leaf) => {
    if (typeof leaf !== 'string') return leaf;
    const [only] = leaf.matchAll(PLACEHOLDER);
    // Alone, a value keeps its type.
    if (only?.[0] === leaf) return captured.get(only[1] ?? '');
    return leaf.replace(PLACEHOLDER, (_, name: string) => `${captured.get(name)}`);
  }) as TestStep;
}

async function take(actions: TestActions, step: TestStep): Promise<Acted> {
  try {
    return await actions.take(step);
  } catch (error) {
    const needs = missingPermission(error);
    if (!needs) throw error;
    return { untried: needs === 'allow_tools' ? NEEDS.allow_tools : NEEDS.allow_purchase };
  }
}

async function follow(steps: TestStep[], context: ProbeContext<string>, now: number): Promise<Stop | undefined> {
  const actions = new TestActions(context, now);
  const captured = new Map<string, unknown>();
  for (const [index, written] of steps.entries()) {
    const step = withCaptured(written, captured);
    const place = { transport: context.transport, index };
    const got = await take(actions, step);
    if ('untried' in got) return { ...place, ...got };
    const expect = step.expect ?? ('pay' in step ? { status: 'completed' } : {});
    const misses = got.miss ? [got.miss] : missesOf(expect, got);
    for (const [name, path] of Object.entries(step.capture ?? {})) {
      const [value] = valuesAt(path, got.payload);
      if (value === undefined) misses.push({ at: ['capture', name], expected: `a value at ${path}`, got: 'nothing' });
      captured.set(name, value);
    }
    if (misses[0]) return { ...place, miss: misses[0], expect, got, exchangeId: got.exchangeId };
  }
  return undefined;
}

/** The miss as the recording shows it, since the reply that was compared had its secrets unmasked. */
function masked({ miss, expect, got, exchangeId }: Extract<Stop, { miss: Miss }>, { calls }: Recording): Miss {
  const call = calls.find(({ exchange_id }) => exchangeId && exchange_id === exchangeId);
  if (!call || call.cut || !(miss.at[0] === 'outcome' || (miss.at[0] as string) in expect)) return miss;
  const again = missesOf(expect, { ...got, failure: call.failure, payload: unwrap(call.tool, call.payload).payload });
  return again.find(({ at }) => `${at}` === `${miss.at}`) ?? { ...miss, got: MASK };
}

function resultOf(test: Test, stops: Stop[], tried: Transport[], recording: Recording, input: TestRequest): TestResult {
  const judged = judge(recording, input);
  const own = new Set(
    recording.calls.flatMap(({ scenario, exchange_id }) => (scenario === 'test' ? (exchange_id ?? []) : [])),
  );
  for (const { exchange_id } of recording.accommodations) own.add(exchange_id ?? '');
  const findings = judged.findings.filter(({ exchange_id }) => own.has(exchange_id ?? ''));
  const base = {
    name: test.value.name,
    file: test.file,
    line: test.lineOf('name'),
    transports: tried,
    findings,
    exchange_id: null,
  };
  const end = (verdict: TestResult['verdict'], reason: string | null, more: Partial<TestResult> = {}): TestResult => ({
    ...base,
    passed: verdict === 'pass',
    verdict,
    reason,
    ...more,
  });
  if (recording.failure)
    return end(
      judged.verdict === 'inconclusive' ? 'inconclusive' : 'fail',
      `${recording.failure.message} ${recording.failure.fix}`,
    );

  const noInbox = recording.skipped['test/webhook'];
  // What kept us from looking is not the store's failure.
  const isExcused = (stop: Stop): boolean =>
    'untried' in stop ||
    (stop.miss.at[0] === 'webhook'
      ? Boolean(noInbox)
      : stop.got.outcome !== 'accepted' && (judged.note !== null || (stop.exchangeId === null && !stop.got.failure)));
  const ordered = stops.toSorted(
    (one, other) => one.index - other.index || one.transport.localeCompare(other.transport),
  );
  const missed = ordered.find((stop) => !isExcused(stop));
  if (missed && 'miss' in missed) {
    const { at, expected, got } = masked(missed, recording);
    const over = ordered.filter(({ index }) => index === missed.index).map(({ transport }) => transport.toUpperCase());
    const line = test.lineOf('steps', missed.index, ...(at[0] === 'capture' ? at : ['expect', ...at]));
    const reason = `Step ${missed.index + 1} over ${over.join(' and ')}, ${at.join('.').replace(/^match\./, '')}: expected ${expected}, got ${got}`;
    return end('fail', reason, { line, expected, got, exchange_id: missed.exchangeId });
  }
  const error = findings.find(isNewError);
  if (error && !input.accept_findings)
    return end('fail', `${error.message} (${error.rule})`, { exchange_id: error.exchange_id });
  const [stop] = ordered;
  if (stop) {
    const why =
      'untried' in stop
        ? stop.untried
        : (judged.note ?? noInbox ?? recording.skipped['test/step'] ?? 'It was not sent.');
    return end('inconclusive', `Step ${stop.index + 1} was not checked. ${why}`, {
      line: test.lineOf('steps', stop.index),
    });
  }
  return tried.length > 0
    ? end('pass', null)
    : end('inconclusive', judged.note ?? recording.skipped['test/step'] ?? 'It was not run.');
}

async function runTest(
  test: Test,
  input: TestRequest,
  requestContext: RequestContext,
  onProgress?: OnProgress,
): Promise<{ result: TestResult; recording: Recording }> {
  const { steps, transports } = test.value;
  const stops: Stop[] = [];
  const tried: Transport[] = [];
  const probe: Probe = {
    id: 'test',
    priority: 100,
    steps: ['step'],
    skipIf: ({ transport }) =>
      transports?.includes(transport) === false && `The store does not offer ${listTransports(transports, 'or')}.`,
    async run(context) {
      tried.push(context.transport);
      stops.push(...[await follow(steps, context, requestContext.env.now())].filter((stop) => !!stop));
    },
  };
  // A step makes at most nine calls over each transport.
  const recording = await gather(
    { ...input, probes_only: true, max_requests: 30 + 20 * steps.length },
    [probe],
    requestContext,
    onProgress,
  );
  return { result: resultOf(test, stops, tried.sort(), recording, input), recording };
}

/** Runs tests one after another, each over every transport, with the audit's rules applied to its replies. */
export async function runTests(
  tests: readonly Test[],
  input: TestRequest,
  requestContext: RequestContext,
  onProgress?: OnProgress,
): Promise<TestReport> {
  chooseRules(input);
  const started = requestContext.env.now();
  const results: TestResult[] = [];
  const cited: Exchange[] = [];
  const report = { domain: input.domain, left_behind: [] as Recording['left_behind'] };
  for (const test of tests) {
    const { result, recording } = await runTest(
      test,
      { ...input, left_open: test === tests[0] ? input.left_open : undefined },
      requestContext,
      onProgress,
    );
    results.push(result);
    cited.push(...recording.exchanges.filter(({ id }) => id === result.exchange_id));
    report.domain = recording.domain;
    report.left_behind.push(...recording.left_behind);
  }
  return {
    verdict: worstVerdict(results.map(({ verdict }) => verdict)),
    ...report,
    tests: results,
    exchanges: fitExchanges(cited, EXCHANGE_BUDGET),
    duration_ms: requestContext.env.now() - started,
  };
}
