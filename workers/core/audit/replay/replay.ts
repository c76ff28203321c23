import type { AuditReport } from '../../../contract/audits.ts';
import type { CallReply } from '../../../contract/call.ts';
import type { Failure } from '../../../contract/common.ts';
import { OpenResources } from '../../client/open-resources.ts';
import { missingPermission } from '../../client/permission.ts';
import { StoreClient } from '../../client/store-client.ts';
import { ALIAS, CartSecrets } from '../../http/cart-secrets.ts';
import { MASK } from '../../http/secrets.ts';
import { connect, type Target } from '../../inspect/connect.ts';
import type { RequestContext } from '../../inspect/request-context.ts';
import { asObject, type JsonObject, jsonPath } from '../../json.ts';
import { locate, whyNotPath } from '../../json-path.ts';
import { fromJson, toJson } from '../../json-text.ts';
import { invalidField, RequestError } from '../../request-error.ts';
import { ScenarioRunner } from '../../scenarios/runner.ts';
import { TEST_TOKEN } from '../../shopper/buyer.ts';
import { fetchTools } from '../../transports/tool-list.ts';
import { knownEffect } from '../../ucp/effects.ts';
import type { Store } from '../../ucp/store.ts';
import { openPaced } from '../paced.ts';
import { type Cause, causesOf } from './causes.ts';
import { type Change, comparePayloads } from './compare.ts';
import { Gaps } from './gaps.ts';
import { IdMap, sortOfTool } from './ids.ts';
import type { AnyRecording } from './read.ts';
import { answerIn, type Line, scriptOf, TOOL_LIST, toolListPayload } from './script.ts';

export interface ReplayInput extends Omit<Target, 'transport'> {
  allow_purchase?: boolean;
  allow_tools?: string[];
  /** Takes the place of each payment credential, since a recording masks them. */
  credential?: JsonObject;
  /** JSONPaths of what is not compared. */
  ignore?: string[];
}

export interface ReplayStep {
  step: number;
  tool: string;
  transport: string | null;
  status: 'same' | 'changed' | 'skipped';
  /** Why it was skipped. */
  reason?: string;
  /** How it fails now, if it did not fail that way before. */
  failure?: Failure;
  changes: Change[];
}

export interface ReplayReport {
  /** The store was reached, and nothing changed. */
  ok: boolean;
  failure?: Failure;
  domain: string;
  steps: ReplayStep[];
  causes: Cause[];
  interrupted?: true;
  left_behind: AuditReport['left_behind'];
}

type Answer = Pick<CallReply, 'failure' | 'payload' | 'transport'>;
type StepResult = Omit<ReplayStep, 'step' | 'tool'>;

const NEEDS_PURCHASE = 'It places an order, and purchases were not allowed.';
const NEEDS_TOOL = 'Cartwright cannot know what it does. If it places no order, name it in --allow-tool.';
/** After so many steps in a row get no answer, the store is taken to be gone. */
const LOST_STEPS = 3;

class Replayer {
  readonly #input: ReplayInput;
  readonly #runner: ScenarioRunner;
  readonly #secrets: CartSecrets;
  readonly #ids = new IdMap();
  readonly #keys = new Map<string, string>();
  readonly #gaps = new Gaps(this.#ids);

  constructor(input: ReplayInput, runner: ScenarioRunner, secrets: CartSecrets) {
    this.#input = input;
    this.#runner = runner;
    this.#secrets = secrets;
  }

