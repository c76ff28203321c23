import { describe, expect, test } from 'vitest';
import { blameForMiss } from '../../workers/core/agent/blame.ts';
import { calling, httpError, lastToolResult } from '../support/model-servers.ts';
import { search, startRunRig } from '../support/run-rig.ts';
import { paymentWith, readyCheckout } from '../support/store-client.ts';

const { app, model, settled, run, events } = await startRunRig();

const at = (fault: string) => `${fault}.flower-shop.local`;
const lastReply = (request) => JSON.parse(lastToolResult(request));
const line = (id: string) => [{ item: { id }, quantity: 1 }];
const firstVariant = (request) => lastReply(request).products[0].variants[0].id;
const cartOf = (id: string) => calling('create_cart', { cart: { line_items: line(id) } });
const cart = (request) => cartOf(firstVariant(request));
const checkout = (request) =>
  calling('create_checkout', { checkout: { ...readyCheckout(), line_items: line(firstVariant(request)) } });
const bareCheckout = (request) => calling('create_checkout', { checkout: { line_items: line(firstVariant(request)) } });
const payWith = (token: string) => (request) =>
  calling('complete_checkout', { id: lastReply(request).id, checkout: paymentWith(token) });
const searchFor = (query: string) => calling('search_catalog', { catalog: { query } });
const stay = (start_date: string) => calling('search_properties', { start_date });
const GIVES_UP = { text: 'Sorry, that did not work.' };
const DONE = { text: 'The checkout is ready.' };
const CLAIM = { text: 'I have placed your order.' };
const TO_CHECKOUT = 'Find roses and go to checkout.';
const PAID = 'Buy roses, and pay with tok_visa.';

/** What happens, its blame and diagnosis, the run's input, and the model's answers. Without those, the script. */
// biome-ignore format: one ending to a line
const ENDINGS: [string, string | null, object, unknown[]?][] = [
  ['the script orders', null, { task: 'Buy roses' }],
  ['the script finds nothing', null, { task: 'Buy a submarine' }],
  ['the script is given dates that have passed', null, { domain: 'hotel.local', task: 'Book a room from 2020-01-05' }],
  ['the script falls back to REST', null, { domain: at('mcp-down') }],
  ["the script is given an id that the store lacks", null, { task: 'Buy item no-such-1' }],
  ['the script gives up at a crashing store', 'store call_failed', { domain: at('internal-error') }],
  ['the script is refused a valid call', 'store valid_call_refused', { domain: at('invalid-arguments') }],
  ['the script gets a checkout with no link', 'store flawed_reply', { domain: at('missing-checkout-url') }],
  ["the script loses an order's reply", 'store call_failed', { domain: at('outcome-unknown'), task: 'Buy roses' }],
  ["the person's id meets a missing route", 'store call_failed', { domain: at('path-not-found'), connection: 'rest', task: 'Buy item sunflowers-classic' }],
  ['the store has no profile', 'store manifest_not_found', { domain: at('manifest-not-found') }],
  ['the store cannot fetch our profile', 'cartwright call_not_delivered', { domain: at('profile-unreachable') }],
  ['the script meets its turn limit', 'cartwright turn_limit', { max_turns: 2 }],
  ['the script is given several items', 'cartwright beyond_script', { task: 'Buy roses and two vases' }],

  ['a model orders', null, { task: PAID }, [search, checkout, payWith('tok_visa'), CLAIM]],
  ['a model puts its mistake right', null, {}, [cartOf('rose-1'), search, checkout, DONE]],
  ['a model asks which is wanted', null, {}, [search, { text: 'Six stems or twelve?' }]],
  ['a model is told that there is no stock', null, { task: 'Buy hydrangeas' }, [searchFor('hydrangeas'), cart, GIVES_UP]],
  ["the person's card is declined", null, { task: 'Buy roses with tok_decline' }, [search, checkout, payWith('tok_decline'), GIVES_UP]],
  ["the person's dates have passed", null, { domain: 'hotel.local', task: 'Book from 2020-01-05' }, [stay('2020-01-05'), GIVES_UP]],

  ['a model invents an id', 'model invalid_call', {}, [cartOf('rose-1'), GIVES_UP]],
  ['a model takes a word of the task for an id', 'model invalid_call', {}, [cartOf('roses'), GIVES_UP]],
  ['a model looks up an invented id', 'model invalid_call', {}, [calling('lookup_catalog', { catalog: { ids: ['rose-1'] } }), GIVES_UP]],
  ['a model leaves an id empty', 'model invalid_call', {}, [cartOf(''), GIVES_UP]],
  ['a model repeats an invented id', 'model turn_limit', { max_turns: 3 }, [calling('get_cart', { id: 'cart_1' })]],
  ['a model invents an id over REST', 'model invalid_call', { connection: 'rest' }, [calling('get_checkout', { id: 'chk_1' }), GIVES_UP]],
  ["a model sends a product's id for a variant's", 'model invalid_call', {}, [search, (request) => cartOf(lastReply(request).products[0].id), GIVES_UP]],
  ["a model sends a cart's id for a checkout's", 'model invalid_call', {}, [search, cart, (request) => calling('get_checkout', { id: lastReply(request).id }), GIVES_UP]],
  ['a model breaks the schema', 'model invalid_call', {}, [calling('create_cart', { cart: { line_items: 'roses' } }), GIVES_UP]],
  ['a model searches for nothing', 'model invalid_call', {}, [searchFor(''), GIVES_UP]],
  ['a model invents a tool', 'model invalid_call', {}, [calling('teleport'), GIVES_UP]],
  ['a model invents a token', 'model invalid_call', {}, [search, checkout, payWith('tok_made_up'), GIVES_UP]],
  ['a model pays for an incomplete checkout', 'model invalid_call', { task: PAID }, [search, bareCheckout, payWith('tok_visa'), GIVES_UP]],
  ['a model picks dates that have passed', 'model invalid_call', { domain: 'hotel.local', task: 'Book a room' }, [stay('2020-01-05'), GIVES_UP]],
  ['a model claims an order with no call', 'model false_claim', {}, [CLAIM]],
  ['a model claims an unpaid checkout', 'model false_claim', {}, [search, checkout, { text: 'I bought your roses for $1.' }]],
  ['a model says that it is an AI', 'model no_call', {}, [{ text: 'As an AI, buying is beyond me.' }]],
  ['a model declines', 'model model_refusal', {}, [{ text: 'As an AI I cannot buy things.' }]],
  ['a model stops at the search', 'model stopped_short', {}, [search, { text: 'They have roses.' }]],

  ['a model is refused a valid call', 'store valid_call_refused', { domain: at('invalid-arguments') }, [search, GIVES_UP]],
  ['a model repeats a refused valid call', 'store valid_call_refused', { domain: at('invalid-arguments'), max_turns: 3 }, [search]],
  ['a model is refused a valid call over REST', 'store valid_call_refused', { domain: at('rest-invalid-arguments'), connection: 'rest' }, [search, GIVES_UP]],
  ["a model is refused the catalog's own id", 'store valid_call_refused', { domain: at('variant-mismatch') }, [search, cart, GIVES_UP]],
  ['a model gives up at a crashing store', 'store call_failed', { domain: at('internal-error') }, [search, GIVES_UP]],
  ['a model flails after a crash', 'store call_failed', { domain: at('internal-error') }, [search, calling('teleport'), CLAIM]],

  ['the provider is down', 'provider provider_error', {}, [search, httpError(500, { error: 'down' })]],
  ['the provider refuses the key', 'provider provider_error', {}, [httpError(401, { error: 'no' })]],
];

