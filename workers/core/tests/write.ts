import { stringify } from 'yaml';
import type { Failure } from '../../contract/common.ts';
import type { TimelineEvent } from '../../contract/timeline.ts';
import { isIdName } from '../audit/replay/ids.ts';
import { merchantIn } from '../audit/replay/script.ts';
import { asObject, isContainer, type JsonObject, jsonPath, objectsIn, withDoubles } from '../json.ts';
import { RequestError } from '../request-error.ts';
import type { Recording } from '../scenarios/recording.ts';
import { clip } from '../text.ts';
import { isErrorOutcome } from '../ucp/messages.ts';
import { operationFor } from '../ucp/operations.ts';
import { readId } from '../ucp/payload.ts';
import { readResource } from '../ucp/resource.ts';
import type { Expectation, Scenario, TestStep } from './schema.ts';

const SCHEMA_LINE = '# yaml-language-server: $schema=../node_modules/cartwright/docs/scenario.schema.json';

interface MadeCall {
  tool: string;
  arguments: JsonObject;
  payload?: unknown;
  failure?: Failure | null;
}

type Path = (string | number)[];

function writeScenario(scenario: Omit<Scenario, 'steps'> & { steps: Partial<TestStep>[] }): string {
  return `${SCHEMA_LINE}\n${stringify(withDoubles(scenario), { aliasDuplicateObjects: false, lineWidth: 0 })}`;
}

/** A copy in which `change` has answered for each id. */
function mapIds(value: unknown, change: (id: string, path: Path) => string, path: Path = []): unknown {
  if (Array.isArray(value)) return value.map((each, index) => mapIds(each, change, [...path, index]));
  if (isContainer(value))
    return Object.fromEntries(
      Object.entries(value).map(([name, each]) => [name, mapIds(each, change, [...path, name])]),
    );
  const name = path.findLast((step) => typeof step === 'string') ?? '';
  return typeof value === 'string' && isIdName(name) ? change(value, path) : value;
}

/** What was seen, as what to expect. */
function expectationOf({ payload, failure }: Pick<MadeCall, 'payload' | 'failure'>): Expectation | undefined {
  if (failure || isErrorOutcome(payload)) return { outcome: 'refused' };
  const { status, totals, messages } = readResource(payload);
  const codes = [...new Set(messages.flatMap(({ type, code }) => (type === 'info' ? [] : (code ?? []))))];
  const single = totals.filter(({ type }) => totals.filter((other) => other.type === type).length === 1);
  const expect = {
    ...(status && { status }),
    ...(single.length > 0 && { totals: Object.fromEntries(single.map(({ type, amount }) => [type, amount])) }),
    ...(codes.length > 0 && { message: codes }),
  };
  return Object.keys(expect).length > 0 ? expect : undefined;
}

/** Calls as steps. An id that the store made up is captured where it first came, and named wherever it was sent back. */
function stepsOfCalls(calls: readonly MadeCall[], expectation = expectationOf): Partial<TestStep>[] {
  const origins = new Map<string, { step: Partial<TestStep>; path: Path; name: string }>();
  const ours = new Set<string>();
  const names = new Set<string>();
  return calls.map((call) => {
    const { meta: _, ...sent } = call.arguments;
    const args = mapIds(sent, (id) => {
      const origin = origins.get(id);
      if (!origin) return ours.add(id) && id;
      origin.step.capture = { ...origin.step.capture, [origin.name]: jsonPath(origin.path) };
      return `{{${origin.name}}}`;
    });
    const { subject, effect } = operationFor(call.tool) ?? {};
    // A recording has no credential, so the step pays with the run's own.
    const action = effect === 'order' ? { pay: {} } : { call: { tool: call.tool, arguments: asObject(args) } };
    const step: Partial<TestStep> = { ...action, expect: expectation(call) };
    if (subject === 'catalog') return step;
    mapIds(call.payload, (id, path) => {
      if (ours.has(id) || origins.has(id) || path[0] === 'ucp' || path.at(-2) === 'item') return id;
      const noun = `${path.slice(0, -1).findLast((each) => typeof each === 'string') ?? subject ?? 'value'}`.replace(
        /s$|\W/g,
        '',
      );
      const name = names.has(noun) ? `${noun}_${names.size}` : noun;
      names.add(name);
      origins.set(id, { step, path, name });
      return id;
    });
    return step;
  });
}

