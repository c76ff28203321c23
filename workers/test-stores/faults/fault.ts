import type { Hooks, StoreName } from '../kit/merchant.ts';

/**
 * One way for a store to go wrong, served at `ID.flower-shop.local`.
 * Every command loads the list of faults, so a hook that needs a library loads it with `import()`.
 */
export interface Fault extends Hooks {
  /** A DNS label. */
  id: string;
  title: string;
  /** The failure code, problem or rule that it should raise. */
  expect: string;
  /** The flower shop, unless it says otherwise. */
  store?: StoreName;
}
