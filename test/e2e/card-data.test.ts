import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { startApp } from '../support/app.ts';
import { startChangeableStore } from '../support/changeable-store.ts';
import { calling, startModelServer } from '../support/model-servers.ts';
import { runsOf } from '../support/runs.ts';

const CARD = { card_number: '4111111111111111', cvc: '7391', backup: 5555555555554444, payment_token: 'canary-token' };
const TASK = `${'Please hurry. '.repeat(7)}My card: 3782 822463 10005, CVC 8264.`;
const IN_CLEAR = /4111.?1111.?1111|5555.?5555.?5555|3782.?822|cvc\W{1,12}(?:7391|8264)|canary-token/i;
/** It passes the Luhn check. */
const VARIANT = '45123456789011';

test('card data reaches the store and the model, and no reply, export or file', { timeout: 120_000 }, async () => {
  const [app, store, model] = await Promise.all([startApp(), startChangeableStore(), startModelServer()]);
  onTestFinished(() => void Promise.all([store.close(), model.close()]));
  onTestFinished(app.stop);
  const runs = runsOf(() => app);
  store.cart.messages = [{ type: 'warning', content: `4111-1111-1111-1111 cannot pay for ${VARIANT}.` }];
  const { id: session_id } = (await app.api('POST', '/sessions', { title: 'Try 4111 1111 1111 1111' })).body;
  const shown: unknown[] = [];
  for (const transport of ['mcp', 'rest']) {
    const call = { domain: store.host, session_id, transport, tool: 'create_cart', arguments: { cart: CARD } };
    shown.push((await app.api('POST', '/inspect/call', call)).body);
    expect(store.requests.at(-1)?.body).toContain(JSON.stringify(CARD).slice(1, -1));
  }

  // The run is held for an approval across a restart, so its call has to come back from storage.
  store.tools.push({ ...store.tools[0], name: 'place_order' });
  model.will(calling('place_order', { cart: CARD }), { text: 'I used 3782-822463-10005.' });
  const run = await runs.run({ domain: `http://${store.host}/`, task: TASK, model: model.choice });
  await app.restart();
  shown.push(run, (await app.api('POST', `/runs/${run.id}/approvals/${run.pending?.id}`, { approve: true })).body);
  expect(await runs.settled(run)).toMatchObject({ status: 'finished', answer: 'I used [masked].' });
  expect(store.requests.at(-1)?.json.params).toMatchObject({ name: 'place_order', arguments: { cart: CARD } });
  expect(model.requests.at(-1)?.body).toContain(TASK);

  const views = ['', '/timeline', '/export', '/export?format=har', '/share'];
  const paths = [session_id, run.session_id].flatMap((id) => views.map((view) => `/sessions/${id}${view}`));
  for (const path of [...paths, '/sessions', '/runs']) shown.push((await app.api('GET', path)).body);
  const leakIn = (text: string) =>
    IN_CLEAR.exec(text) && text.slice(Math.max(text.search(IN_CLEAR) - 150, 0)).slice(0, 200);
  expect(JSON.stringify(shown)).toContain(`[masked] cannot pay for ${VARIANT}.`);
  expect(shown.map((reply) => leakIn(JSON.stringify(reply))).filter(Boolean)).toEqual([]);
  await app.kill();
  const files = readdirSync(app.dataDir, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const stored = files.map(({ parentPath, name }) => readFileSync(join(parentPath, name), 'latin1'));
  expect(stored.join()).toContain(VARIANT);
  expect([...stored, app.output()].map(leakIn).filter(Boolean)).toEqual([]);
});
