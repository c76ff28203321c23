import type { StoreClient } from '../client/store-client.ts';
import type { Environment, Webhook, WebhookInbox } from '../environment.ts';
import { MASK } from '../http/secrets.ts';
import { isObject, type JsonObject } from '../json.ts';
import { fromJson, toJson } from '../json-text.ts';
import type { Attempt, Transport } from '../transports/connection.ts';
import { operationFor } from '../ucp/operations.ts';
import { readResource } from '../ucp/resource.ts';
import { unwrap } from '../ucp/unwrap.ts';
import { Accommodations } from './accommodations.ts';
import { outcomeOf } from './outcome.ts';
import type { Pacer } from './pacer.ts';
import {
  type AccommodationId,
  carriageOf,
  type RecordedCall,
  type RecordedRequest,
  type RecordedStep,
  type StepLog,
} from './recording.ts';
import type { CallOptions, CallResult, Fixtures, Probe, Steps } from './scenario.ts';

/** The payloads that one recording keeps, as JSON text. */
const PAYLOAD_BUDGET = 8 * 1024 * 1024;
/** After this many calls go unanswered, a transport is probed no further. */
const LOST_CALLS = 2;
/** For what a misbehaving store makes us cancel that a sound one would have refused. */
const MARGIN = 2;

/** With no request for this long, the probes have left the store alone. */
const QUIET_MS = 50;

interface RunnerOptions {
  onStep?(activity: string): void;
  webhooks?: WebhookInbox;
  shakeHands?: Environment['shakeHands'];
}

/** Runs the journey, probes and replays. It alone spends the requests, records each step, and cleans up. */
export class ScenarioRunner {
  readonly log: StepLog = { calls: [], accommodations: [], requests: [], webhooks: [], skipped: {} };
  readonly client: StoreClient;
  readonly pacer: Pacer;
  readonly #options: RunnerOptions;
  readonly #lost = { mcp: 0, rest: 0 };
  readonly #usedKeys = new Set<string>();
  readonly #accommodations = new Accommodations();
  #bytes = 0;

  /** The client's requests must go through the pacer. */
  constructor(client: StoreClient, pacer: Pacer, options: RunnerOptions = {}) {
    this.client = client;
    this.pacer = pacer;
    this.#options = options;
  }

  /** Does the work, and then cancels what is open, however the work ended. */
  async run<T>(work: () => Promise<T>): Promise<T> {
    try {
      return await work();
    } finally {
      this.pacer.beginCleanUp();
      await this.client.open.cleanUp(async ({ tool, arguments: args, transport: own }) => {
        // What was opened over a transport that has since throttled us is canceled over the other.
        const transport = [own, ...this.client.transports].find((each) => !this.pacer.stoppedFor(each));
        if (transport) await this.steps('cleanup', transport).call(tool, tool, args);
      });
      await this.client.connection.cache.sessions.endAll();
    }
  }

