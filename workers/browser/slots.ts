export interface SlotRules {
  slots: number;
  /** How long a request queues before it is turned away. */
  waitMs: number;
  /** How long one piece of work may hold a slot. */
  leaseMs: number;
  /** How long an idle page keeps its slot when nobody wants it. */
  idleMs: number;
}

export interface Lease {
  /** Between calls. After `graceMs`, the slot goes to anyone who is waiting. */
  rest(graceMs: number): void;
  /** Takes up work again. False if the lease has ended. */
  resume(): boolean;
  end(): Promise<void>;
}

interface Holder {
  state: 'working' | 'resting' | 'yielding' | 'closing';
  cancelTimer?(): void;
  restedAt: number;
  /** Closes whatever occupies the slot. Nobody else gets it until this settles. */
  vacate(): Promise<void>;
  closed?: Promise<void>;
}

interface Waiter {
  visitor: string;
  round: number;
  admit(): void;
}

const MAX_WAITING = 200;

/** A fixed number of slots behind a queue in which visitors take turns, so that one's burst cannot starve another. */
export class Slots {
  readonly #rules: SlotRules;
  readonly #holders = new Set<Holder>();
  #queue: Waiter[] = [];
  #round = 0;

  constructor(rules: SlotRules) {
    this.#rules = rules;
  }

  /** Undefined when no slot came free in time. `vacate` runs once, however the lease ends, and must settle. */
  acquire(visitor: string, vacate: () => Promise<void>): Promise<Lease | undefined> {
    if (this.#queue.length >= MAX_WAITING) return Promise.resolve(undefined);
    return new Promise((resolve) => {
      const giveUp = setTimeout(() => {
        this.#queue = this.#queue.filter((other) => other !== waiter);
        resolve(undefined);
      }, this.#rules.waitMs);
      const waiter = this.#enqueue(visitor, () => {
        clearTimeout(giveUp);
        resolve(this.#grant(vacate));
      });
      this.#advance();
    });
  }

  status(visitor: string): { free: number; idle: number; waiting: number; position: number | null } {
    const idle = [...this.#holders].filter(({ state }) => state === 'resting' || state === 'yielding').length;
    const position = this.#queue.findIndex((waiter) => waiter.visitor === visitor) + 1 || null;
    return { free: this.#rules.slots - this.#holders.size, idle, waiting: this.#queue.length, position };
  }

  /** Each visitor has at most one place in each round. */
  #enqueue(visitor: string, admit: () => void): Waiter {
    const previous = this.#queue.findLast((waiter) => waiter.visitor === visitor);
    const waiter = { visitor, admit, round: previous ? previous.round + 1 : this.#round + 1 };
    this.#queue.splice(this.#queue.findLastIndex(({ round }) => round <= waiter.round) + 1, 0, waiter);
    return waiter;
  }

  #advance(): void {
    while (this.#holders.size < this.#rules.slots) {
      const next = this.#queue.shift();
      if (!next) return;
      this.#round = Math.max(this.#round, next.round);
      next.admit();
    }
    const holders = [...this.#holders];
    const wanted = this.#queue.length - holders.filter(({ state }) => state === 'closing').length;
    const yielding = holders.filter(({ state }) => state === 'yielding').sort((a, b) => a.restedAt - b.restedAt);
    for (const holder of yielding.slice(0, Math.max(0, wanted))) void this.#end(holder);
  }

  #grant(vacate: () => Promise<void>): Lease {
    const holder: Holder = { state: 'working', restedAt: 0, vacate };
    const resume = (): boolean => this.#move(holder, 'working', this.#rules.leaseMs, () => this.#end(holder));
    this.#holders.add(holder);
    resume();
    return { resume, rest: (graceMs) => this.#rest(holder, graceMs), end: () => this.#end(holder) };
  }

  #rest(holder: Holder, graceMs: number): void {
    holder.restedAt = Date.now();
    this.#move(holder, 'resting', graceMs, () => {
      this.#move(holder, 'yielding', Math.max(0, this.#rules.idleMs - graceMs), () => this.#end(holder));
      this.#advance();
    });
  }

  #move(holder: Holder, state: Holder['state'], forMs: number, then: () => unknown): boolean {
    if (holder.state === 'closing') return false;
    holder.cancelTimer?.();
    holder.state = state;
    const timer = setTimeout(then, forMs);
    holder.cancelTimer = () => clearTimeout(timer);
    return true;
  }

  #end(holder: Holder): Promise<void> {
    holder.cancelTimer?.();
    holder.state = 'closing';
    holder.closed ??= Promise.allSettled([holder.vacate()]).then(() => {
      this.#holders.delete(holder);
      this.#advance();
    });
    return holder.closed;
  }
}
