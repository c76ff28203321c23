import { expect, onTestFinished, test } from 'vitest';
import { startScriptedStore } from '../../support/scripted-store.ts';

test('a connection is not used again after a crash, since some servers drop it without saying so', async () => {
  const store = await startScriptedStore();
  onTestFinished(store.close);
  const crashed = new WeakSet();
  const { call } = store.play({
    transports: ['rest'],
    rest({ path }, response) {
      const socket = response.socket ?? {};
      if (crashed.has(socket)) return void response.destroy();
      if (path.endsWith('/good')) return { id: 'good' };
      crashed.add(socket);
      return new Response('Internal Server Error', { status: 500 });
    },
  });
  expect(await call('get_checkout', { id: 'bad' })).toMatchObject({ failure: { code: 'server_error' } });
  expect(await call('update_checkout', { id: 'good', checkout: {} })).toMatchObject({ ok: true });
});