  /** The steps of one scenario. Those of an `optional` one are not sent when the store or the budget is failing. */
  steps(scenario: string, transport: Transport, { optional = false } = {}): Steps {
    let lostWrite: string | undefined;
    const skip = (reason: string, ...steps: string[]): void => {
      for (const step of steps) this.log.skipped[`${scenario}/${step}`] ??= reason;
    };
    const isSkipped = (step: string): boolean => {
      const reason = optional && (this.#whyNotProbe(transport) ?? lostWrite);
      if (reason) skip(reason, step);
      return Boolean(reason);
    };
    return {
      transport,
      skip,
      call: async (step, tool, args, options = {}) => {
        if (isSkipped(step)) return unsent(transport);
        const result = await this.#callPatiently({ scenario, step, transport }, tool, args, options);
        // Nobody knows what the store should be holding after that.
        if (result.outcome === 'unanswered' && operationFor(tool)?.action === 'update')
          lostWrite = 'An earlier request of the probe got no answer.';
        return result;
      },
      http: async (step, request) => {
        if (isSkipped(step)) return undefined;
        const record: RecordedRequest = { scenario, step, transport, failure: null, exchange_id: null };
        this.log.requests.push(record);
        const delivery = await this.client.connection.httpClient.send({
          ...request,
          transport: request.transport ?? 'page',
        });
        Object.assign(record, delivery.ok ? { exchange_id: delivery.exchange.id } : { failure: delivery.failure });
        return delivery;
      },
      handshake: async (step, offer) => {
        if (isSkipped(step)) return;
        this.#options.onStep?.('The embedded checkout, in a browser');
        const shaking = this.#options.shakeHands?.(offer) ?? Promise.resolve('There is no browser.');
        const failure = await this.pacer.interruption.within(shaking, 'The audit was interrupted.');
        if (typeof failure === 'string') skip(failure, step);
        else this.log.handshakes = [...(this.log.handshakes ?? []), { scenario, step, transport, failure }];
      },
      webhook: async (step, match, timeoutMs) => {
        const { webhooks } = this.#options;
        if (!webhooks) return void skip('The store cannot send webhooks to this machine.', step);
        const webhook = await this.#awaitWebhook(webhooks, match, timeoutMs);
        this.log.webhooks.push({ scenario, step, transport, webhook: webhook ?? null, waited_ms: timeoutMs });
        return webhook;
      },
    };
  }

  /**
   * Runs each probe over each transport. Requests are shared out before any is sent, and every probe gets one transport
   * before any gets a second, so what is left untried does not depend on timing. What they leave is shared out again.
   */
  async runProbes(probes: readonly Probe[], fixtures: readonly Fixtures[]): Promise<void> {
    const turns = probes.map((probe, index) => {
      const runs = fixtures.map((known) => ({
        probe,
        known,
        steps: this.steps(probe.id, known.transport, { optional: true }),
      }));
      const possible = runs.filter(({ known, steps }) => {
        const reason = probe.skipIf?.(known);
        if (reason) steps.skip(reason, ...probe.steps);
        return !reason;
      });
      // Probes take turns in starting with either transport, so that a short audit sees both.
      const inTurn = index % 2 ? possible.reverse() : possible;
      return probe.once
        ? inTurn.sort((one, other) => progressOf(other.known) - progressOf(one.known)).slice(0, 1)
        : inTurn;
    });
    const cost = ({ probe }: { probe: Probe }): number => probe.requests ?? probe.steps.length;
    let waiting = fixtures.flatMap((_, turn) => turns.flatMap((runs) => runs[turn] ?? []));
    for (;;) {
      let spare = this.#spare - MARGIN;
      const admitted = waiting.filter((run) => {
        const fits = cost(run) <= spare;
        if (fits) spare -= cost(run);
        return fits;
      });
      if (admitted.length === 0) break;
      waiting = waiting.filter((run) => !admitted.includes(run));
      admitted.sort((one, other) => cost(other) - cost(one));
      await allEnded(admitted.map(({ probe, known, steps }) => probe.run({ ...known, ...steps })));
    }
    const reason = `The audit makes at most ${this.pacer.maxRequests} requests. Raise \`--max-requests\`.`;
    for (const { probe, steps } of waiting) steps.skip(reason, ...probe.steps);
  }

  /** The time runs only once our own requests have ended, since they may be what keeps the store from sending. */
  async #awaitWebhook(
    inbox: WebhookInbox,
    match: (webhook: Webhook) => boolean,
    timeoutMs: number,
  ): Promise<Webhook | undefined> {
    const { pacer } = this;
    const signal = pacer.interruption.waitSignal;
    for (let made = -1; (pacer.isBusy || made < pacer.httpClient.exchanges.length) && !signal?.aborted; ) {
      made = pacer.httpClient.exchanges.length;
      const webhook = await inbox.next(match, QUIET_MS, signal);
      if (webhook) return webhook;
    }
    return inbox.next(match, timeoutMs, signal);
  }

