import { readdirSync, readFileSync } from 'node:fs';
import { Ajv } from 'ajv';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { locate } from '../../../workers/core/json-path.ts';
import { RequestError } from '../../../workers/core/request-error.ts';
import { readTests } from '../../../workers/core/tests/read.ts';
import { runTests } from '../../../workers/core/tests/run.ts';
import { testContext } from '../../support/environment.ts';
import { startTestStore } from '../../support/test-store.ts';

const example = (name: string) => readFileSync(`docs/examples/${name}`, 'utf8');
const run = (text: string, input = {}) =>
  runTests(readTests(text, 'a.yaml'), { domain: 'flower-shop.local', ...input }, testContext());
const VASE = 'name: A vase\nsteps:\n  - checkout:\n      items: [{ id: glass-vase-small }]\n';

describe.each(readdirSync('docs/examples'))('the example %s', (name) => {
  test('passes over both transports', async () => {
    const { tests } = await run(example(name), name === 'booking.yaml' ? { domain: 'hotel.local' } : {});
    expect(tests).toMatchObject([{ reason: null, passed: true, transports: ['mcp', 'rest'] }]);
  });

  test('fits the schema for editors', () => {
    const fits = new Ajv({ strict: false, logger: false }).compile(
      JSON.parse(readFileSync('docs/scenario.schema.json', 'utf8')),
    );
    expect([fits(parse(example(name))), fits({ ...parse(example(name)), step: [] })]).toEqual([true, false]);
  });
});

test('a path may hold a pattern, which cannot backtrack', () => {
  const titles = [{ title: `${'a'.repeat(60)}!` }, { title: 'aa' }];
  expect(locate('$[?match(@.title, "(a+)+")]', titles)).toEqual([[1]]);
  expect(locate('$[?search(@.title, "a!")]', titles)).toEqual([[0]]);
});

describe('a failure', () => {
  test('has its line, what was expected, what came, and the exchange', async () => {
    const report = await run(
      `${VASE}    expect:\n      status: ready_for_complete\n      totals:\n        subtotal: 1\n`,
    );
    expect(report).toMatchObject({ verdict: 'fail', left_behind: [] });
    expect(report.tests).toMatchObject([
      {
        file: 'a.yaml',
        line: 8,
        expected: '1',
        got: '1800',
        reason: 'Step 1 over MCP and REST, totals.subtotal: expected 1, got 1800',
      },
    ]);
    expect(report.exchanges.map(({ id }) => id)).toEqual([report.tests[0].exchange_id]);
  });

  test.each([
    'outcome: refused',
    'message: out_of_stock',
    'items: [{ id: glass-vase-small, quantity: 2 }]',
    'totals: { total: { max: 5 } }',
    'totals: { Fulfillment: 0 }',
    'totals: { fulfilment: 0 }',
    'totals: { shipping: 0 }',
    'status: { not: Ready_For_Complete }',
    'match: { $.nothing: { not: 1 } }',
    'match: { $.currency: { contains: EUR } }',
    'match: { "$.line_items[*]": { count: 2 } }',
  ])('comes of a wrong `%s`', async (expectation) => {
    expect((await run(`transports: [rest]\n${VASE}    expect: { ${expectation} }`)).tests).toMatchObject([
      { verdict: 'fail', line: 6 },
    ]);
  });

  test('names the type of total that was meant, and does not come of one that is rightly absent', async () => {
    const [wrong] = (await run(`${VASE}    expect: { totals: { shipping: 599 } }`)).tests;
    expect(wrong.got).toBe('no total of that type. Did you mean fulfillment?');
    const right = await run(`${VASE}    expect: { totals: { Subtotal: 1800, discount: 0, gift_wrap: 0 } }`);
    expect(right.verdict).toBe('pass');
  });

  test('comes of an unwanted message, however its code is written', async () => {
    const step = `${VASE}      ship_to: { address_country: AQ }\n    expect: { no_message: Address-Undeliverable }`;
    expect((await run(step)).verdict).toBe('fail');
  });

  test('comes of an audit error in a reply, unless it is known or switched off', async () => {
    const domain = 'rule-reply-schema.flower-shop.local';
    const [failed] = (await run(VASE, { domain })).tests;
    expect(failed).toMatchObject({
      verdict: 'fail',
      reason: expect.stringMatching(/links is missing\. \(reply-schema\)$/),
    });
    expect((await run(VASE, { domain, baseline: failed.findings })).verdict).toBe('pass');
    expect((await run(VASE, { domain, disabled_rules: ['reply-schema'] })).verdict).toBe('pass');
  });
});

