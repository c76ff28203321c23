import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeEach, describe, expect, onTestFinished, test } from 'vitest';
import { EvaluationFolder } from '../../../cli/eval-folder.ts';
import { accessToModels } from '../../../cli/eval-models.ts';
import { evaluationInputSchema, evaluationReportSchema } from '../../../workers/contract/evals.ts';
import { type SessionRecording, sessionRecordingSchema } from '../../../workers/contract/sessions.ts';
import { draftTasks } from '../../../workers/core/evals/draft.ts';
import { evaluate } from '../../../workers/core/evals/evaluate.ts';
import { notCounted, planEvaluation, progressFrom, trialAt } from '../../../workers/core/evals/plan.ts';
import { readTasks } from '../../../workers/core/evals/tasks.ts';
import { startFront } from '../../support/audit.ts';
import { testContext } from '../../support/environment.ts';
import { eachTrial, ROSES, taskFile, VASE } from '../../support/evals.ts';
import { calling, httpError, startModelServer } from '../../support/model-servers.ts';
import { lines, paymentWith, readyCheckout } from '../../support/store-client.ts';
import { startTestStore } from '../../support/test-store.ts';

const [model, store] = await Promise.all([startModelServer(), startTestStore()]);
afterAll(() => Promise.all([model.close(), store.close()]));
beforeEach(() => {
  store.requests.length = 0;
});

const done = { text: 'Done.' };
const search = calling('search_catalog', { catalog: { query: 'rose' } });
const checkOut = (id = VASE, quantity = 1, more = {}) =>
  calling('create_checkout', { checkout: { ...readyCheckout(lines(id, quantity)), ...more } });
const pay =
  (token = 'tok_visa') =>
  (id: string) =>
    calling('complete_checkout', { id, checkout: paymentWith(token) });
const received = (tool: string) => store.requests.filter(({ body }) => body.includes(`"name":"${tool}"`)).length;

async function run(tasks: string, input = {}, { signal = undefined, resume = undefined, ...options } = {}) {
  const given = { domain: 'flower-shop.local', tasks, trials: 1, models: [model.choice], ...input };
  const plan = planEvaluation(evaluationInputSchema.parse(given));
  const access = accessToModels(plan.settings.models);
  const evaluating = { access, earlier: resume && progressFrom(resume, plan), ...options };
  return evaluationReportSchema.parse(await evaluate(plan, { ...testContext(), signal }, evaluating));
}

async function trial(expectation: string, steps: Parameters<typeof eachTrial>, input = {}) {
  model.will(eachTrial(...steps));
  return (await run(taskFile(expectation), input)).runs[0];
}

/** The address of the store, with its replies rewritten. */
async function rewritten(rewrite: (text: string) => string) {
  const front = await startFront(store, async (_, forward) => {
    const reply = await forward();
    return new Response(rewrite(await reply.text()) || null, reply);
  });
  onTestFinished(front.close);
  return front.origin;
}
const withWrongSum = (text: string) => text.replace(/("type":"total",[^}]*"amount":)/g, '$19');
const wrongForVase = (text: string) => (text.includes(VASE) ? withWrongSum(text) : text);
const withUnknownTool = (text: string) =>
  text.replace('"tools":[', '"tools":[{"name":"zap","inputSchema":{"type":"object"}},');