  /** The requests that may still be spent, with one kept back to cancel each thing that is open. */
  get #spare(): number {
    const { open, connection } = this.client;
    return (
      this.pacer.remaining - open.all.filter(({ state }) => state !== 'kept').length - connection.cache.sessions.size
    );
  }

  #whyNotProbe(transport: Transport): string | undefined {
    if (this.#lost[transport] >= LOST_CALLS) return 'The store stopped answering.';
    return this.pacer.stoppedFor(transport) ?? (this.#spare < 2 ? 'The audit had no requests to spare.' : undefined);
  }

  /** On the journey and in a user's test, a call that fails is tried in the ways that stores are known to want by mistake. */
  async #callPatiently(step: RecordedStep, tool: string, args: JsonObject, options: CallOptions): Promise<CallResult> {
    const first = await this.#call(step, tool, args, options);
    if (step.scenario !== 'journey' && step.scenario !== 'test') return first.result;
    const call = { tool, arguments: args };
    for (const accommodation of this.#accommodations.suggest(call, first.attempt, first.result.outcome)) {
      const again = await this.#call(step, tool, args, options, accommodation);
      this.#unlog((again.result.accepted ? first : again).record);
      if (!again.result.accepted) continue;
      this.#accommodations.adopt(accommodation, step.transport, call);
      this.log.accommodations.push({ ...first.record, accommodation });
      return again.result;
    }
    return first.result;
  }

  #unlog(record: RecordedCall): void {
    const index = this.log.calls.indexOf(record);
    if (index >= 0) this.log.calls.splice(index, 1);
  }

  async #call(
    step: RecordedStep,
    tool: string,
    args: JsonObject,
    options: CallOptions,
    trying?: AccommodationId,
  ): Promise<{ result: CallResult; record: RecordedCall; attempt: Attempt }> {
    const { transport: wanted = step.transport, invalid, activity, keep, ...call } = options;
    const { calls } = this.log;
    const { httpClient, store } = this.client.connection;
    const variation = this.#variationOf(options);
    const record: RecordedCall = {
      ...step,
      tool,
      arguments: withoutCredentials(args),
      ...(variation && { variation }),
      failure: null,
      payload: null,
      exchange_id: null,
    };
    calls.push(record);
    this.#options.onStep?.(activity ?? `${tool} over ${wanted.toUpperCase()}`);
    const { final, failedAttempts } = await this.client.call(
      this.#accommodations.apply({ tool, arguments: args, ...call }, step.transport, trying),
      wanted,
    );
    const { transport, error, result } = final;
    // The rules judge what happened to the request. That an order may exist is in `left_behind`.
    const isUnknown = error?.failure.code === 'outcome_unknown';
    const failure = (isUnknown ? failedAttempts.at(-1) : error?.failure) ?? null;
    const seen = { transport, failure, payload: final.payload ?? null };
    const { payload } = unwrap(tool, seen.payload);
    const outcome = outcomeOf({ ...record, ...seen, payload }, store.version);
    const summary = outcome === 'accepted' ? keep?.(payload) : undefined;
    if (summary && final.exchange?.response)
      Object.assign(final.exchange.response, { headers: {}, body: '', truncated: true });
    const size = summary ? 0 : toJson(seen.payload).length;
    const fits = !summary && this.#bytes + size <= PAYLOAD_BUDGET;
    if (fits) this.#bytes += size;
    Object.assign(
      record,
      httpClient.mask({ ...record, ...seen, ...(!fits && { payload: summary ?? null, cut: true }) }),
      {
        exchange_id: final.exchange?.id ?? null,
        ...(failure && !isUnknown && operationFor(tool)?.effect === 'order' && { no_order: true }),
        ...(transport === 'mcp' && isObject(result) && { carried: carriageOf(result) }),
      },
    );
    if (failure?.layer === 'network') this.#lost[transport]++;
    // A call that was held back is not the store's to answer for.
    if (failure?.code === 'cancelled' && !error?.mayHaveRun) this.#unlog(record);
    const read = { outcome, accepted: outcome === 'accepted', resource: readResource(payload) };
    return { result: { ...seen, ...read, payload, result, exchangeId: record.exchange_id }, record, attempt: final };
  }

  #variationOf({ invalid, profileUrl, idempotencyKey }: CallOptions): RecordedCall['variation'] {
    if (invalid) return 'invalid';
    if (profileUrl !== undefined) return 'other_profile';
    if (idempotencyKey === undefined) return undefined;
    return this.#usedKeys.size === this.#usedKeys.add(idempotencyKey).size ? 'reused_key' : undefined;
  }
}

/** Like `Promise.all`, but nothing is still running when it throws, since the clean-up comes next. */
export async function allEnded(work: Promise<unknown>[]): Promise<void> {
  for (const outcome of await Promise.allSettled(work)) if (outcome.status === 'rejected') throw outcome.reason;
}

function progressOf({ session }: Fixtures): number {
  return session?.last.status === 'completed' ? 2 : Number(session !== undefined);
}

function unsent(transport: Transport): CallResult {
  const nothing = { failure: null, result: null, payload: null, exchangeId: null };
  return { outcome: 'unanswered', accepted: false, transport, resource: readResource(null), ...nothing };
}

function withoutCredentials(args: JsonObject): JsonObject {
  return fromJson(toJson(args, (key, value: unknown) => (key === 'credential' ? MASK : value)));
}
