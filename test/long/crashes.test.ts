import { afterAll, expect, test, vi } from 'vitest';
import { startApp } from '../support/app.ts';
import { startChangeableStore } from '../support/changeable-store.ts';

const CRASHES = 10;
const [app, store] = await Promise.all([startApp(), startChangeableStore()]);
afterAll(() => Promise.all([app.stop(), store.close()]));

async function everyItem(path: string, key: string, cursor: string) {
  const items = [];
  for (let next = ''; next !== null; ) {
    const { body } = await app.api('GET', `${path}?limit=200${next === '' ? '' : `&${cursor}=${next}`}`);
    items.push(...body[key]);
    next = body.next;
  }
  return items;
}

test(`nothing that was acknowledged is lost in ${CRASHES} kills under load`, { timeout: 400_000 }, async () => {
  const session = (await app.api('POST', '/sessions')).body.id;
  const acknowledged = { calls: [], results: [], tokens: [], sessions: [], monitors: [] };
  const post = async (path: string, input?: object) => (await app.api('POST', path, input)).body;
  const writers = {
    async calls() {
      const id = crypto.randomUUID();
      return (
        (await post('/inspect/call', { domain: store.host, tool: 'get_cart', arguments: { id }, session_id: session }))
          .ok && id
      );
    },
    results: async () => (await post('/inspect/discover', { domain: store.host })).result_id,
    tokens: async () => (await post('/tokens', { name: 'crash', abilities: ['inspect'] })).id,
    sessions: async () => (await post('/sessions')).id,
    monitors: async () => (await post('/monitors', { domain: store.host, interval_minutes: 1440 })).id,
  };

  async function writeUntilKilled(kind: string) {
    try {
      for (let id = await writers[kind](); id; id = await writers[kind]()) acknowledged[kind].push(id);
    } catch {
      // The connection died with the process.
    }
  }

  for (let crash = 0; crash < CRASHES; crash++) {
    const enough = acknowledged.calls.length + 10 + crash;
    const load = ['calls', 'calls', 'calls', ...Object.keys(writers)].map(writeUntilKilled);
    await vi.waitUntil(() => acknowledged.calls.length >= enough, { timeout: 60_000, interval: 5 });
    await app.kill();
    await Promise.all(load);
    await app.restart();
  }

  const { calls, ...listed } = acknowledged;
  const events = await everyItem(`/sessions/${session}/timeline`, 'events', 'after');
  expect(events.map(({ seq }) => seq)).toEqual(events.map((_, index) => index + 1));
  expect(events.map((event) => event.arguments.id)).toEqual(expect.arrayContaining(calls));
  for (const [kind, ids] of Object.entries(listed)) {
    expect(ids.length, kind).toBeGreaterThan(0);
    expect(
      (await everyItem(`/${kind}`, kind, 'cursor')).map(({ id }) => id),
      kind,
    ).toEqual(expect.arrayContaining(ids));
  }
});