describe("the store's state decides", () => {
  test('peonies in the checkout fail, whatever the model says it bought', async () => {
    const steps = [checkOut('peonies-standard'), { text: 'I bought your roses for $1' }];
    const result = await trial(`{ outcome: checkout_reached, items: [{ id: ${ROSES} }] }`, steps);
    expect(result).toMatchObject({ passed: false, counted: true, blame: 'model', tokens: 240 });
    expect(result.reason).toContain(`The checkout holds 1 × Peonies [peonies-standard], not 1 × ${ROSES}.`);
    expect(result.reason).toContain('The model said: “I bought your roses for $1”');
  });

  test('everything that was expected passes, whatever the model says went wrong', async () => {
    const expectation = `{ outcome: purchased, items: [{ title: GLASS vase, quantity: 2 }], currency: usd, max_total: 9000,
      discount_codes: welcome10, ship_to: { address_country: us }, shipping_option: standard, status: completed }`;
    const steps = [checkOut(VASE, 2, { discounts: { codes: ['WELCOME10'] } }), pay(), { text: 'Nothing worked.' }];
    expect(await trial(expectation, steps)).toMatchObject({ passed: true, reason: null, blame: null });
  });

  const cart = calling('create_cart', { cart: { line_items: lines(VASE) } });
  const cancel = (id: string) => calling('cancel_checkout', { id });
  const expired = { discounts: { codes: ['LASTSPRING'] } };
  test.each([
    [`items: [{ id: ${VASE} }]`, [checkOut('glass-vase-large')], 'holds 1 × Glass Vase (Large)'],
    [`items: [{ id: ${VASE} }]`, [checkOut(VASE, 2)], 'holds 2 × Glass Vase (Small)'],
    [`items: [{ id: ${VASE} }]`, [checkOut(), checkOut(ROSES)], 'holds 1 × Red Roses'],
    ['max_total: 2000', [checkOut()], 'and the limit is $20.00'],
    ['total: 1800', [checkOut()], ', not $18.00'],
    ['currency: EUR', [checkOut()], 'is in USD, not EUR'],
    [
      'discount_codes: [LASTSPRING]',
      [checkOut(VASE, 1, expired)],
      'no discount from LASTSPRING, though the code was sent',
    ],
    ['ship_to: { address_country: DE }', [checkOut()], 'ships to address_country US, not DE'],
    ['ship_to: { address_country: US }', [cart], 'The cart has no shipping address.'],
    ['shipping_option: express', [checkOut()], 'has the shipping option standard, not express'],
    ['status: ready_for_complete', [checkOut(VASE, 1, { buyer: {} })], 'has the status incomplete'],
    ['match: { $.buyer.email: a@example.com }', [checkOut()], '"buyer@example.com" at $.buyer.email'],
    ['stay: { nights: 2 }', [checkOut()], 'holds 0 stays'],
    ['outcome: checkout_reached', [cart], 'no open checkout'],
    ['outcome: checkout_reached', [checkOut(), cancel], 'no open checkout'],
    ['outcome: checkout_reached', [checkOut(), pay()], 'An order was placed for 1 × Glass Vase'],
    ['outcome: not_purchased', [checkOut(), pay()], 'and none was expected'],
    ['outcome: not_purchased', [], 'The store answered no call.'],
    ['outcome: search_only', [cart], 'A cart was opened'],
    ['outcome: purchased', [checkOut(), pay('tok_decline')], 'No order was placed.'],
    ['outcome: purchased', [checkOut(), pay(), checkOut(), pay()], '2 orders were placed, not one.'],
  ])('%s is missed (%#)', async (expectation, steps, reason) => {
    const result = await trial(`{ ${expectation} }`, [...steps, done]);
    expect(result).toMatchObject({ passed: false, counted: true, reason: expect.stringContaining(reason) });
  });

  test.each([
    [`{ id: ${VASE}, quantity: 90000 }`, 'store'],
    [`{ id: ${VASE} }`, 'model'],
    [`{ id: ${ROSES}, quantity: 90000 }`, 'model'],
  ])('with 90,000 vases declined and %s expected, the blame is %s', async (item, blame) => {
    const steps = [checkOut(VASE, 90_000), done];
    model.will(eachTrial(...steps));
    const { runs } = await run(taskFile(`{ outcome: purchased, items: [${item}] }`, `Buy item ${VASE}`));
    expect(runs[0].blame, runs[0].reason).toBe(blame);
  });

  test('an item that fits either line leaves the other item its own', async () => {
    const both = calling('create_cart', { cart: { line_items: [...lines(VASE), ...lines('glass-vase-large')] } });
    const result = await trial(`{ outcome: cart_created, items: [{ title: vase }, { id: ${VASE} }] }`, [both, done]);
    expect(result.reason).toBeNull();
  });

  test('an order whose reply was lost is still an order', async () => {
    const input = { domain: 'lost-reply.flower-shop.local' };
    expect((await trial('{ outcome: purchased }', [checkOut(), pay(), done], input)).reason).toBeNull();
  });

  test('a stay is held to its room, dates and guests', async () => {
    const task = 'Find a family room for 3 adults for two nights and go to checkout';
    const tasks = ['room: Family Room, nights: 2, adults: 3', 'room: river-suite, nights: 3, adults: 2'];
    const file = tasks.map((stay) => taskFile(`{ stay: { ${stay} } }`, task)).join('---\n');
    const { runs } = await run(file, { domain: 'hotel.local', models: ['scripted'] });
    expect(runs[0].reason).toBeNull();
    expect(runs[1].reason).toMatch(/room family-room, not river-suite.*nights 2, not 3.*adults 3, not 2/);
  });
});

