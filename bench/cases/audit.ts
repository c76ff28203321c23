import { listenForProfiles } from '../../cli/node/profile-listener.ts';
import { createNodeSend } from '../../cli/node/send.ts';
import { listenAsTestStore } from '../../cli/node/store-server.ts';
import { audit } from '../../workers/core/audit/audit.ts';
import { StoreCache } from '../../workers/core/cache.ts';
import type { Environment } from '../../workers/core/environment.ts';
import { profileDocument } from '../../workers/core/ucp/platform-profile.ts';
import { percentile, type Row, ratioRow } from '../measure.ts';

const REPLY_MS = 50;
const ROUNDS = 3;

/** A whole audit of the flower shop, judging included, against the time that its requests would take one by one. */
export default async function auditBench(): Promise<Row[]> {
  const store = await listenAsTestStore({ name: 'flower-shop', delayMs: REPLY_MS });
  const profiles = await listenForProfiles('127.0.0.1:0', (file) => profileDocument(file));
  const send = createNodeSend({});
  const env: Environment = {
    mode: 'local',
    send,
    now: Date.now,
    testStores: { has: async () => false, send },
    profiles: { own: async () => profiles.address },
    cache: new StoreCache(),
  };
  const elapsed: number[] = [];
  const summed: number[] = [];
  try {
    for (let round = 0; round < ROUNDS; round++) {
      const started = performance.now();
      const { report, recording } = await audit({ domain: store.url }, { env, scope: 'bench' });
      elapsed.push(performance.now() - started);
      summed.push(recording.exchanges.reduce((sum, { duration_ms }) => sum + duration_ms, 0));
      if (report.grade !== 'A' || report.reached !== 'checkout')
        throw new Error(`The audit did not go through. ${report.note ?? report.findings[0]?.message}`);
    }
  } finally {
    profiles.close();
    await store.close();
  }
  return [
    ratioRow(
      'Full audit, against the sum of its request times',
      percentile(elapsed, 0.5),
      percentile(summed, 0.5),
      0.2,
    ),
  ];
}
