/** How long requests in flight get to finish, since only their replies name what they opened or ordered. */
const GRACE_MS = 3000;
const CLEAN_UP_MS = 3000;

/** Turns the caller's signal into an orderly stop: a moment for what is in flight, then a moment to clean up. */
export class Interruption {
  /** Resolves when requests in flight have had their time. */
  readonly graceOver: Promise<void>;
  readonly #requested: AbortSignal | undefined;
  readonly #end = new AbortController();

  constructor(requested?: AbortSignal) {
    this.#requested = requested;
    const { signal } = this.#end;
    this.graceOver = new Promise((resolve) => {
      const begin = (): void => {
        const timers = [setTimeout(resolve, GRACE_MS), setTimeout(() => this.end(), GRACE_MS + CLEAN_UP_MS)];
        signal.addEventListener('abort', () => timers.map((timer) => clearTimeout(timer)));
      };
      if (requested?.aborted) begin();
      else requested?.addEventListener('abort', begin, { signal });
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
