import * as fc from 'fast-check';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { accessToModels, readModels } from '../../../cli/eval-models.ts';
import { evaluationInputSchema } from '../../../workers/contract/evals.ts';
import { notCounted, planEvaluation, trialAt } from '../../../workers/core/evals/plan.ts';
import { reportOn, wilsonInterval } from '../../../workers/core/evals/report.ts';
import { readTasks } from '../../../workers/core/evals/tasks.ts';
import { percent } from '../../../workers/core/evals/words.ts';
import { RequestError } from '../../../workers/core/request-error.ts';
import { taskFile } from '../../support/evals.ts';

const seeded = { seed: 17, numRuns: 200 };

describe('a task file', () => {
  const clean = taskFile('{ outcome: checkout_reached, items: [{ id: "007", quantity: 2 }], max_total: 3000 }');

  test.each([
    ['Windows line ends', clean.replaceAll('\n', '\r\n')],
    ['a byte order mark', `\ufeff${clean}`],
    ['no-break spaces', clean.replaceAll('  ', '\u00a0\u00a0')],
    ['an outcome in words', clean.replace('checkout_reached', 'Checkout Reached')],
    ['an id without quotes, and numbers with them', clean.replace('"007"', '007').replace(/ (2|3000)/g, ' "$1"')],
  ])('reads the same with %s', (_, typed) => {
    expect(readTasks(typed, 'f')[0]).toMatchObject({
      line: 2,
      expect: { outcome: 'checkout_reached', items: [{ id: ['007'], quantity: 2 }], max_total: 3000 },
    });
  });

  test.each([
    [taskFile('{ max_total: 30.00 }'), 'f:3: max_total: Give minor units as digits alone: 3000 for $30.00.'],
    [taskFile('{ maxTotal: 3000 }'), 'f:3: There is no key "maxTotal" here. Did you mean max_total?'],
    [taskFile('{ outcome: bought }'), 'f:3: outcome: Give one of search_only,'],
    [taskFile('{ items: [{ quantity: 1 }] }'), 'f:3: items: An item needs an id or a title.'],
    [taskFile('{ items: [{ id: a, quantity: 0 }] }'), 'f:3: quantity: Give a whole number from 1.'],
    [taskFile('{ stay: { start_date: 01/02/2027 } }'), 'f:3: start_date: Write the date as YYYY-MM-DD.'],
    [taskFile('{ outcome: search_only, total: 1 }'), 'f:3: expect: With search_only'],
    [taskFile('{}'), 'f:3: expect: Say what to expect'],
    [taskFile('{ total: 1 }', 'Buy this: roses'), 'f:2: This is not valid YAML.'],
    ['tasks:\n  - task: Buy roses\n', 'f:2: expect is missing.'],
    [taskFile('{ outcome: }'), 'f:3: outcome has no value.'],
    [`\`\`\`yaml\n${taskFile('{ total: x }')}\`\`\`\n`, 'f:4: total: Give minor units'],
    ['# nothing\n', 'f:1: It has no task.'],
  ])('is refused with its line and the cause (%#)', (typed, message) => {
    expect(() => readTasks(typed, 'f')).toThrow(message);
  });

  test('is read or refused at a line, however it is damaged', () => {
    const damage = fc.tuple(fc.nat(clean.length), fc.nat(8), fc.string({ maxLength: 4 }));
    const property = fc.property(damage, ([at, length, text]) => {
      try {
        expect(readTasks(clean.slice(0, at) + text + clean.slice(at + length), 'f')).not.toEqual([]);
      } catch (error) {
        expect(error).toBeInstanceOf(RequestError);
        expect(error.message).toMatch(/^f:\d+: /);
      }
    });
    fc.assert(property, seeded);
  });
});

describe('a pass rate', () => {
  test.each([
    [0, 10, [0, 0.2775]],
    [8, 10, [0.4902, 0.9433]],
    [3, 3, [0.4385, 1]],
    [0, 0, [0, 1]],
  ])("of %i in %i has Wilson's interval", (passed, trials, ends) => {
    expect(wilsonInterval(passed, trials)).toEqual(ends.map((end) => expect.closeTo(end, 4)));
  });

  test('is shown as 0% or 100% only when it is that', () => {
    expect([0, 0.001, 0.285, 0.999, 1].map(percent)).toEqual(['0%', '1%', '28%', '99%', '100%']);
  });

  test('has a verdict only if the trials that do not count could not have changed it', () => {
    function verdictOf(endings: (boolean | null)[], min_pass_rate: number) {
      const input = { domain: 'a.example', tasks: taskFile('{ total: 1 }'), trials: endings.length, min_pass_rate };
      const plan = planEvaluation(evaluationInputSchema.parse(input));
      const runs = endings.map((passed, index) => ({
        ...notCounted(trialAt(plan, index + 1), ''),
        passed: passed === true,
        counted: passed !== null,
      }));
      return reportOn(plan, { runs, tokens: 0 }, null).verdict;
    }
    const endings = fc.array(fc.constantFrom(true, false, null), { minLength: 1, maxLength: 10 });
    const property = fc.property(endings, fc.integer({ min: 1, max: 10 }), (given, tenths) => {
      const meets = (missing: boolean) => 10 * given.filter((it) => it ?? missing).length >= tenths * given.length;
      expect(verdictOf(given, tenths / 10)).toBe(meets(false) ? 'pass' : meets(true) ? 'inconclusive' : 'fail');
    });
    fc.assert(property, seeded);
  });
});

describe('--model', () => {
  afterEach(() => vi.unstubAllEnvs());
  const local = 'http://localhost:8080/v1';

  test("sends no provider's key to the address of another", () => {
    vi.stubEnv('OPENAI_API_KEY', ' sk-one\n');
    vi.stubEnv('OPENAI_COMPATIBLE_API_KEY', '');
    const models = readModels(['OpenAI:gpt', 'openai-compatible:qwen3:8b', 'Scripted', 'openai:gpt'], [`${local}/`]);
    expect(models).toHaveLength(3);
    expect([...accessToModels(models).values()]).toEqual([
      { provider: 'openai', name: 'gpt', baseUrl: 'https://api.openai.com/v1', apiKey: 'sk-one' },
      { provider: 'openai-compatible', name: 'qwen3:8b', baseUrl: local, apiKey: undefined },
    ]);
  });

  test('takes an address for one provider', () => {
    expect(readModels(['google:a', 'anthropic:b'], [`anthropic=${local}`])).toMatchObject([
      { base_url: expect.stringContaining('googleapis') },
      { base_url: local },
    ]);
  });

  test.each([
    [['gpt-5'], [], 'takes scripted or PROVIDER:NAME'],
    [['antropic:claude'], [], 'Did you mean anthropic?'],
    [['openai-compatible:x'], [], '--base-url: OpenAI-compatible needs an address'],
    [['openai-compatible:x'], [local, local], 'two addresses'],
    [['openai:gpt'], [`openai-compatible=${local}`], 'is for openai-compatible, and no --model names it'],
    [['scripted'], [local], 'is for a provider, and no --model names one'],
    [['anthropic:claude'], [], 'needs a key. Set ANTHROPIC_API_KEY.'],
  ])('refuses %j', (models, addresses, message) => {
    vi.stubEnv('ANTHROPIC_API_KEY', '');
    expect(() => accessToModels(readModels(models, addresses))).toThrow(message);
  });
});
