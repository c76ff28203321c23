import { startApp } from '../../test/support/app.ts';
import { startTestStore } from '../../test/support/test-store.ts';
import { check, STORE_DELAY_MS, search } from '../api.ts';
import { interleave, type Row, ratioRow } from '../measure.ts';

const ROUNDS = { rounds: 150, warmUp: 100 };

export default async function run(): Promise<Row[]> {
  const [app, store] = await Promise.all([startApp(), startTestStore({ delayMs: STORE_DELAY_MS })]);
  try {
    const { id } = (await app.api('POST', '/sessions')).body;
    await search(app, store.url, id);
    await search(app, store.url);
    store.requests.length = 0;
    const { exchanges } = await search(app, store.url);
    const requests = store.requests.length;

    // The very request that Cartwright sent, sent by hand.
    const { url = '', headers, body } = exchanges[0]?.request ?? {};
    const bare = async (): Promise<void> => {
      const reply = await (await fetch(url, { method: 'POST', headers, body })).json();
      check(Object.hasOwn(reply as object, 'result'), 'the bare fetch got no result');
    };
    // Apart, since a session goes on writing its listing to D1 after it has answered.
    const plain = await interleave(
      { bare, call: () => search(app, store.url), floor: () => app.api('GET', '/status') },
      ROUNDS,
    );
    const inSession = await interleave({ bare, call: () => search(app, store.url, id) }, ROUNDS);
    const warm = ratioRow('a warm call against a bare fetch', plain.call, plain.bare, 1.07);
    return [
      { name: 'requests to the store in a warm call', value: requests, atMost: 1, detail: 'counted by the store' },
      { ...warm, detail: `${warm.detail}; a request that does nothing takes ${plain.floor.toFixed(1)} ms` },
      ratioRow('a warm call in a session against a bare fetch', inSession.call, inSession.bare, 1.12),
    ];
  } finally {
    await Promise.all([app.stop(), store.close()]);
  }
}
