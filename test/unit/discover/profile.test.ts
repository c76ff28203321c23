import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { discoverReplySchema } from '../../../workers/contract/discover.ts';
import { discover } from '../../../workers/core/inspect/discover.ts';
import { validateProfile } from '../../../workers/core/ucp/models/profile.ts';
import { testContext } from '../../support/environment.ts';
import { membersOf, mutations } from '../../support/mutate.ts';
import { type AnyProfile, soundProfile, specCapability } from '../../support/profiles.ts';

const CHECKOUT = 'dev.ucp.shopping.checkout';
const KEY = { kid: 'one', kty: 'EC', crv: 'P-256', x: 'eA', y: 'eQ' };
const vendor = (more: object = {}) => [
  { version: '2025-05-05', spec: 'https://example.com/a', schema: 'https://example.com/a.json', ...more },
];

function judge(change: (profile: AnyProfile, capabilities: AnyProfile) => unknown, version = '2026-08-25') {
  const manifest = soundProfile(undefined, version);
  change(manifest, manifest.ucp.capabilities);
  return discover({ manifest }, testContext());
}

describe('health', () => {
  test.each(['2026-01-23', '2026-04-08', '2026-08-25', '2026-09-24'])(
    'nothing optional in %s costs anything',
    async (version) => {
      expect((await judge(() => {}, version)).health).toMatchObject({ grade: 'A', score: 1 });
      expect((await judge((profile) => delete profile.ucp.capabilities, version)).health).toMatchObject({ score: 1 });
    },
  );

  test('a failed check rules out A, and a warning counts half', async () => {
    const { health } = await judge(
      ({ ucp }) => (ucp.services['dev.ucp.shopping'][0].endpoint = 'http://shop.example.com/mcp/'),
    );
    const { total = 0 } = health ?? {};
    expect(health).toMatchObject({ grade: 'B', passed: total - 2, score: (total - 1.5) / total });
  });

  test('a store with only A2A is read, listed and graded F', async () => {
    const reply = await judge(({ ucp }) => (ucp.services['dev.ucp.shopping'][0].transport = 'a2a'));
    expect(reply).toMatchObject({
      ok: true,
      health: { grade: 'F' },
      endpoints: [{ transport: 'a2a', inspected: false }],
    });
  });

  test.each([
    ['2026-08-25', 'keys', 'pass'],
    ['2026-08-25', 'signing_keys', 'fail'],
    ['2026-04-08', 'signing_keys', 'pass'],
    ['2026-04-08', 'keys', 'warn'],
  ])('in %s, keys under %s: %s', async (version, member, status) => {
    const { health } = await judge((profile) => (profile[member] = [KEY]), version);
    expect(health?.checks.find(({ id }) => id === 'signing-keys')?.status).toBe(status);
  });

  test.each([
    ['a JWK', (profile: AnyProfile) => (profile.signing_keys = [{ ...KEY, d: 'SECRET' }])],
    ['a JWK out of place', (profile: AnyProfile) => (profile.extra = { key: { kty: 'oct', k: 'SECRET' } })],
    ['a PEM', (profile: AnyProfile) => (profile.key = '-----BEGIN EC PRIVATE KEY-----\nSECRET')],
  ])('a private key as %s fails and is withheld', async (_, change) => {
    const reply = await judge(change, '2026-04-08');
    expect(reply.health?.checks.find(({ id }) => id === 'private-keys')?.status).toBe('fail');
    expect(JSON.stringify(reply)).not.toContain('SECRET');
  });
});

