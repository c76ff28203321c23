import type { Environment } from '../core/environment.ts';
import type { Bindings } from './bindings.ts';
import type { Caller } from './caller.ts';

export function testStoresFor(_env: Bindings, _caller: Caller): Environment['testStores'] {
  return { has: () => false, send: () => Promise.reject(new Error('No test store is wired.')) };
}
