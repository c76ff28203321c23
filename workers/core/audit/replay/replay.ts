import type { AuditReport } from '../../../contract/audits.ts';
import type { CallReply } from '../../../contract/call.ts';
import type { Failure } from '../../../contract/common.ts';
import { callTool } from '../../inspect/call.ts';
import { addressOf, type Target } from '../../inspect/connect.ts';
import { missingPermission } from '../../inspect/permission.ts';
import { listTools } from '../../inspect/tools.ts';
import type { Visitor } from '../../inspect/visitor.ts';
import { asObject, type JsonObject } from '../../json.ts';
import { ALIAS, CartSecrets } from '../../net/cart-secrets.ts';
import { MASK } from '../../net/secrets.ts';
import { Refusal } from '../../refusal.ts';
import { TEST_TOKEN } from '../../shopper/buyer.ts';
import { knownEffect } from '../../ucp/effects.ts';
import { Interruption } from '../interruption.ts';
import { OpenResources } from '../open-resources.ts';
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
  interrupted?: true;
  left_behind: AuditReport['left_behind'];
}

type Heard = Pick<CallReply, 'failure' | 'payload' | 'transport'>;
type Verdict = Omit<ReplayStep, 'step' | 'tool'>;

const NEEDS_LEAVE = 'It places an order, and purchases were not allowed.';
const NEEDS_TOOL = 'Cartwright cannot know what it does. If it places no order, name it in --allow-tool.';
/** After so many steps in a row get no answer, the store is taken to be gone. */
const LOST_STEPS = 3;

class Replayer {
  readonly #input: ReplayInput;
  readonly #visitor: Visitor;
  readonly #ids = new IdMap();
  readonly #keys = new Map<string, string>();
  readonly #gaps = new Gaps(this.#ids);
  readonly #open = new OpenResources();
  readonly #secrets = new CartSecrets();
  readonly #onChange: () => void;

  constructor(input: ReplayInput, visitor: Visitor, onChange: () => void) {
    this.#onChange = onChange;
    this.#input = input;
    this.#visitor = visitor;
  }

  get leftBehind(): ReplayReport['left_behind'] {
    return this.#secrets.mask(this.#open.leftBehind);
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
    const failure = heard.failure?.code !== line.failure?.code || heard.transport === null ? heard.failure : undefined;
    return this.#secrets.mask({
      transport: heard.transport,
      status: changes.length > 0 ? 'changed' : 'same',
      ...(failure && { failure }),
      changes,
    });
  }

  tidyUp(signal: AbortSignal): Promise<void> {
    return this.#open.cleanUp((call) => this.#send(call, call.arguments, { ...this.#visitor, signal }));
  }

  #reasonToSkip(line: Line): string | undefined {
    if (line.unplayable) return line.unplayable;
    if (knownEffect({ name: line.tool }) === 'order' && !this.#input.allow_purchase) return NEEDS_LEAVE;
    const waitsOn = this.#gaps.under(line);
    if (waitsOn !== undefined) return `It builds on step ${waitsOn}, which did not go as recorded.`;
    const isMasked = JSON.stringify(this.#ids.carryInto(line.arguments, line.tool)).search(ALIAS) >= 0;
    return isMasked ? 'It needs the key to a cart that the recording did not open.' : undefined;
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
  async #send(
    { tool, transport, buyerContext }: Pick<Line, 'tool' | 'transport' | 'buyerContext'>,
    args: JsonObject,
    visitor = this.#visitor,
  ): Promise<Heard | string> {
    const { credential: _credential, allow_purchase, allow_tools, ...target } = this.#input;
    if (tool === TOOL_LIST) {
      const listed = await listTools({ ...target, transport }, visitor);
      return { ...listed, payload: toolListPayload(listed.tools) };
    }
    const input = { ...target, tool, arguments: args, transport, buyer_context: buyerContext };
    try {
      const reply = await callTool({ ...input, allow_purchase, allow_tools }, visitor);
      const sent = { tool, arguments: args, transport: reply.transport === 'rest' ? 'rest' : 'mcp' } as const;
      this.#open.sending(sent);
      this.#open.answered(sent, { ...reply, uncertain: reply.failure?.code === 'outcome_unknown' });
      this.#secrets.learn(reply.payload);
      this.#onChange();
      return { ...reply, payload: answerIn(reply) };
    } catch (error) {
      const needs = missingPermission(error);
      if (!needs) throw error;
      return needs === 'allow_tools' ? NEEDS_TOOL : NEEDS_LEAVE;
    }
  }

  #compare({ tool, failure, payload }: Line, heard: Heard): Change[] {
    const [before, after] = [failure, heard.failure].map((one) => one?.code ?? 'ok');
    if (before !== after) return [{ path: 'outcome', before, after }];
    // An error's body is prose about the ids that were sent.
    if (failure || payload === undefined) return [];
    return comparePayloads(payload, heard.payload, this.#ids, sortOfTool(tool), (text) => this.#secrets.mask(text));
  }
}

/** Makes a recording's calls again, one at a time, and says what the store now answers differently. */
export async function replay(
  recording: AnyRecording,
  input: ReplayInput,
  visitor: Visitor,
  onProgress: (activity: string, leftBehind: ReplayReport['left_behind']) => void = () => {},
): Promise<ReplayReport> {
  const domain = addressOf(input).host;
  const lines = scriptOf(recording, domain);
  const interruption = new Interruption(visitor.signal);
  const stepping = new AbortController();
  void interruption.graceOver.then(() => stepping.abort());
  let activity = '';
  const tell = (): void => onProgress(activity, replayer.leftBehind);
  const replayer: Replayer = new Replayer(input, { ...visitor, signal: stepping.signal }, tell);
  const steps: ReplayStep[] = [];
  let failure: Failure | undefined;
  let lost = 0;
  try {
    for (const [index, line] of lines.entries()) {
      if (interruption.happened || failure) break;
      activity = `${index + 1} of ${lines.length} · ${line.tool}`;
      tell();
      const verdict = await replayer.play(line, index + 1);
      if (stepping.signal.aborted) break;
      const isUnreached = verdict.failure && verdict.transport === null;
      if (!isUnreached) steps.push({ step: index + 1, tool: line.tool, ...verdict });
      if (verdict.transport !== null) lost = verdict.failure?.layer === 'network' ? lost + 1 : 0;
      if (isUnreached || lost === LOST_STEPS) failure = verdict.failure;
    }
  } finally {
    if (lost < LOST_STEPS) await replayer.tidyUp(interruption.signal);
    interruption.end();
  }
  const ending = failure ? { failure } : interruption.happened && { interrupted: true as const };
  if (!ending && steps.every(({ status }) => status === 'skipped')) {
    const why = steps[0]?.reason ?? 'It has no calls.';
    throw new Refusal(400, 'invalid_recording', `Nothing in the recording can be replayed. ${why}`);
  }
  const ok = !ending && steps.every(({ status }) => status !== 'changed');
  return { ok, ...ending, domain, steps, left_behind: replayer.leftBehind };
}
