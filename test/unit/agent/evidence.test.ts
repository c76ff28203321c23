import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { blameForMiss } from '../../../workers/core/agent/blame.ts';
import { evidenceOf } from '../../../workers/core/agent/evidence.ts';
import { withNumberedCalls } from '../../../workers/core/agent/providers/number-calls.ts';

const products = [{ id: 'rose', title: 'Rose', variants: [{ id: 'rose-red' }, { id: 'rose-white' }] }];
const shown = (text: string, error = null) => ({ role: 'tool', tool: 'search_catalog', text, error });
const SEARCHED = [{ role: 'user', text: 'Buy a rose.' }, shown(JSON.stringify({ ucp: {}, products }))];
const lines = (id: string, quantity = 1) => [{ item: { id }, quantity }];
const REFUSAL = { ok: false, failure: { layer: 'mcp', code: 'invalid_arguments', message: 'No.' }, payload: null };

function weigh(args, reply, { entries = SEARCHED, name = 'create_checkout', input_schema = {} } = {}) {
  const tool = { name, description: '', input_schema, effect: 'write' };
  const setting = { entries, tools: [tool], isScript: false, testStore: false };
  return evidenceOf({ id: '1.0', tool: name, arguments: args }, tool, { ok: true, problems: [], ...reply }, setting);
}

const wrongSum = [
  { type: 'subtotal', amount: 100 },
  { type: 'total', amount: 900 },
];
const adjusted = { type: 'warning', code: 'quantity_adjusted', content: 'One each.', path: '$.line_items[0]' };

test.each([
  ['another variant', { line_items: lines('rose-white', 2) }, 'item_changed', 'store'],
  ['another quantity', { line_items: lines('rose-red') }, 'item_changed', 'store'],
  ['another quantity, and a warning', { line_items: lines('rose-red'), messages: [adjusted] }, 'item_changed', null],
  ['the id in another form', { line_items: lines('gid://shop/rose-red', 2) }, null, null],
  ['a wrong sum', { line_items: lines('rose-red', 2), totals: wrongSum }, 'wrong_sum', 'store'],
])('a checkout that comes back with %s', (_name, held, code, blame) => {
  const payload = { id: 'chk_1', status: 'incomplete', ...held };
  const evidence = weigh({ checkout: { line_items: lines('rose-red', 2) } }, { payload });
  expect(evidence).toMatchObject({ valid: true, code, blame });
  expect(blameForMiss({ blame: null, evidence: [evidence], model: {} })).toBe(
    code === 'item_changed' ? 'store' : 'model',
  );
});

test("a demand that the model's copy of the schema lost is Cartwright's fault", () => {
  const input_schema = { type: 'object', properties: { a: {}, b: {} }, dependentRequired: { a: ['b'] } };
  expect(weigh({ a: 'x' }, REFUSAL, { name: 'quote', input_schema })).toMatchObject({
    valid: true,
    blame: 'cartwright',
  });
});

test.each([
  ['prose', shown('Red rose, SKU 4471-A, $5'), 'store'],
  ['part of a longer id', shown('Red rose, SKU 4471-AB, $5'), 'model'],
  ['an error that repeats it', shown('{"id":"4471-A"}', { code: 'not_found', message: 'No.' }), 'model'],
])('a refused id that was seen in %s', (_name, entry, blame) => {
  expect(weigh({ sku: '4471-A' }, REFUSAL, { name: 'add_to_cart', entries: [entry] }).blame).toBe(blame);
});

test('whatever is sent and answered, a valid call is never held against the model', () => {
  const key = fc.constantFrom(
    'id',
    'checkout',
    'line_items',
    'item',
    'quantity',
    'catalog',
    'status',
    'messages',
    'token',
  );
  const object = fc.object({ key, values: [fc.string(), fc.integer(), fc.constantFrom(null, 'rose', 'rose-red')] });
  const name = fc.constantFrom('search_catalog', 'create_checkout', 'complete_checkout', 'quote');
  const property = fc.property(name, object, object, fc.boolean(), (name, args, payload, refused) => {
    const { valid, blame } = weigh(args, { ...(refused && REFUSAL), payload }, { name });
    expect(valid && blame).not.toBe('model');
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});

test("Workers AI's calls are numbered alike wherever the stream is split", async () => {
  const event = (call) => `data: ${JSON.stringify({ tool_calls: [call] })}\r\n\r\n`;
  const calls = ['é', 'b'].map((name) => ({ name, arguments: {} }));
  const bytes = new TextEncoder().encode(calls.map(event).join(''));
  const property = fc.asyncProperty(fc.nat(bytes.length), async (at) => {
    const body = ReadableStream.from([bytes.slice(0, at), bytes.slice(at)]);
    const numbered = calls.map((call, index) => event({ ...call, index })).join('');
    expect(await withNumberedCalls(new Response(body)).text()).toBe(numbered);
  });
  await fc.assert(property, { seed: 1, numRuns: 40 });
});
