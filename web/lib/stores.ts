import { api } from './api.ts';
import { useLoad } from './async.ts';

export interface OfferedStore {
  domain: string;
  title?: string;
  fault?: string | null;
  expect?: string | null;
}

interface Offers {
  /** The built-in stores in good order. */
  test: OfferedStore[];
  /** The flower shop with one fault switched on. */
  broken: OfferedStore[];
  /** The operator's own suggestions. */
  suggested: OfferedStore[];
}

let known: Offers | undefined;

async function storesAt(path: string): Promise<OfferedStore[]> {
  // Suggestions are a convenience: any address can still be typed without them.
  const reply = await api.get<{ stores: OfferedStore[] }>(path).catch(() => ({ stores: [] }));
  return reply.stores;
}

async function loadOffers(): Promise<Offers> {
  const [builtIn, suggested] = await Promise.all([storesAt('/test-stores'), storesAt('/try-stores')]);
  known = {
    test: builtIn.filter((store) => !store.fault),
    broken: builtIn.filter((store) => store.fault),
    suggested: suggested.filter((store) => !builtIn.some(({ domain }) => domain === store.domain)),
  };
  return known;
}

export function useOfferedStores(): Offers {
  const { data } = useLoad(async () => (known?.test.length ? known : loadOffers()));
  return data ?? known ?? { test: [], broken: [], suggested: [] };
}

/** Whether orders at this host are only pretend. It says no until it knows. */
export function useIsTestStore(merchant: string | null | undefined): boolean {
  const { test, broken } = useOfferedStores();
  return [...test, ...broken].some(({ domain }) => domain === merchant);
}
