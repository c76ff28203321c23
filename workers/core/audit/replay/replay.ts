import type { CallReply } from '../../../contract/call.ts';
import type { Failure } from '../../../contract/common.ts';
import { callTool } from '../../inspect/call.ts';
import { addressOf, type Target } from '../../inspect/connect.ts';
import { listTools } from '../../inspect/tools.ts';
import type { Visitor } from '../../inspect/visitor.ts';
import { asObject, asString, type JsonObject } from '../../json.ts';
import { MASK } from '../../net/secrets.ts';
import { Refusal } from '../../refusal.ts';
import { TEST_TOKEN } from '../../shopper/buyer.ts';
import { effectOf } from '../../ucp/effects.ts';
import { operationFor, operationOn } from '../../ucp/operations.ts';
import { isTerminal, readResource } from '../../ucp/resource.ts';
import { type Change, comparePayloads } from './compare.ts';
import { Gaps } from './gaps.ts';
import { IdMap, sortOfTool } from './ids.ts';
import type { AnyRecording } from './read.ts';
import { answerIn, type Line, scriptOf, TOOL_LIST, toolListPayload } from './script.ts';

export interface ReplayInput extends Omit<Target, 'transport'> {
  allow_purchase?: boolean;
  /** Takes the place of each payment credential, since a recording masks them. */
  credential?: JsonObject;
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
}

type Heard = Pick<CallReply, 'failure' | 'payload' | 'transport'>;
type Verdict = Omit<ReplayStep, 'step' | 'tool'>;

const NEEDS_LEAVE = 'It places an order, and purchases were not allowed.';
/** After so many steps in a row get no answer, the store is taken to be gone. */
const LOST_STEPS = 3;

class Replayer {
  readonly #input: ReplayInput;
  readonly #visitor: Visitor;
  readonly #ids = new IdMap();
  readonly #keys = new Map<string, string>();
  readonly #gaps = new Gaps(this.#ids);
  /** The call that would cancel each thing that the replay has opened. */
  readonly #open = new Map<string, Line>();

  constructor(input: ReplayInput, visitor: Visitor) {
    this.#input = input;
    this.#visitor = visitor;
  }

  async play(line: Line, step: number): Promise<Verdict> {
    const reason = this.#reasonToSkip(line);
    const heard = reason ?? (await this.#send(line, this.#argumentsFor(line)));
    if (typeof heard === 'string') {
      this.#gaps.note(line, step, true);
      return { transport: null, status: 'skipped', reason: heard, changes: [] };
    }
    const changes = this.#compare(line, heard);
    this.#gaps.note(line, step, false);
    this.#track(line, heard);
    const failure = heard.failure?.code !== line.failure?.code || heard.transport === null ? heard.failure : undefined;
    return {
      transport: heard.transport,
      status: changes.length > 0 ? 'changed' : 'same',
      ...(failure && { failure }),
      changes,
    };
  }

  /** Newest first, so that a checkout goes before the cart that it came from. */
  async tidyUp(): Promise<void> {
    for (const line of [...this.#open.values()].reverse()) await this.#send(line, line.arguments);
  }

  #reasonToSkip(line: Line): string | undefined {
    if (line.unplayable) return line.unplayable;
    if (effectOf(line.tool) === 'order' && !this.#input.allow_purchase) return NEEDS_LEAVE;
    const waitsOn = this.#gaps.under(line);
    return waitsOn === undefined ? undefined : `It builds on step ${waitsOn}, which did not go as recorded.`;
  }

  #argumentsFor({ tool, arguments: recorded }: Line): JsonObject {
    const { credential } = this.#input;
    const unmask = (name: string, value: unknown): unknown => {
      if (name === 'idempotency-key' || name === 'idempotency_key') return this.#freshKey(String(value));
      if (name !== 'credential') return value;
      const isMasked = JSON.stringify(value).includes(MASK);
      return credential ?? (isMasked ? { type: asObject(value).type ?? 'token', token: TEST_TOKEN } : value);
    };
    return JSON.parse(JSON.stringify(this.#ids.carryInto(recorded, tool), unmask));
  }

  /** With the recorded key, the store would only repeat its old answer. */
  #freshKey(recorded: string): string {
    const key = this.#keys.get(recorded) ?? crypto.randomUUID();
    this.#keys.set(recorded, key);
    return key;
  }

  /** Gives the reason instead when the purchase guard stops the call. */
  async #send({ tool, transport, buyerContext }: Line, args: JsonObject): Promise<Heard | string> {
    const { credential: _credential, allow_purchase, ...target } = this.#input;
    if (tool === TOOL_LIST) {
      const listed = await listTools({ ...target, transport }, this.#visitor);
      return { ...listed, payload: toolListPayload(listed.tools) };
    }
    const input = { ...target, tool, arguments: args, transport, allow_purchase, buyer_context: buyerContext };
    try {
      const reply = await callTool(input, this.#visitor);
      return { ...reply, payload: answerIn(reply) };
    } catch (error) {
      if (error instanceof Refusal && error.data.code === 'purchase_not_allowed') return NEEDS_LEAVE;
      throw error;
    }
  }

  #compare({ tool, failure, payload }: Line, heard: Heard): Change[] {
    const [before, after] = [failure, heard.failure].map((one) => one?.code ?? 'ok');
    if (before !== after) return [{ path: 'outcome', before, after }];
    // An error's body is prose about the ids that were sent.
    if (failure || payload === undefined) return [];
    return comparePayloads(payload, heard.payload, this.#ids, sortOfTool(tool));
  }

  #track(line: Line, heard: Heard): void {
    const { subject, action } = operationFor(line.tool) ?? {};
    const cancel = subject && operationOn(subject, 'cancel');
    const { id, status } = readResource(heard.payload);
    const key = `${subject} ${id ?? asString(this.#ids.carryInto(line.arguments, line.tool).id)}`;
    const mayBeAnOrder = heard.failure?.code === 'outcome_unknown' || status === 'complete_in_progress';
    if (action === 'cancel' || isTerminal(status) || mayBeAnOrder) this.#open.delete(key);
    else if (cancel && action === 'create' && id !== null && !heard.failure) {
      this.#open.set(key, { ...line, tool: cancel.tool, arguments: { id } });
    }
  }
}

/** Makes a recording's calls again, one at a time, and says what the store now answers differently. */
export async function replay(
  recording: AnyRecording,
  input: ReplayInput,
  visitor: Visitor,
  onStep: (tool: string, step: number, total: number) => void = () => {},
): Promise<ReplayReport> {
  const domain = addressOf(input).host;
  const lines = scriptOf(recording, domain);
  const replayer = new Replayer(input, visitor);
  const steps: ReplayStep[] = [];
  let lost = 0;
  try {
    for (const [index, line] of lines.entries()) {
      onStep(line.tool, index + 1, lines.length);
      const verdict = await replayer.play(line, index + 1);
      const { failure, transport } = verdict;
      if (failure && transport === null) return { ok: false, failure, domain, steps };
      steps.push({ step: index + 1, tool: line.tool, ...verdict });
      if (transport !== null) lost = failure?.layer === 'network' ? lost + 1 : 0;
      if (lost === LOST_STEPS) return { ok: false, failure, domain, steps };
    }
  } finally {
    if (lost < LOST_STEPS) await replayer.tidyUp();
  }
  if (steps.every(({ status }) => status === 'skipped')) {
    const why = steps[0]?.reason ?? 'It has no calls.';
    throw new Refusal(400, 'invalid_recording', `Nothing in the recording can be replayed. ${why}`);
  }
  return { ok: steps.every(({ status }) => status !== 'changed'), domain, steps };
}
