import { faults } from './faults/all.ts';
import type { Fault } from './faults/fault.ts';
import type { TestStore } from './kit/merchant.ts';

export type { TestStore };

const stores: TestStore[] = [
  plainStore('flower-shop', 'Flower shop'),
  plainStore('hotel', 'Hotel'),
  plainStore('shopify-like', 'The flower shop, as Shopify would serve it'),
  ...faults.map(storeWith),
];

function plainStore(name: TestStore['name'], title: string): TestStore {
  return { name, domain: `${name}.local`, title, fault: null, expect: null, hooks: {} };
}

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
