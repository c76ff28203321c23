import { expect, test } from 'vitest';
import { auditReportSchema } from '../../workers/contract/audits.ts';
import { judge } from '../../workers/core/audit/judge.ts';
import { readRecording } from '../../workers/core/audit/replay/read.ts';
import { scriptOf } from '../../workers/core/audit/replay/script.ts';
import { DOCUMENTS } from '../../workers/core/reporters/documents.ts';
import type { Recording } from '../../workers/core/scenarios/recording.ts';
import type { meddlingWith } from './audit.ts';
import { FUZZ_TIMEOUT, fuzz, garbleJson, pick, unlessRefused } from './fuzz.ts';
import { membersOf, mutations } from './mutate.ts';

// Each seed costs a whole audit or its judging, so `npm test` tries a few and `npm run test:long` tries many.

export function testJudging(sound: Recording, seeds: number) {
  test('whatever a store sends, judging gives a report', { timeout: 300_000 }, () => {
    const { calls, profile } = sound;
    const members = membersOf(calls.map(({ payload }) => payload));
    for (let seed = 0; seed < seeds; seed++) {
      const broken = <T>(value: T, salt: number) =>
        value ? (mutations(value, members, 1, seed * 7919 + salt * 104_729)[0].mutant as T) : value;
      const recording = {
        ...sound,
        profile: profile && { ...profile, document: broken(profile.document, 0) },
        calls: calls.map((call, index) => ({ ...call, payload: broken(call.payload, index) })),
      };
      expect(auditReportSchema.parse(judge(recording)).findings.length).toBeGreaterThan(0);
    }
  });
}

/** A seed is also the number of changes to each reply. */
export function testGathering(auditThrough: ReturnType<typeof meddlingWith>, seeds: number[]) {
  test.each(seeds)('whatever a store sends, gathering ends within its limits (seed %i)', async (seed) => {
    let count = 0;
    const { report, requests } = await auditThrough(
      async (request, forward) => {
        const reply = await forward();
        if (!request.path.startsWith('/rest')) return reply;
        let body: unknown = await reply.json();
        for (let round = 0; round < seed; round++)
          body = mutations(body, [['id', 1]], 1, seed * 7919 + ++count * 104_729)[0].mutant;
        return Response.json(body, { status: reply.status });
      },
      { max_requests: 100 },
    );
    auditReportSchema.parse(report);
    expect(requests.length).toBeLessThanOrEqual(100);
  });
}

export function testReading(recordings: Recording[], seeds: number) {
  test('recordings', FUZZ_TIMEOUT, async () => {
    await fuzz(seeds, (roll) => {
      const whole = pick(roll, recordings);
      const part = pick(roll, ['calls', 'calls', 'calls', 'profile', 'store', 'tool_list', 'journey', 'exchanges']);
      const recording = unlessRefused(() => readRecording({ ...whole, [part]: garbleJson(roll, whole[part]) }));
      if (!recording) return;
      const report = judge(recording);
      expect(report.score).toBeGreaterThanOrEqual(0);
      for (const { write } of Object.values(DOCUMENTS)) write(report, recording.exchanges);
      unlessRefused(() => scriptOf(recording, whole.domain));
    });
  });
}
