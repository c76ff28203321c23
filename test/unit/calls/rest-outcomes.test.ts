import { afterAll, expect, test } from 'vitest';
import { CHECKOUT, startScriptedStore } from '../../support/scripted-store.ts';

const store = await startScriptedStore();
afterAll(store.close);

const error = (code: string) => ({ type: 'error', code, content: 'No', severity: 'unrecoverable' });
const refusal = (code: string) => ({ ucp: { status: 'error' }, messages: [error(code)] });

function createCheckout(status: number, body: object) {
  const { call } = store.play({ rest: () => Response.json(body, { status }) });
  return call('create_checkout', { checkout: { line_items: [] } }, { transport: 'rest' });
}

test.each([
  [400, refusal('OUT_OF_STOCK')],
  [409, { ...CHECKOUT, messages: [error('out_of_stock')] }],
  [422, { ...CHECKOUT, status: 'requires_escalation' }],
])('a business outcome under HTTP %i is an answer, with advice', async (status, body) => {
  const reply = await createCheckout(status, body);
  expect(reply).toMatchObject({ ok: true, payload: body, problems: [], advice: [{ code: 'outcome_as_http_error' }] });
});

test.each([
  [400, refusal('invalid_request'), 'invalid_arguments'],
  [422, { detail: 'availability must be one of in_stock, out_of_stock' }, 'invalid_arguments'],
  [401, { ...CHECKOUT, status: 'requires_escalation' }, 'unauthorized'],
  [500, refusal('out_of_stock'), 'server_error'],
])('HTTP %i with %j is still a failure', async (status, body, code) => {
  expect(await createCheckout(status, body)).toMatchObject({ ok: false, failure: { code, status } });
});