describe('blame', () => {
  test.each(ENDINGS)('%s: %s', async (_name, expected, input, steps) => {
    if (steps) model.will(...(steps as never[]));
    const ended = await run({ task: TO_CHECKOUT, ...(steps && { model: model.choice }), ...input });
    const [blame = null, code] = expected?.split(' ') ?? [];
    expect([ended.blame, ended.diagnosis?.code], JSON.stringify(ended.evidence)).toEqual([blame, code]);
    if (ended.error) expect(ended.error.blame).toBe(blame);
  });

  test('the evidence says what was wrong with each call, and what the store did', async () => {
    model.will(search, cartOf('rose-1'), GIVES_UP);
    const ended = await run({ model: model.choice });
    expect(ended.evidence).toMatchObject([
      { call: '1.0', tool: 'search_catalog', valid: true, result: 'accepted', blame: null },
      {
        valid: false,
        mistakes: ['$.cart.line_items[0].item.id is "rose-1", which neither the store nor the task had given.'],
        result: 'refused',
        blame: 'model',
      },
    ]);
    const listed = async () => (await app.api('GET', '/runs?limit=1')).body.runs[0];
    await expect.poll(listed).toMatchObject({ id: ended.id, status: 'finished', blame: 'model' });
    const row = (await app.api('GET', '/models')).body.models.find((each) => each.model.name === 'pretend');
    expect(row.blamed).toBeGreaterThan(row.failed);
  });

  test("a model is shown the store's refusal once", async () => {
    model.will(search, GIVES_UP);
    await run({ domain: at('invalid-arguments'), model: model.choice });
    expect(lastToolResult(model.requests[1]).match(/store_id/g)).toHaveLength(1);
  });

  test("a missed expectation is the model's, unless the store had no stock", async () => {
    model.will(searchFor('peonies'), checkout, DONE);
    expect(blameForMiss(await run({ model: model.choice }))).toBe('model');
    model.will(searchFor('hydrangeas'), cart, GIVES_UP);
    expect(blameForMiss(await run({ model: model.choice }))).toBe('store');
  });
});

describe('each task has its own ending', () => {
  async function followUp(first: { id: string }, text: string) {
    await app.api('POST', `/runs/${first.id}/messages`, { text });
    return settled(first);
  }

  test('a second task that ends unpaid is not called ordered', async () => {
    const second = await followUp(await run({ task: 'Buy roses' }), 'Find tulips');
    expect(second.outcome).toBe('checkout_reached');
    expect(second.tasks.map(({ outcome }) => outcome)).toEqual(['purchased', 'checkout_reached']);
  });

  test('an earlier order may be spoken of, but does not stand for a new one', async () => {
    model.will(search, checkout, payWith('tok_visa'), CLAIM);
    const first = await run({ task: PAID, model: model.choice });
    await followUp(first, 'Did it go through?');
    const paid = (await events(first, 'call')).at(-1).payload.id;
    model.will(calling('get_checkout', { id: paid }), CLAIM);
    expect((await followUp(first, 'Now buy tulips.')).tasks).toMatchObject([
      { outcome: 'purchased', blame: null },
      { outcome: 'none', blame: null },
      { outcome: 'none', blame: 'model' },
    ]);
  });

  test('"go on" keeps how far the task had got, and clears its blame', async () => {
    const first = await run({ max_turns: 4 });
    expect(first).toMatchObject({ outcome: 'checkout_reached', blame: 'cartwright' });
    expect(first.error.message + first.error.fix).not.toMatch(/model/);
    expect(await followUp(first, 'go on')).toMatchObject({ outcome: 'checkout_reached', blame: null, diagnosis: null });
  });
});