  async play(line: Line, step: number): Promise<StepResult> {
    const reason = this.#reasonToSkip(line);
    const answer = reason ?? (await this.#send(line, this.#argumentsFor(line)));
    if (typeof answer === 'string') {
      this.#gaps.note(line, step, true);
      return { transport: null, status: 'skipped', reason: answer, changes: [] };
    }
    const changes = this.#compare(line, answer);
    this.#gaps.note(line, step, false);
    const failure = answer.failure?.code !== line.failure?.code ? answer.failure : undefined;
    return this.#secrets.mask({
      transport: answer.transport,
      status: changes.length > 0 ? 'changed' : 'same',
      ...(failure && { failure }),
      changes,
    });
  }

  #reasonToSkip(line: Line): string | undefined {
    if (line.unplayable) return line.unplayable;
    if (knownEffect({ name: line.tool }) === 'order' && !this.#input.allow_purchase) return NEEDS_PURCHASE;
    const waitsOn = this.#gaps.under(line);
    if (waitsOn !== undefined) return `It builds on step ${waitsOn}, which did not go as recorded.`;
    const isMasked = toJson(this.#ids.carryInto(line.arguments, line.tool)).search(ALIAS) >= 0;
    return isMasked ? 'It needs the key to a cart that the recording did not open.' : undefined;
  }

  #argumentsFor({ tool, arguments: recorded }: Line): JsonObject {
    const { credential } = this.#input;
    const unmask = (name: string, value: unknown): unknown => {
      if (name === 'idempotency-key' || name === 'idempotency_key') return this.#freshKey(String(value));
      if (name !== 'credential') return value;
      const isMasked = toJson(value).includes(MASK);
      return credential ?? (isMasked ? { type: asObject(value).type ?? 'token', token: TEST_TOKEN } : value);
    };
    return fromJson(toJson(this.#ids.carryInto(recorded, tool), unmask));
  }

  /** With the recorded key, the store would only repeat its old answer. */
  #freshKey(recorded: string): string {
    const key = this.#keys.get(recorded) ?? crypto.randomUUID();
    this.#keys.set(recorded, key);
    return key;
  }

  /** Gives the reason instead when the call lacks permission. */
  async #send({ tool, transport = 'auto', buyerContext, raw }: Line, args: JsonObject): Promise<Answer | string> {
    const { connection, transports } = this.#runner.client;
    const first = transport === 'auto' ? (transports[0] ?? 'mcp') : transport;
    if (tool === TOOL_LIST) {
      const { tools, error } = await fetchTools(connection, first);
      return connection.httpClient.mask({
        transport: first,
        failure: error?.failure,
        payload: toolListPayload(tools.map(({ raw }) => raw)),
      });
    }
    try {
      const made = await this.#runner.steps('replay', first).call(tool, tool, args, { transport, buyerContext, raw });
      this.#secrets.learn(made.payload);
      return connection.httpClient.mask({
        transport: made.transport,
        failure: made.failure ?? undefined,
        payload: answerIn(made),
      });
    } catch (error) {
      const needs = missingPermission(error);
      if (!needs) throw error;
      return needs === 'allow_tools' ? NEEDS_TOOL : NEEDS_PURCHASE;
    }
  }

  #compare({ tool, failure, payload }: Line, answer: Answer): Change[] {
    const [before, after] = [failure, answer.failure].map((one) => one?.code ?? 'ok');
    if (before !== after) return [{ path: 'outcome', member: `The outcome of ${tool}`, before, after }];
    // An error's body is prose about the ids that were sent.
    if (failure || payload === undefined) return [];
    const changes = comparePayloads(payload, answer.payload, this.#ids, sortOfTool(tool), (text) =>
      this.#secrets.mask(text),
    );
    const ignored = (this.#input.ignore ?? [])
      .flatMap((path) => [...locate(path, payload), ...locate(path, answer.payload)])
      .map(jsonPath);
    return changes.filter(
      ({ path }) => !ignored.some((above) => path.startsWith(above) && /^([.[]|$)/.test(path.slice(above.length))),
    );
  }
}

/** Makes a recording's calls again, one at a time, and says what the store now answers differently. */
export async function replay(
  recording: AnyRecording,
  input: ReplayInput,
  requestContext: RequestContext,
  onProgress: (activity: string, leftBehind: ReplayReport['left_behind']) => void = () => {},
): Promise<ReplayReport> {
  const badPath = input.ignore?.map(whyNotPath).find(Boolean);
  if (badPath) throw invalidField('ignore', badPath);
  const { address, pacer, connectTo, ...opened } = await openPaced(input, requestContext, () => ({
    requests: Number.POSITIVE_INFINITY,
    atOnce: 4,
  }));
  const lines = scriptOf(recording, address.host);
  const secrets = new CartSecrets();
  const steps: ReplayStep[] = [];
  let activity = '';
  const tell = (): void => onProgress(activity, secrets.mask(open.leftBehind));
  const open = new OpenResources([], tell);

  async function play(store: Store): Promise<Failure | undefined> {
    const { allow_purchase, allow_tools } = input;
    const client = new StoreClient(
      connectTo(store),
      { testStore: opened.httpClient.testStore, allow_purchase, allow_tools },
      { open },
    );
    const runner = new ScenarioRunner(client, pacer);
    const replayer = new Replayer(input, runner, secrets);
    let lost = 0;
    return runner.run(async () => {
      for (const [index, line] of lines.entries()) {
        activity = `${index + 1} of ${lines.length} · ${line.tool}`;
        tell();
        const result = await replayer.play(line, index + 1);
        if (result.failure?.code === 'cancelled') return result.failure;
        steps.push({ step: index + 1, tool: line.tool, ...result });
        if (result.transport !== null) lost = result.failure?.layer === 'network' ? lost + 1 : 0;
        if (lost === LOST_STEPS || pacer.interruption.happened) return result.failure;
      }
      return undefined;
    });
  }

  const failure = await connect({ ...opened, address })
    .then((found) => (found.ok ? play(found.connection.store) : found.failure))
    .finally(() => pacer.close());
  const ending = pacer.interruption.happened ? { interrupted: true as const } : failure && { failure };
  if (!ending && steps.every(({ status }) => status === 'skipped')) {
    const why = steps[0]?.reason ?? 'It has no calls.';
    throw new RequestError(400, 'invalid_recording', `Nothing in the recording can be replayed. ${why}`);
  }
  const ok = !ending && steps.every(({ status }) => status !== 'changed');
  return {
    ok,
    ...ending,
    domain: address.host,
    steps,
    causes: causesOf(steps),
    left_behind: secrets.mask(open.leftBehind),
  };
}
