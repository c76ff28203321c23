import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { z } from 'zod';
import { callTool } from '../../cli/library.ts';
import { labelOf } from '../../web/lib/field-names.ts';
import { auditInputSchema } from '../../workers/contract/audits.ts';
import { readSignal, SIGNAL_NAMES } from '../../workers/contract/buyer-signals.ts';
import { callInputSchema } from '../../workers/contract/call.ts';
import { connectionInputSchema } from '../../workers/contract/connections.ts';
import { runInputSchema } from '../../workers/contract/runs.ts';
import { tokenInputSchema } from '../../workers/contract/tokens.ts';
import { invalidInput } from '../../workers/core/request-error.ts';

const refusalOf = (schema: z.ZodType, input: unknown) => {
  const { error } = schema.safeParse(input);
  return error ? invalidInput(error).message : '';
};

describe('a refusal', () => {
  const run = { domain: 'shop.example', task: 'Buy.' };
  it.each([
    [tokenInputSchema, { name: ' ', abilities: [] }, 'name: Must not be blank; abilities: Must have at least 1 entry'],
    [runInputSchema, { task: 7 }, 'domain: Is required; task: Must be text'],
    [runInputSchema, { ...run, max_turns: 1.5 }, 'max_turns: Must be a whole number'],
    [runInputSchema, { ...run, max_turns: 0 }, 'max_turns: Must be at least 1'],
    [runInputSchema, { ...run, model: { provider: 'openai', name: '' } }, 'model.name: Must not be blank'],
    [
      z.object({ model: z.union([z.literal('scripted'), z.object({})]) }),
      { model: 1 },
      'model: Must be scripted, or an object',
    ],
    [connectionInputSchema, { kind: 'key' }, 'kind: Must be one of oauth, client_credentials, header, signature'],
    [callInputSchema, { tool: 'x', headers: { 'a b': 'c' } }, 'headers.a b: Not a valid header name'],
  ])('names the field and says what it needs: %#', (schema, input, expected) => {
    expect(refusalOf(schema, input)).toBe(expected);
  });

  it("never has the validator's own words", () => {
    for (const schema of [auditInputSchema, callInputSchema, runInputSchema, tokenInputSchema]) {
      const inputs = fc.dictionary(fc.constantFrom(...Object.keys(schema.shape)), fc.jsonValue({ maxDepth: 1 }));
      const isPlain = (input: unknown) =>
        !/Invalid |Too (small|big)|expected |received /.test(refusalOf(schema, input));
      fc.assert(fc.property(inputs, isPlain), { seed: 1, numRuns: 100 });
    }
  });

  it('is shown under the label that the form has', () => {
    expect(['max_turns', 'runs.1.model.name', 'buyer_context.currency', 'discount_codes.0'].map(labelOf)).toEqual([
      'Most turns',
      'Model name',
      'Currency',
      'Discount codes',
    ]);
  });
});

describe('a buyer signal', () => {
  it.each([
    ['address_country', 'DE', ['de', ' Germany ', 'GERMANY', 'DEU']],
    ['address_country', 'GB', ['UK', 'United Kingdom', 'gbr']],
    ['address_country', 'US', ['USA', 'U.S.A.', 'united states']],
    ['address_country', 'CI', ["Cote d'Ivoire"]],
    ['currency', 'EUR', ['eur', 'euro', 'Euros', '€']],
    ['currency', 'USD', ['US dollars']],
    ['language', 'de-DE', ['de_de', 'DE-de']],
    ['language', 'he', ['Hebrew']],
    ['postal_code', '10115', [' 10115 ']],
  ] as const)('%s is read as %s', (name, value, spellings) => {
    for (const typed of spellings) expect(readSignal(name, typed)).toEqual({ value });
  });

  it.each([
    ['address_country', ['Narnia', 'ZZ', 'D', '?']],
    ['currency', ['dollar', '$', 'EU', 'ABC']],
    ['language', ['Elvish', 'zz', 'de DE']],
  ] as const)('%s is refused where it is unknown or ambiguous', (name, spellings) => {
    for (const typed of spellings) expect(readSignal(name, typed).problem).toContain(`"${typed}" is not a known`);
  });

  it('reads its own result as the same', () => {
    const texts = fc.oneof(fc.string({ unit: 'binary' }), fc.stringMatching(/^[a-zA-Z]{2,3}(-[A-Z]{2})?$/));
    const isStable = (name: (typeof SIGNAL_NAMES)[number], typed: string) => {
      const once = readSignal(name, typed);
      expect(readSignal(name, once.value)).toEqual(once);
    };
    fc.assert(fc.property(fc.constantFrom(...SIGNAL_NAMES), texts, isStable), { seed: 1, numRuns: 300 });
  });

  it('goes to the store as its code from the library, or not at all', async () => {
    const search = { domain: 'flower-shop.local', tool: 'search_catalog', arguments: { catalog: { query: 'rose' } } };
    const { exchanges } = await callTool({
      ...search,
      buyer_context: { address_country: 'Germany', currency: 'euro' },
    });
    expect(exchanges.at(-1)?.request.body).toContain('"context":{"address_country":"DE","currency":"EUR"}');
    await expect(callTool({ ...search, buyer_context: { currency: 'dollar' } })).rejects.toThrow(
      'buyer_context.currency: "dollar" is not a known currency. Give its three-letter code, such as EUR',
    );
  });
});