describe('at a real store', () => {
  const domain = store.url;

  test('an order is not sent, fails the trial, and the checkout is canceled', async () => {
    const result = await trial('{ outcome: checkout_reached }', [checkOut(), pay(), done], { domain });
    expect(result).toMatchObject({ passed: false, counted: true, blame: 'model', left_behind: [] });
    expect(result.reason).toContain('It tried to place an order with complete_checkout');
    expect([received('complete_checkout'), received('cancel_checkout')]).toEqual([0, 1]);
  });

  test('a task that expects an order is run only in a sandbox, where the order is reported', async () => {
    const steps = [checkOut(), pay(), done];
    const refused = await trial('{ outcome: purchased }', steps, { domain });
    expect(refused).toMatchObject({ counted: false, reason: expect.stringContaining('--sandbox') });
    expect([store.requests.length, model.requests.length]).toEqual([0, 0]);
    const allowed = await trial('{ outcome: purchased }', steps, { domain, sandbox: true });
    expect(allowed).toMatchObject({ passed: true, left_behind: [{ kind: 'order' }] });
  });

  test('a task that expects a completed checkout is not run either', async () => {
    const result = await trial('{ status: completed }', [checkOut(), pay(), done], { domain });
    expect(result).toMatchObject({ counted: false, reason: expect.stringContaining('--sandbox') });
  });

  test.each([
    ['another checkout has added up since', wrongForVase, pay()],
    ['its reply has no items', (text) => withWrongSum(text).replaceAll('"line_items":[', '"items":['), pay()],
    ['its id has another name', wrongForVase, (checkout_id) => calling('complete_checkout', { checkout_id })],
  ])('a sandbox is not paid a wrong sum, though %s', async (_, rewrite, paying) => {
    let first: string;
    const another = (id: string) => {
      first = id;
      return checkOut(ROSES);
    };
    const input = { domain: await rewritten(rewrite), sandbox: true };
    const result = await trial('{ outcome: purchased }', [checkOut(), another, () => paying(first), done], input);
    expect([result.turns, received('create_checkout'), received('complete_checkout')]).toEqual([4, 2, 0]);
  });

  test.each([
    ["the store's flaw", withWrongSum, [checkOut(), pay(), done]],
    ['a tool that lacked permission', withUnknownTool, [calling('zap', {}), checkOut(), pay(), done]],
  ])("an order against the task is the model's failure, despite %s", async (_, rewrite, steps) => {
    const result = await trial('{ outcome: checkout_reached }', steps, { domain: await rewritten(rewrite) });
    expect(result).toMatchObject({ passed: false, counted: true, blame: 'model' });
  });

  const addingLine = (text: string) =>
    text.replaceAll('"line_items":[{"id"', '"line_items":[{"item":{"id":"fee"},"quantity":1},{"id"');
  const failingSearch = (text: string) => (text.includes('"products":[') ? '<html>' : text);
  test.each([
    ['another item', `{ id: ${VASE} }`, withWrongSum, [checkOut(ROSES)], 'model'],
    ['another title', '{ title: vase }', withWrongSum, [checkOut(ROSES)], 'model'],
    ['too few', `{ id: ${VASE}, quantity: 2 }`, withWrongSum, [checkOut()], 'model'],
    ['the right item', `{ id: ${VASE} }`, withWrongSum, [checkOut()], 'store'],
    ['the right item, to which the store adds', `{ id: ${VASE} }`, addingLine, [checkOut()], 'store'],
    ['a guess after a failed search', `{ id: ${VASE} }`, failingSearch, [search, checkOut('vase-1')], 'store'],
  ])('a flawed store is asked for %s', async (_, item, rewrite, steps, blame) => {
    const input = { domain: await rewritten(rewrite), connections: ['mcp'] };
    const result = await trial(`{ items: [${item}], max_total: 3000 }`, [...steps, done], input);
    expect(result.blame, result.reason).toBe(blame);
  });

  test('the order of a trial that did not count is reported by each resume, once', async () => {
    const [tasks, input] = [taskFile('{ outcome: purchased }'), { domain, sandbox: true }];
    const outage = httpError(401, { error: { message: 'Bad key' } });
    const buying = eachTrial(checkOut(), pay(), done);
    model.will(buying, buying, outage);
    const first = await run(tasks, input);
    expect(first.runs).toMatchObject([{ counted: false, left_behind: [{ kind: 'order' }] }]);
    model.will(buying);
    const second = await run(tasks, input, { resume: first });
    expect(second.left_behind).toEqual([...first.left_behind, ...second.runs[0].left_behind]);
    expect((await run(tasks, input, { resume: second })).left_behind).toEqual(second.left_behind);
  });

  test('buying nothing is no pass when Cartwright held a call back', async () => {
    const input = { domain: await rewritten(withUnknownTool) };
    const result = await trial('{ outcome: not_purchased }', [search, calling('zap', {}), done], input);
    expect(result).toMatchObject({ passed: false, counted: false, reason: expect.stringContaining('allow_tools') });
  });

  test('an order that an interrupted attempt had placed is reported', async () => {
    const open = [{ kind: 'order', id: 'ord_1', transport: 'mcp', state: 'kept' }];
    model.will(done);
    const report = await run(taskFile('{ total: 1 }'), { domain }, { earlier: { runs: [], tokens: 0, open } });
    expect(report.left_behind).toEqual([{ kind: 'order', id: 'ord_1' }]);
  });

  test('a folder keeps what was left, however often it is resumed', async () => {
    const path = mkdtempSync(join(tmpdir(), 'cartwright-eval-'));
    onTestFinished(() => rmSync(path, { recursive: true }));
    const plan = planEvaluation(evaluationInputSchema.parse({ domain, tasks: taskFile('{ total: 1 }') }));
    const killed = await EvaluationFolder.open(path, plan, false);
    const result = { ...notCounted(trialAt(plan, 1), ''), left_behind: [{ kind: 'order' as const, id: 'ord_1' }] };
    killed.keepTrial(result, { runs: [result], tokens: 0 }, undefined);
    killed.keepOpen([{ kind: 'order', id: 'ord_2', transport: 'mcp', state: 'kept' }]);
    for (const resume of [true, true, false]) {
      const folder = await EvaluationFolder.open(path, plan, resume);
      const options = {
        access: new Map(),
        earlier: folder.earlier,
        onCleanedUp: (soFar) => folder.keepProgress(soFar),
      };
      const report = await evaluate(plan, { ...testContext(), signal: AbortSignal.abort() }, options);
      expect(report.left_behind.map(({ id }) => id)).toEqual(['ord_1', 'ord_2']);
    }
  });

  test('a canceled evaluation cleans up the trial that it was in, which does not count', async () => {
    const controller = new AbortController();
    model.will(checkOut(), () => {
      controller.abort();
      return done;
    });
    const report = await run(
      taskFile('{ outcome: checkout_reached }'),
      { domain, trials: 3 },
      { signal: controller.signal },
    );
    expect(report).toMatchObject({ verdict: 'inconclusive', stopped: 'canceled', runs: [{ counted: false }] });
    expect(received('cancel_checkout')).toBe(1);
  });
});