test.each(['pay: { token: tok_visa }', 'call: { tool: complete_checkout, arguments: { id: x, checkout: {} } }'])(
  'without a sandbox, `%s` is not sent, and the test is inconclusive',
  async (step) => {
    const store = await startTestStore();
    const report = await run(`${VASE}  - ${step}\n`, { domain: store.url }).finally(store.close);
    expect(report.tests).toMatchObject([
      { passed: false, verdict: 'inconclusive', reason: expect.stringContaining('--sandbox') },
    ]);
    expect(store.requests.filter(({ path, body }) => /\/complete|"complete_checkout"/.test(path + body))).toEqual([]);
  },
);

describe('reading a file', () => {
  test.each([
    [`${VASE}    expcet: {}`, 'a.yaml:5: There is no key "expcet" here. Did you mean expect?'],
    [`${VASE}      Ship_To: {}`, 'a.yaml:5: There is no key "Ship_To" here. Did you mean ship_to?'],
    [
      `${VASE}    expect:\n      totals:\n        total: { mxa: 1 }`,
      'a.yaml:7: There is no key "mxa" here. The keys are',
    ],
    [`${VASE}    expect:\n      match: { "$[": 1 }`, 'a.yaml:6: '],
    [`${VASE}    pay: {}`, 'a.yaml:3: steps: A step has exactly one of'],
    [
      `${VASE}  - call: { tool: get_cart, arguments: { id: "{{cart}}" } }`,
      'a.yaml:5: No earlier step captures {{cart}}.',
    ],
    ['name: x\nsteps:\n  - pay: {}', 'a.yaml:3: This step needs an earlier `checkout` or `book` step.'],
    ['name: x\nsteps:\n\t- pay', 'a.yaml:3: This is not valid YAML.'],
    [`${VASE}  - call: { tool: get_cart, arguments: { id: {{cart}} } }`, 'a.yaml:5: Put quotes around a value'],
    [`${VASE}  - pay: { token: \${TOKEN} }`, 'Put quotes around a value'],
    [`${VASE}  - pay: @card.json`, 'Put quotes around a value'],
    ['steps:\n  - search: a', 'a.yaml:1: name is missing.'],
    ['# nothing\n', 'a.yaml:1: It has no test.'],
  ])('refuses %j', (text, message) => {
    expect(() => readTests(text, 'a.yaml')).toThrow(message);
  });

  test('takes a byte order mark, CRLF, several documents, and a postal code without quotes', () => {
    const text = `\ufeff${VASE}      ship_to: { postal_code: 01234 }\n---\n${VASE}---\n`.replaceAll('\n', '\r\n');
    const tests = readTests(text, 'a.yaml');
    expect(tests.map(({ lineOf }) => lineOf('name'))).toEqual([1, 7]);
    expect(tests[0].value.steps[0].checkout?.ship_to).toEqual({ postal_code: '01234' });
  });

  test('takes a choice in any letter case', () => {
    const [{ value }] = readTests(`transports: [REST]\n${VASE}  - cancel: Checkout`, 'a.yaml');
    expect([value.transports, value.steps[1].cancel]).toEqual([['rest'], 'checkout']);
  });

  test.each([
    VASE.replaceAll('\n', '\r'),
    VASE.replace(/^ +|(?<=[:-]) /gm, (spaces) => '\u00a0'.repeat(spaces.length)),
  ])('reads %j as the plain file', (text) => {
    expect(readTests(text, 'a.yaml')[0].value).toEqual(readTests(VASE, 'a.yaml')[0].value);
  });

  test('gives tests or a refusal with a line, whatever is done to a file', () => {
    const text = example('decline.yaml');
    const noise = fc.string({ unit: fc.constantFrom(...'{}[]:-*&!|>"\' \n#a1$'), maxLength: 4 });
    fc.assert(
      fc.property(fc.nat(text.length), fc.nat(12), noise, (at, cut, put) => {
        try {
          return readTests(text.slice(0, at) + put + text.slice(at + cut), 'a.yaml').length > 0;
        } catch (error) {
          return error instanceof RequestError && /^a\.yaml:\d+: /.test(error.message);
        }
      }),
      { seed: 1, numRuns: 300 },
    );
  });
});
