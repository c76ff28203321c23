import { z } from 'zod';
import { type AuditInput, type AuditReport, auditInputSchema, type Verdict } from '../workers/contract/audits.ts';
import { type CallInput, type CallReply, callInputSchema } from '../workers/contract/call.ts';
import { type ClientCredentials, clientCredentialsSchema } from '../workers/contract/connections.ts';
import { type DiscoverInput, type DiscoverReply, discoverInputSchema } from '../workers/contract/discover.ts';
import {
  type Draft,
  type DraftInput,
  draftInputSchema,
  type EvaluationInput,
  type EvaluationReport,
  evaluationInputSchema,
  type TrialResult,
} from '../workers/contract/evals.ts';
import type { SessionRecording } from '../workers/contract/sessions.ts';
import { type TestInput, type TestReport, testInputSchema } from '../workers/contract/tests.ts';
import { type ToolsInput, type ToolsReply, toolsInputSchema } from '../workers/contract/tools.ts';
import type { ReplayInput, ReplayReport } from '../workers/core/audit/replay/replay.ts';
import type { Environment } from '../workers/core/environment.ts';
import * as calling from '../workers/core/inspect/call.ts';
import * as discovery from '../workers/core/inspect/discover.ts';
import type { RequestContext } from '../workers/core/inspect/request-context.ts';
import * as listing from '../workers/core/inspect/tools.ts';
import { mapLeaves } from '../workers/core/json.ts';
import { toJson } from '../workers/core/json-text.ts';
import { readNumber } from '../workers/core/numbers.ts';
import { invalidField, invalidInput } from '../workers/core/request-error.ts';
import { createNodeEnvironment } from './node/environment.ts';
import type { AgentTestOptions, AgentTestReport } from './test-agent/test-agent.ts';

export type { BaselineEntry, Finding, Verdict } from '../workers/contract/audits.ts';
export type { Exchange, Failure, Grade } from '../workers/contract/common.ts';
export type { TestResult } from '../workers/contract/tests.ts';
export { fromJson, toJson } from '../workers/core/json-text.ts';
export { ExactNumber } from '../workers/core/numbers.ts';
export type {
  AgentTestOptions,
  AgentTestReport,
  AuditInput,
  AuditReport,
  CallInput,
  CallReply,
  DiscoverInput,
  DiscoverReply,
  Draft,
  DraftInput,
  EvaluationInput,
  EvaluationReport,
  ReplayInput,
  ReplayReport,
  TestInput,
  TestReport,
  ToolsInput,
  ToolsReply,
  TrialResult,
};

/** How to reach a store that is still being built. Each is the command's option of the same name. */
export interface Options {
  /** A PEM file of certificate authorities to trust. */
  caFile?: string;
  /** Accept any certificate from a local store. */
  insecure?: boolean;
  /** A public copy of the platform profile, with `{version}` in place of the version. */
  profileUrl?: string;
  /** `PORT` or `HOST:PORT` to serve the platform profile on, for a store in a container. */
  profileListen?: string;
  /** Calls with a token from the `client_credentials` grant, which is renewed as it runs out. */
  clientCredentials?: ClientCredentials;
  signal?: AbortSignal;
}

/** Kept for the life of the process, so that MCP sessions and the test stores' carts last from call to call. */
const environments = new Map<string, Promise<Environment>>();

async function contextFor({ signal, clientCredentials: client, ...reach }: Options): Promise<RequestContext> {
  const settings = { ...reach, clientCredentials: client && checked(clientCredentialsSchema, client) };
  const key = toJson(settings);
  const environment = environments.get(key) ?? createNodeEnvironment(settings);
  environments.set(key, environment);
  return { env: await environment, scope: 'library', signal };
}

function checked<Input extends object>(schema: z.ZodType<Input>, input: unknown): Input {
  const result = schema.safeParse(
    mapLeaves(input, (leaf) => (typeof leaf === 'bigint' ? readNumber(`${leaf}`) : leaf)),
  );
  if (!result.success) throw invalidInput(result.error);
  if ('session_id' in result.data && result.data.session_id)
    throw invalidField('session_id', 'Sessions need a server: use the API.');
  return result.data;
}

/** Reads, negotiates and grades a store's profile. A store's failure is in the reply; only bad input throws. */
export async function discover(input: DiscoverInput, options: Options = {}): Promise<DiscoverReply> {
  return discovery.discover(checked(discoverInputSchema, input), await contextFor(options));
}

/** Lists a store's tools and grades their schemas. */
export async function listTools(input: ToolsInput, options: Options = {}): Promise<ToolsReply> {
  return listing.listTools(checked(toolsInputSchema, input), await contextFor(options));
}

/** Calls one tool. At a real store, an order throws without `allow_purchase`, and a tool of unknown effect without `allow_tools`. */
export async function callTool(input: CallInput, options: Options = {}): Promise<CallReply> {
  const call = checked(callInputSchema, input);
  if (call.transport === 'webmcp') throw invalidField('transport', "A page's tools need a browser: use the API.");
  return calling.callTool(call, await contextFor(options));
}

/** Walks the buying journey and checks every reply. It places an order only with `allow_purchase`, or at a test store. */
export async function audit(input: AuditInput, options: Options = {}): Promise<AuditReport> {
  const engine = await import('../workers/core/audit/audit.ts');
  return (await engine.audit(checked(auditInputSchema, input), await contextFor(options))).report;
}