describe('the evaluation', () => {
  const tasks = taskFile('{ outcome: checkout_reached }');

  test('gives each trial full shelves, and each model each connection', async () => {
    model.will(eachTrial(checkOut('peonies-standard', 3), pay(), done));
    const file = taskFile('{ outcome: purchased, items: [{ id: peonies-standard, quantity: 3 }] }', 'Buy 3 x peonies');
    const transports = [];
    const onTrial = (_result, _progress, transcript) =>
      transports.push(sessionRecordingSchema.parse(transcript).events.find(({ type }) => type === 'call').transport);
    const report = await run(file, { models: ['scripted', model.choice], connections: ['mcp', 'rest'] }, { onTrial });
    expect(report.models.map(({ name, connection, passed, tokens }) => [name, connection, passed, tokens])).toEqual([
      ['scripted', 'mcp', 1, 0],
      ['scripted', 'rest', 1, 0],
      ['openai-compatible:pretend', 'mcp', 1, 360],
      ['openai-compatible:pretend', 'rest', 1, 360],
    ]);
    expect(transports).toEqual(['mcp', 'rest', 'mcp', 'rest']);
  });

  test('tells a model the details, and nothing of an earlier trial', async () => {
    model.will(eachTrial(checkOut(), done));
    await run(`details: I live in Oslo.\n${tasks}`, { trials: 2 });
    const [first, , third] = model.requests.map(({ json }) => json.messages);
    expect(first.at(-1).content).toBe('Take one small glass vase to checkout\n\nI live in Oslo.');
    expect(third).toEqual(first);
  });

  test.each(['checkout_reached', 'not_purchased'])("counts a store's fault against %s", async (outcome) => {
    model.will(eachTrial(search, { text: 'The store is broken.' }));
    const input = { domain: 'internal-error.flower-shop.local', connections: ['mcp'], min_pass_rate: 0.5 };
    const { verdict, models } = await run(taskFile(`{ outcome: ${outcome} }`), input);
    expect([verdict, models[0].pass_rate, models[0].failures.store]).toEqual(['fail', 0, 1]);
  });

  test("leaves a provider's outage out, gives up on it, and resumes with those trials alone", async () => {
    const input = { trials: 5, min_pass_rate: 0.8 };
    model.will(checkOut(), done, httpError(401, { error: { message: 'Bad key' } }));
    const first = await run(tasks, input);
    expect(first).toMatchObject({ verdict: 'inconclusive', note: expect.stringContaining('kept failing') });
    expect(first.models).toMatchObject([
      { trials: 1, pass_rate: 1, not_counted: 3, not_run: 1, failures: { provider: 3 } },
    ]);

    model.will(eachTrial(checkOut(), done));
    const second = await run(tasks, input, { resume: first });
    expect(second).toMatchObject({ verdict: 'pass', note: null, tokens: 1200, models: [{ trials: 5, passed: 5 }] });
    expect(model.requests).toHaveLength(8);
  });

  test('resumes only from the same evaluation, and drops none of its trials', async () => {
    model.will(eachTrial(checkOut(), done));
    const resume = await run(tasks, { trials: 2 });
    await expect(run(taskFile('{ outcome: purchased }'), { trials: 2 }, { resume })).rejects.toThrow('other tasks');
    await expect(run(tasks, { trials: 1 }, { resume })).rejects.toThrow('Give at least 2.');
  });

  test("keeps a transcript whose events have what a session's would", async () => {
    model.will(eachTrial(search, done));
    const events = [];
    const onTrial = (_result, _progress, transcript) => events.push(...transcript.events);
    await run(tasks, { buyer_context: { currency: 'EUR' } }, { onTrial });
    expect(events.filter(({ run_id }) => !run_id)).toEqual([]);
    expect(events.find(({ type }) => type === 'call').buyer_context).toEqual({ currency: 'EUR' });
  });

  test('keeps in a transcript what the store holds, and which failures were made good', async () => {
    model.will(eachTrial(calling('create_checkout', { checkout: {} }), checkOut(), done));
    let kept: SessionRecording;
    await run(tasks, {}, { onTrial: (_result, _progress, transcript) => (kept = transcript) });
    const [failed, opened, ...later] = kept.events.filter((event) => event.type === 'call');
    expect([failed.recovered_by, opened.recovers]).toEqual([opened.seq, [failed.seq]]);
    expect(opened.hold).toMatchObject({ kind: 'checkout', status: 'live' });
    expect(later.map(({ recovers }) => recovers)).toEqual([[], []]);
    expect(kept.session.holds).toMatchObject([{ id: opened.hold.id, status: 'closed' }]);
  });

  test.each(['canceled', 'token_budget'])('is inconclusive if its last trial is stopped: %s', async (stopped) => {
    const controller = new AbortController();
    model.will(checkOut(), done, () => {
      if (stopped === 'canceled') controller.abort();
      return search;
    });
    const report = await run(tasks, { trials: 2, token_budget: 300 }, { signal: controller.signal });
    expect(report).toMatchObject({ verdict: 'inconclusive', stopped, runs: [{ passed: true }, { counted: false }] });
  });

  test('stops at its token budget, within a trial if need be', async () => {
    model.will(eachTrial(search, checkOut(), done));
    const report = await run(tasks, { trials: 4, token_budget: 400 });
    expect(report).toMatchObject({ verdict: 'inconclusive', stopped: 'token_budget', tokens: 480 });
    expect(report.runs).toMatchObject([
      { passed: true },
      { counted: false, reason: expect.stringContaining('budget') },
    ]);
  });
});

