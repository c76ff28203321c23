import { fromJson, toJson } from '../core/json-text.ts';
import { limits } from '../core/limits.ts';
import { RequestError } from '../core/request-error.ts';
import type { Bindings } from '../runtime/bindings.ts';
import { logError } from '../runtime/log.ts';
import { seal, unseal } from '../runtime/seal.ts';

const MAX_STARTS = 3;

/** A job as it was found in storage. It is run from an alarm, which outlasts any request and fires after a restart. */
interface Job<Input> {
  kind: string;
  id: string;
  sealedInput: string;
  /** Stores and returns the number of this start. An agent run, which commits as it goes, has no need to count. */
  countStart?(): number;
  work(input: Input, signal: AbortSignal): Promise<void>;
  /** A `RequestError` is for the caller to read. Any other error is our bug, and has been logged. */
  fail(error: unknown, signal: AbortSignal): void;
}

/** A job's input is stored only encrypted, since it may hold headers, keys and a payment credential. */
export function sealInput(env: Bindings, kind: string, id: string, input: object): string {
  return seal(env, `${kind} ${id}`, toJson(input));
}

/** Runs, cancels and waits for the jobs of one Durable Object. */
export class JobRunner {
  readonly #env: Bindings;
  readonly #lastTurns = new Map<string, Promise<unknown>>();
  readonly #controllers = new Map<string, AbortController>();
  readonly #waiting = new Set<() => void>();

  constructor(env: Bindings) {
    this.#env = env;
  }

  /** Does the work for one key in order, and never two at once. */
  inTurn<T>(key: string, work: () => Promise<T>): Promise<T> {
    const turn = (this.#lastTurns.get(key) ?? Promise.resolve()).then(work, work).finally(() => {
      if (this.#lastTurns.get(key) === turn) this.#lastTurns.delete(key);
    });
    this.#lastTurns.set(key, turn);
    return turn;
  }

  /** Starts or resumes a job. */
  run<Input>({ kind, id, sealedInput, countStart, work, fail }: Job<Input>): Promise<void> {
    return this.inTurn(id, async () => {
      const { signal } = this.#controllerOf(id);
      try {
        if (countStart && countStart() > MAX_STARTS) {
          throw new RequestError(
            409,
            'interrupted',
            `The ${kind} was interrupted ${MAX_STARTS} times, and was given up.`,
          );
        }
        const text = unseal(this.#env, `${kind} ${id}`, sealedInput);
        if (text === undefined) {
          const detail = `This ${kind}'s request was encrypted under another CARTWRIGHT_SECRET.`;
          throw new RequestError(409, 'secret_changed', detail);
        }
        await work(fromJson(text), signal);
      } catch (error) {
        if (!(error instanceof RequestError)) logError(`${kind}_failed`, error, { [`${kind}_id`]: id });
        fail(error, signal);
      } finally {
        this.#controllers.delete(id);
      }
    });
  }

  /** Aborts the signal of the job's work, whether that is under way or yet to begin. */
  cancel(id: string): void {
    this.#controllerOf(id).abort();
  }

  /** A long poll. `isOver` is asked now, and again at each `notify`. */
  waitUntil(isOver: () => boolean, seconds: number): Promise<void> {
    if (seconds === 0 || isOver()) return Promise.resolve();
    return new Promise((resolve) => {
      const stop = (): void => {
        clearTimeout(timer);
        this.#waiting.delete(check);
        resolve();
      };
      const check = (): void => (isOver() ? stop() : undefined);
      const timer = setTimeout(stop, Math.min(seconds, limits.waitSeconds) * 1000);
      this.#waiting.add(check);
    });
  }

  notify(): void {
    for (const check of this.#waiting) check();
  }

  #controllerOf(id: string): AbortController {
    const controller = this.#controllers.get(id) ?? new AbortController();
    this.#controllers.set(id, controller);
    return controller;
  }
}
