import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { discoverReplySchema } from '../../workers/contract/discover.ts';
import { discover } from '../../workers/core/inspect/discover.ts';
import { testContext } from '../support/environment.ts';
import { SHARED } from '../support/oracle.ts';
import { specExamples } from '../support/spec-examples.ts';

const corpus = join(SHARED, 'corpus');
const expectations = JSON.parse(readFileSync(join(corpus, 'expected.json'), 'utf8'));
const judge = (name: string) =>
  discover({ manifest: readFileSync(join(corpus, 'profiles', name), 'utf8') }, testContext());

describe('the corpus', () => {
  test.each(readdirSync(join(corpus, 'profiles')))('%s is read as expected', async (name) => {
    const expected = expectations[name];
    const reply = discoverReplySchema.parse(await judge(name));
    const first = (transport: string) =>
      reply.endpoints.find((each) => each.service === 'dev.ucp.shopping' && each.transport === transport)?.url ?? null;
    const failed = reply.health?.checks.filter(({ status }) => status === 'fail').map(({ id }) => id);

    expect(reply.ok).toBe(expected.version !== null);
    expect(reply.version).toBe(expected.version);
    expect({ mcp: first('mcp'), rest: first('rest') }).toEqual({ mcp: expected.mcp, rest: expected.rest });
    expect(reply.capabilities.map((each) => each.name).sort()).toEqual(expected.capabilities);
    expect(failed?.some((id) => ['ucp-object', 'version-published', 'schema'].includes(id))).toBe(
      !expected.schema_valid,
    );
    if (!expected.mcp && !expected.rest) expect(reply.health?.grade).toBe('F');
    else expect(reply.health?.grade === 'A').toBe(expected.schema_valid);
  });

  test.each([
    [
      'woocommerce-endpoints-object.json',
      ['https://example.com/wp-json/ucp/v1', 'https://example.com/wp-json/ucp/v1/mcp'],
    ],
    ['melancia-headless-shopify-invented.json', ['https://melanciaswim.myshopify.com/api/mcp']],
    ['ucptools-semver-entries.json', ['https://ucptools.dev/api']],
    ['shopify-haytam-two-services.json', []],
  ])('%s offers what it seems to mean', async (name, urls) => {
    expect((await judge(name)).offered_endpoints.map(({ url }) => url)).toEqual(urls);
  });

  test('nothing that Shopify declares is excluded', async () => {
    for (const name of Object.keys(expectations).filter((each) => each.startsWith('shopify-'))) {
      const { capabilities, negotiation } = await judge(name);
      expect(capabilities.filter(({ status }) => status === 'excluded')).toEqual([]);
      expect(negotiation.prompt_variant).toBe('shopping');
    }
  });
});

test("the specification's own business profiles fail no check", async () => {
  const failures = [];
  for (const { name, json } of specExamples().filter(({ operation }) => operation === 'business_profile')) {
    const { health } = await discover({ manifest: json }, testContext());
    failures.push(
      ...(health?.checks ?? []).filter(({ status }) => status === 'fail').map(({ detail }) => `${name}: ${detail}`),
    );
  }
  expect(failures).toEqual([]);
});