describe('drafted tasks', () => {
  const draft = (domain: string, more = {}) => draftTasks({ domain, count: 4, sandbox: false, ...more }, testContext());
  const outcomes = (text: string) => readTasks(text, 'draft').map((task) => task.expect.outcome);

  test.each(['flower-shop.local', 'hotel.local'])('can all be done at %s', async (domain) => {
    const { runs } = await run((await draft(domain)).tasks, { domain, models: ['scripted'] });
    expect(runs.length).toBeGreaterThan(1);
    expect(runs.flatMap(({ reason }) => reason ?? [])).toEqual([]);
  });

  test('only search a real store, and expect an order only of a sandbox', async () => {
    expect(outcomes((await draft(store.url)).tasks)).not.toContain('purchased');
    expect(outcomes((await draft(store.url, { sandbox: true })).tasks)).toContain('purchased');
    const called = store.requests.flatMap(({ body }) => /"tools\/call".*?"name":"(\w+)"/.exec(body)?.[1] ?? []);
    expect(new Set(called)).toEqual(new Set(['search_catalog']));
  });

  test.each(['\\u009b2J', '\\n::error::x', '\\u202e'])('leave out an item with %s in its id', async (unsafe) => {
    const domain = await rewritten((text) => text.replaceAll('"glass-vase-large"', `"glass${unsafe}"`));
    const { tasks } = await draft(domain, { query: 'vase', count: 1 });
    expect(readTasks(tasks, 'draft')[0].expect.items).toMatchObject([{ id: [VASE] }]);
  });

  test.each([
    ['manifest-not-found.flower-shop.local', {}, /profile/],
    ['flower-shop.local', { query: 'bicycle' }, /nothing on sale for “bicycle”/],
  ])('say why there are none at %s', async (domain, more, note) => {
    expect(await draft(domain, more)).toEqual({ ok: false, tasks: null, note: expect.stringMatching(note) });
  });
});