/** Calls that show a finding, as a scenario file. It expects only their refusals, since what else they gave is at fault. */
export function scenarioOfFinding(name: string, calls: readonly MadeCall[]): string {
  return writeScenario({
    name,
    steps: stepsOfCalls(calls, (call) => expectationOf(call)?.outcome && { outcome: 'refused' }),
  });
}

/** The calls that a session made to the store that it called most, as a scenario file. */
export function scenarioOfSession(title: string | null, events: readonly TimelineEvent[]): string {
  const merchant = merchantIn(events);
  const calls = events
    .filter((event) => event.type === 'call')
    .filter(
      ({ merchant: called, transport, omitted, failure }) =>
        called === merchant && transport !== 'webmcp' && !omitted && failure?.layer !== 'network',
    );
  if (calls.length === 0) throw new RequestError(409, 'nothing_to_save', 'The session has called no tool yet.');
  const overMcp = calls.some(({ tool }) => !operationFor(tool));
  return writeScenario({
    name: title ?? `A session at ${merchant}`,
    ...(overMcp && { transports: ['mcp'] }),
    steps: stepsOfCalls(calls.slice(0, 100)),
  });
}

/** The checkout or booking that an audit's journey opened, expected to go as it went. Failing that, its search. */
export function firstScenario({ calls, journey }: Recording): string | undefined {
  const steps = (transport: string): string[] =>
    journey.filter((step) => step.transport === transport).map(({ status }) => status);
  const [soundest] = (['rest', 'mcp'] as const).filter(
    (transport) => steps(transport).includes('pass') && !steps(transport).includes('fail'),
  );
  const walked = calls
    .filter(({ transport }) => transport === (soundest ?? transport))
    .filter(({ scenario, failure, payload }) => scenario === 'journey' && !failure && !isErrorOutcome(payload));
  const opened = walked.findLast(({ tool }) => tool === 'create_checkout' || tool === 'create_booking_session');
  const made = opened ?? walked.findLast(({ tool }) => tool === 'search_catalog');
  if (!made) return undefined;
  const isUneven = journey.some(({ status }) => status === 'fail');
  const only = isUneven && { transports: [made.transport] };
  if (!opened)
    return writeScenario({
      name: 'A search finds products',
      ...only,
      steps: [{ search: asObject(made.arguments.catalog), expect: { match: { '$.products[0]': { exists: true } } } }],
    });

  const last = walked.findLast(
    ({ tool, transport }) => transport === opened.transport && /^(create|update)_(checkout|booking)/.test(tool),
  );
  const { status, totals, lineItems, raw } = readResource(last?.payload);
  const [stay = {}] = objectsIn(raw.stays);
  const item = [raw.property, stay.accommodation_type ?? stay, stay.rate_plan]
    .flatMap((part) => readId(asObject(part).id) ?? [])
    .join('/');
  if (opened.tool !== 'create_checkout')
    return writeScenario({ name: 'A room can be held', ...only, steps: [{ book: { item }, expect: { status } }] });
  const id = readResource(opened.arguments.checkout).lineItems?.[0]?.itemId ?? '';
  const subtotal = totals.find(({ type }) => type === 'subtotal')?.amount;
  const expect = { status, ...(subtotal !== undefined && { totals: { subtotal } }) };
  return writeScenario({
    name: `${clip(lineItems?.[0]?.title ?? id, 80)} reaches checkout`,
    ...only,
    steps: [{ checkout: { items: [{ id, quantity: 1 }] }, expect }],
  });
}
