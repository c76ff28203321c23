import { faults } from './faults/all.ts';
import type { Fault } from './faults/fault.ts';
import type { TestStore } from './kit/merchant.ts';

export type { TestStore };

const stores: TestStore[] = [
  { name: 'flower-shop', domain: 'flower-shop.local', title: 'Flower shop', fault: null, expect: null, hooks: {} },
  { name: 'hotel', domain: 'hotel.local', title: 'Hotel', fault: null, expect: null, hooks: {} },
  ...faults.map(storeWith),
];

function storeWith(fault: Fault): TestStore {
  const name = fault.store ?? 'flower-shop';
  const domain = `${fault.id}.${name}.local`;
  return { name, domain, title: fault.title, fault: fault.id, expect: fault.expect, hooks: fault };
}

export function listTestStores(): readonly TestStore[] {
  return stores;
}

export function findTestStore(hostname: string): TestStore | undefined {
  if (!hostname.endsWith('.local')) return undefined;
  return stores.find((store) => store.domain === hostname);
}
