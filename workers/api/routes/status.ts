import { version } from '../../../package.json';
import { statusSchema, testStoresSchema, tryStoresSchema } from '../../contract/status.ts';
import { offeredStores } from '../../monitors/try-stores.ts';
import { settingsOf } from '../../runtime/settings.ts';
import { listTestStores } from '../../test-stores/directory.ts';
import { Resource } from '../http/router.ts';

export const statusRoutes = new Resource({ tag: 'Status', needs: 'nothing', neverRefuses: true });

statusRoutes.add('GET /test-stores', {
  summary: 'List the built-in test stores and their faults',
  reply: [200, testStoresSchema, 'The two clean stores, then one entry for each fault.'],
  handle() {
    const stores = listTestStores().map(({ domain, title, fault, expect }) => ({ domain, title, fault, expect }));
    return { stores };
  },
});

statusRoutes.add('GET /status', {
  summary: 'Ask whether Cartwright is ready',
  reply: [200, statusSchema, 'It is ready.'],
  handle: (c) => ({ ok: true as const, version, mode: settingsOf(c.env).CARTWRIGHT_MODE }),
});

statusRoutes.add('GET /try-stores', {
  summary: 'List the stores that the operator offers to try',
  reply: [200, tryStoresSchema, 'Those whose last check passed.'],
  handle: async (c) => ({ stores: await offeredStores(c.env, c.db) }),
});
