/** How long requests in flight get to finish, since only their replies name what they opened or ordered. */
const GRACE_MS = 3000;
const CLEAN_UP_MS = 3000;

/** Turns the caller's signal into an orderly stop: a moment for what is in flight, then a moment to clean up. */
export class Interruption {
  /** Called when requests in flight have had their time. */
  readonly #waiting = new Set<() => void>();
  #isOver = false;
  readonly #requested: AbortSignal | undefined;
  readonly #end = new AbortController();

  constructor(requested?: AbortSignal) {
    this.#requested = requested;
    const { signal } = this.#end;
    const graceOver = new Promise((resolve) => {
      const begin = (): void => {
        const timers = [setTimeout(resolve, GRACE_MS), setTimeout(() => this.end(), GRACE_MS + CLEAN_UP_MS)];
        signal.addEventListener('abort', () => timers.map((timer) => clearTimeout(timer)));
      };
      if (requested?.aborted) begin();
      else requested?.addEventListener('abort', begin, { signal });
    });
    void graceOver.then(() => {
      this.#isOver = true;
      for (const giveUp of this.#waiting) giveUp();
    });
  }

  /** The work's result, or `otherwise` once its time is over. `Promise.race` would keep every result until then. */
  within<Result>(work: Promise<Result>, otherwise: Result): Promise<Result> {
    return new Promise((resolve, reject) => {
      const giveUp = (): void => resolve(otherwise);
      if (this.#isOver) giveUp();
      this.#waiting.add(giveUp);
      void work.then(resolve, reject).finally(() => this.#waiting.delete(giveUp));
    });
  }

  get happened(): boolean {
    return this.#requested?.aborted === true;
  }

  /** For the HTTP client: aborts once the time to clean up is over. */
  get signal(): AbortSignal {
    return this.#end.signal;
  }

  /** Ends a wait that begins now: at the interruption, or after it at the end of the clean-up. */
  get waitSignal(): AbortSignal | undefined {
    return this.happened ? this.signal : this.#requested;
  }

  /** Drops whatever is still in flight. */
  end(): void {
    this.#end.abort();
  }
}
