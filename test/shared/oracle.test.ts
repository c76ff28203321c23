import { describe, expect, test } from 'vitest';
import { platformProfile } from '../../workers/core/ucp/platform-profile.ts';
import { VERSIONS } from '../../workers/core/ucp/versions.ts';
import { kindOfTool, profileErrors, replyErrors, requestErrors } from '../support/oracle.ts';
import { specExamples, specReplies } from '../support/spec-examples.ts';

describe('the oracle', () => {
  test('accepts every reply in the specification, and none without its envelope', () => {
    for (const { name, version, kind, payload } of specReplies()) {
      expect(replyErrors(version, kind, payload, []), name).toEqual([]);
      expect(replyErrors(version, kind, { ...payload, ucp: undefined }, []), name).not.toEqual([]);
    }
  });

  test('accepts the requests in the specification, which the raw schemas reject', () => {
    const requests = specExamples().filter(
      (example) => example.direction === 'request' && example.transport === 'rest',
    );
    const known = requests.filter(({ operation }) => /^(create|update|search|lookup)_/.test(operation));
    expect(known.length).toBeGreaterThan(15);
    for (const { name, version, operation, json } of known) {
      const use = operation.startsWith('update') ? 'update' : 'create';
      expect(requestErrors(version, kindOfTool(operation) as 'cart', use, json), name).toEqual([]);
    }
    expect(requestErrors('2026-08-25', 'checkout', 'create', {})).not.toEqual([]);
  });
});

test.each(VERSIONS)('our platform profile for %s fits the official schema', (version) => {
  const keys = [{ kid: 'one', kty: 'EC', crv: 'P-256', x: 'x', y: 'y' }];
  expect(profileErrors(version, platformProfile(version, { keys }), 'platform')).toEqual([]);
});
