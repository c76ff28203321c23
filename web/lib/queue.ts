import { signal } from '@preact/signals';
import { toJson } from '../../workers/core/json-text.ts';

interface Job<Key> {
  key: Key;
  done: Promise<void>;
}

/** Does what a person clicks one thing at a time, in order, so that a click during another is never dropped. */
export class Queue<Key> {
  readonly #jobs = signal<readonly Job<Key>[]>([]);

  /** What is under way, and then what waits. A component that reads it is redrawn as it changes. */
  get keys(): Key[] {
    return this.#jobs.value.map(({ key }) => key);
  }

  /** A key that is already last in the queue is a double click and is not added again, unless each click `counts`. */
  add(key: Key, work: () => Promise<void>, { counts = false } = {}): Promise<void> {
    const jobs = this.#jobs.peek();
    const last = jobs.at(-1);
    if (last && !counts && toJson(last.key) === toJson(key)) return last.done;
    // The first starts within the click, where a browser allows the clipboard and new windows.
    const done = (last?.done.then(work, work) ?? work()).finally(() => {
      this.#jobs.value = this.#jobs.peek().filter((job) => job.done !== done);
    });
    this.#jobs.value = [...jobs, { key, done }];
    return done;
  }
}
