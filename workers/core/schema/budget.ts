/**
 * An allowance of steps for work whose size a store decides. A clock would not do: a Worker's stands still while
 * code runs.
 */
export class Budget {
  #left: number;

  constructor(steps: number) {
    this.#left = steps;
  }

  /** False once the allowance is gone, and from then on. */
  spend(steps = 1): boolean {
    this.#left -= steps;
    return this.#left >= 0;
  }

  get exhausted(): boolean {
    return this.#left < 0;
  }
}
