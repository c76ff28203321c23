import { afterAll } from 'vitest';
import { audit } from '../../workers/core/audit/audit.ts';
import { meddlingWith, startAuditor } from '../support/audit.ts';
import { testContext } from '../support/environment.ts';
import { testGathering, testJudging, testReading } from '../support/garbled-audits.ts';
import { startTestStore } from '../support/test-store.ts';

const [auditor, shop] = await Promise.all([startAuditor(), startTestStore()]);
afterAll(() => Promise.all([auditor.close(), shop.close()]));

const overHttp = await auditor.audit({ domain: shop.url });
const inProcess = await Promise.all(
  ['flower-shop.local', 'hotel.local'].map((domain) => audit({ domain }, testContext())),
);

testJudging(overHttp.recording, 100);
testGathering(
  meddlingWith(shop, auditor),
  Array.from({ length: 12 }, (_, index) => index + 1),
);
testReading(
  inProcess.map(({ recording }) => recording),
  60,
);
