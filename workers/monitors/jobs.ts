import type { Bindings } from '../runtime/bindings.ts';

/** A queue message. Either kind may arrive twice, and then does nothing the second time. */
export type MonitorJob =
  /** `seq` numbers the result that is wanted. `tick` is when it was claimed. */
  { kind: 'check'; id: string; seq: number; tick: number } | { kind: 'deliver'; id: string; tick: number };

const CHECKERS = 16;

/** Everything for one monitor goes to the same object, which does it in order. */
export function checkerFor(env: Bindings, monitorId: string): ReturnType<Bindings['CHECKERS']['get']> {
  const sum = [...monitorId].reduce((total, character) => total + character.charCodeAt(0), 0);
  return env.CHECKERS.getByName(`checker-${sum % CHECKERS}`);
}
