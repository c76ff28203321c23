import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { EXTENSIONS } from '../../workers/core/ucp/models/extensions.ts';
import { validateProfile } from '../../workers/core/ucp/models/profile.ts';
import { isModelled, validateReply } from '../../workers/core/ucp/models/reply.ts';
import { isVersion, RELEASES, type Version } from '../../workers/core/ucp/versions.ts';
import { fullReplies } from '../support/full-replies.ts';
import { membersOf, mutations } from '../support/mutate.ts';
import { profileErrors, replyErrors, SHARED } from '../support/oracle.ts';
import { specExamples, specReplies } from '../support/spec-examples.ts';

interface Subject {
  name: string;
  document: unknown;
  ours(document: unknown): { path: string; message: string }[];
  official(document: unknown): string[];
}

/** Compares the two verdicts on each subject and its mutations, and counts how many came out each way. */
function compare(subjects: Subject[], mutationsEach: number) {
  const members = membersOf(subjects.map(({ document }) => document));
  const tally = { valid: 0, invalid: 0, disagreements: [] as string[] };
  for (const [seed, { name, document, ours, official }] of subjects.entries()) {
    for (const { mutant, change } of [
      { mutant: document, change: 'none' },
      ...mutations(document, members, mutationsEach, seed),
    ]) {
      const [issue, error] = [ours(mutant)[0], official(mutant)[0]];
      tally[error ? 'invalid' : 'valid']++;
      if (!issue !== !error)
        tally.disagreements.push(`${name} (${change}): ${error ?? `${issue.path} ${issue.message}`}`);
    }
  }
  return tally;
}

function expectAgreement(tally: ReturnType<typeof compare>, atLeast: number) {
  expect(tally.disagreements.slice(0, 20)).toEqual([]);
  expect(Math.min(tally.valid, tally.invalid)).toBeGreaterThan(atLeast);
}

const ALL = [...RELEASES, '2026-09-24'] as const;
const extensions = [...EXTENSIONS.keys()];

describe('our verdict is that of the official schemas', () => {
  const corpus = join(SHARED, 'corpus/profiles');
  const profiles = [
    ...readdirSync(corpus).map((name) => ({ name, json: JSON.parse(readFileSync(join(corpus, name), 'utf8')) })),
    ...specExamples().filter(({ direction }) => direction === 'document'),
  ];
  const asProfile = (name: string, version: Version, document: unknown): Subject => ({
    name: `${name} as ${version}`,
    document,
    ours: (value) => validateProfile(version, value),
    official: (value) => profileErrors(version, value),
  });
  const asReply = (name: string, version: Version, kind: 'cart', document: unknown): Subject => ({
    name: `${name} as ${version}`,
    document,
    ours: (value) => validateReply(version, kind, value, extensions),
    official: (value) => replyErrors(version, kind, value, extensions),
  });

  test('on profiles and their mutations', () => {
    const declared = profiles.filter(({ json }) => isVersion(json.ucp?.version));
    expectAgreement(
      compare(
        declared.map(({ name, json }) => asProfile(name, json.ucp.version, json)),
        300,
      ),
      2000,
    );
  });

  test('on every profile held to every version', () => {
    const subjects = profiles.flatMap(({ name, json }) => ALL.map((version) => asProfile(name, version, json)));
    expectAgreement(compare(subjects, 5), 100);
  });

  test("on the specification's replies and their mutations", () => {
    const subjects = specReplies().map(({ name, version, kind, payload }) =>
      asReply(name, version, kind as 'cart', payload),
    );
    expectAgreement(compare(subjects, 150), 3000);
  });

  test('on replies that use every member, and their mutations', () => {
    const replies = RELEASES.flatMap((version) => fullReplies(version).filter(({ kind }) => isModelled(version, kind)));
    const subjects = [...replies, ...fullReplies('2026-09-24').filter(({ kind }) => kind === 'booking')].map(
      ({ version, kind, payload }) => asReply(kind, version, kind as 'cart', payload),
    );
    for (const { name, document, official } of subjects) expect(official(document), name).toEqual([]);
    expectAgreement(compare(subjects, 1000), 3000);
  });
});

test('an issue says where it is and what is wrong', () => {
  const [{ payload }] = fullReplies('2026-08-25');
  payload.line_items[0].item.price = '12.50';
  payload.totals[0].amount = 12.5;
  payload.status = 'open';
  delete payload.links;
  delete payload.messages[0].severity;
  const told = validateReply('2026-08-25', 'checkout', payload).map(({ path, message }) => `${path} ${message}`);
  expect(told).toHaveLength(5);
  expect(told).toEqual(
    expect.arrayContaining([
      '$.line_items[0].item.price must be a number, not "12.50"',
      '$.totals[0].amount must be a whole number, not 12.5',
      '$.links is missing',
      '$.messages[0].severity is missing',
      expect.stringMatching(/^\$\.status must be "incomplete" or .*, not "open"$/),
    ]),
  );
});