describe('negotiation', () => {
  const date = '2026-08-25';
  test.each([
    ['one we run', 'dev.ucp.shopping.cart', specCapability(date), 'active', date],
    [
      'one among several versions',
      'dev.ucp.shopping.cart',
      [...specCapability('2026-04-08'), ...specCapability(date)],
      'active',
      date,
    ],
    ['another version', 'dev.ucp.shopping.cart', specCapability('2027-01-01'), 'excluded', '2027-01-01'],
    ["the spec's, but not ours", 'dev.ucp.common.loyalty', specCapability(date), 'passthrough', 'untouched'],
    ["a vendor's", 'com.example.gift', vendor({ extends: CHECKOUT }), 'passthrough', 'example.com'],
    ['a schema on a CDN', 'com.example.gift', vendor({ schema: 'https://cdn.example.com/a' }), 'excluded', 'authority'],
    [
      'a look-alike host',
      'com.example.gift',
      vendor({ schema: 'https://example.com@example.org/' }),
      'excluded',
      'authority',
    ],
    [
      'documentation elsewhere',
      'com.example.gift',
      vendor({ spec: 'https://example.org/' }),
      'passthrough',
      'untouched',
    ],
    ['an orphan', 'com.example.gift', vendor({ extends: 'com.example.gone' }), 'excluded', 'parent'],
    ['its own parent', 'com.example.gift', vendor({ extends: 'com.example.gift' }), 'excluded', 'parent'],
    [
      'one parent of two',
      'com.example.gift',
      vendor({ extends: ['com.example.gone', CHECKOUT] }),
      'passthrough',
      'untouched',
    ],
    [
      'a later protocol',
      'com.example.gift',
      vendor({ requires: { protocol: { min: '2027-01-01' } } }),
      'excluded',
      'requires',
    ],
  ])('%s', async (_, name, entries, status, reason) => {
    const { capabilities } = await judge((_profile, declared) => (declared[name] = entries));
    expect(capabilities.at(-1)).toMatchObject({ name, status, reason: expect.stringContaining(reason) });
  });

  test('an excluded parent takes its extensions with it, and theirs', async () => {
    const reply = await judge((_, declared) => {
      declared['com.example.wrap'] = vendor({ extends: 'dev.ucp.shopping.fulfillment' });
      declared['dev.ucp.shopping.fulfillment'] = specCapability(date, { extends: CHECKOUT });
      declared[CHECKOUT][0].version = '2026-04-08';
    });
    expect(reply.capabilities.map(({ status }) => status)).toEqual(['excluded', 'excluded', 'excluded']);
    expect(reply.negotiation.steps.map(({ status }) => status)).toEqual(['pass', 'pass', 'fail', 'warn', 'warn']);
  });

  test.each([
    [['checkout', 'catalog.search'], 'shopping'],
    [['checkout'], 'checkout_only'],
    [['catalog.lookup'], 'catalog_only'],
    [['order'], 'generic'],
  ])('%j suits the %s prompt', async (names, variant) => {
    const declared = names.map((name) => [`dev.ucp.shopping.${name}`, specCapability(date)]);
    const reply = await judge(({ ucp }) => (ucp.capabilities = Object.fromEntries(declared)));
    expect(reply.negotiation.prompt_variant).toBe(variant);
  });

  test.each([
    ['2026-01-14', '2026-01-11'],
    ['1.0', '2026-08-25'],
    ['2099-01-01', null],
    ['2025-06-01', null],
  ])('version %s is taken as %s', async (version, selected) => {
    const reply = await judge(() => {}, version);
    expect(reply).toMatchObject({ ok: selected !== null, version, negotiation: { version: selected } });
    expect(reply.failure?.code).toBe(selected ? undefined : 'version_unsupported');
    expect(reply.health?.grade).not.toBe('A');
  });
});

describe("a profile's text", () => {
  const text = JSON.stringify(soundProfile(), null, 2);

  test('gives the same result with a BOM and CRLF', async () => {
    const plain = await discover({ manifest: text }, testContext());
    expect(await discover({ manifest: `\ufeff${text.replaceAll('\n', '\r\n')}` }, testContext())).toEqual(plain);
  });

  test('with a syntax error gives its line and column, and no health', async () => {
    const reply = await discover({ manifest: text.replace('",\n', '"\n') }, testContext());
    expect(reply.failure).toMatchObject({
      code: 'manifest_not_json',
      message: expect.stringContaining('line 4, column 5'),
    });
    expect(reply.health).toBeUndefined();
  });

  test('is refused with a domain, or past the limit', async () => {
    await expect(discover({ manifest: text, domain: 'example.com' }, testContext())).rejects.toMatchObject({
      data: { status: 400 },
    });
    await expect(discover({}, testContext())).rejects.toMatchObject({ data: { status: 400 } });
    await expect(discover({ manifest: text.padEnd(1_100_000) }, testContext())).rejects.toMatchObject({
      data: { status: 413 },
    });
  });

  test('names like __proto__ are read as any other', async () => {
    const reply = await discover({ manifest: text.replace(CHECKOUT, '__proto__') }, testContext());
    expect(reply.capabilities).toMatchObject([{ name: '__proto__', status: 'excluded' }]);
    expect(reply.health?.checks.find(({ id }) => id === 'schema')?.status).toBe('fail');
  });

  test('with 200,000 empty entries has only so many of them described', async () => {
    const manifest = soundProfile();
    manifest.ucp.capabilities[CHECKOUT] = Array(200_000).fill({});
    expect(validateProfile('2026-08-25', manifest).length).toBeLessThan(200);
    expect((await discover({ manifest }, testContext())).health?.checks.find(({ id }) => id === 'schema')?.status).toBe(
      'fail',
    );
  });

  test('always gets a reply that fits the contract', async () => {
    const rich = { ...soundProfile(), keys: [KEY] };
    rich.ucp.supported_versions = { '2026-04-08': 'https://shop.example.com/old' };
    const documents = mutations(rich, membersOf([rich]), 400, 1).map(({ mutant }) => mutant);
    await fc.assert(
      fc.asyncProperty(fc.oneof(fc.constantFrom(...documents), fc.jsonValue()), async (document) => {
        discoverReplySchema.parse(await discover({ manifest: JSON.stringify(document) }, testContext()));
      }),
      { seed: 1, numRuns: 600 },
    );
  });
});