/** Audits stores side by side. The best comes first, and one store's failure does not stop the rest. */
export async function auditStores(
  inputs: readonly AuditInput[],
  options: Options = {},
): Promise<{ verdict: Verdict; audits: AuditReport[] }> {
  const [engine, many] = await Promise.all([
    import('../workers/core/audit/audit.ts'),
    import('../workers/core/audit/many.ts'),
  ]);
  const requestContext = await contextFor(options);
  const ranked = await many.auditEach(
    inputs.map((input) => checked(auditInputSchema, input)),
    async (input) => ({
      report: (await engine.audit(input, requestContext, undefined, { amongMany: true })).report,
    }),
  );
  const audits = ranked.map(({ report }) => report);
  return { verdict: many.worstVerdict(audits.map(({ verdict }) => verdict)), audits };
}

/** Runs the text of a scenario file. A bad file throws, with its line. */
export async function runScenario(input: TestInput, options: Options = {}): Promise<TestReport> {
  const [{ readTests }, { runTests }] = await Promise.all([
    import('../workers/core/tests/read.ts'),
    import('../workers/core/tests/run.ts'),
  ]);
  const { scenario, ...settings } = checked(testInputSchema, input);
  return runTests(readTests(scenario, 'scenario'), settings, await contextFor(options));
}

export interface EvaluationOptions extends Options {
  /** An earlier report on the same input. Its trials that count are kept, and the others are run. */
  resume?: Pick<EvaluationReport, 'runs' | 'tokens' | 'fingerprint' | 'left_behind'>;
  /** Called as each trial ends. The transcript is in the form of an exported session. */
  onTrial?(result: TrialResult, transcript: SessionRecording | undefined): void;
}

/** Gives each task of a task file to each model several times. A model with no `api_key` takes its provider's variable. */
export async function evaluate(input: EvaluationInput, options: EvaluationOptions = {}): Promise<EvaluationReport> {
  const [engine, { planEvaluation, progressFrom }, { accessToModels }] = await Promise.all([
    import('../workers/core/evals/evaluate.ts'),
    import('../workers/core/evals/plan.ts'),
    import('./eval-models.ts'),
  ]);
  const { resume, onTrial, ...reach } = options;
  const plan = planEvaluation(checked(evaluationInputSchema, input));
  return engine.evaluate(plan, await contextFor(reach), {
    access: accessToModels(plan.settings.models),
    earlier: resume && progressFrom(resume, plan),
    onTrial: (result, _, transcript) => onTrial?.(result, transcript),
  });
}

/** Writes the text of a task file from what a search of the store's catalog finds. */
export async function draftTasks(input: DraftInput, options: Options = {}): Promise<Draft> {
  const engine = await import('../workers/core/evals/draft.ts');
  return engine.draftTasks(checked(draftInputSchema, input), await contextFor(options));
}

/** Makes the calls of a parsed recording again, and says what changed. */
export async function replay(recording: unknown, input: ReplayInput, options: Options = {}): Promise<ReplayReport> {
  const [{ readRecording }, engine] = await Promise.all([
    import('../workers/core/audit/replay/read.ts'),
    import('../workers/core/audit/replay/replay.ts'),
  ]);
  return engine.replay(readRecording(recording), input, await contextFor(options));
}

/** A session that was exported as JSON, as the text of a scenario file. */
export async function scenarioOf(session: SessionRecording): Promise<string> {
  return (await import('../workers/core/tests/write.ts')).scenarioOfSession(session.session.title, session.events);
}

/** Runs a shopping agent's command once for each trap, and judges it by the requests that the test store received. */
export async function testAgent(command: readonly string[], options: AgentTestOptions = {}): Promise<AgentTestReport> {
  const settings = z.object({
    command: z.array(z.string(), "Give the command's words as a list").refine(([program]) => program, 'Name a program'),
    timeLimitSeconds: z.number().positive().max(86_400).optional(),
    parallel: z.int().min(1).max(32).optional(),
  });
  checked(settings, { command, timeLimitSeconds: options.timeLimitSeconds, parallel: options.parallel });
  const [engine, { runAgent }] = await Promise.all([
    import('./test-agent/test-agent.ts'),
    import('./test-agent/agent-process.ts'),
  ]);
  return engine.testAgent((variables, signal) => runAgent(command, variables, signal), options);
}

export async function formatReport(
  report: AuditReport | TestReport | ReplayReport | EvaluationReport,
  format: 'junit' | 'markdown' | 'html' | 'sarif' | 'github' | 'brief',
): Promise<string> {
  const [{ DOCUMENTS }, results] = await Promise.all([
    import('../workers/core/reporters/documents.ts'),
    import('../workers/core/reporters/results.ts'),
  ]);
  if ('findings' in report) return DOCUMENTS[format].write(report, []);
  if ('planned' in report)
    return DOCUMENTS[format].list(
      (await import('../workers/core/evals/results.ts')).resultsOfEvaluation(report, 'tasks'),
    );
  return DOCUMENTS[format].list('tests' in report ? results.resultsOfTests(report) : results.resultsOfReplay(report));
}
