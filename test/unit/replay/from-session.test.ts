import { expect, test } from 'vitest';
import type { TimelineEvent } from '../../../workers/contract/timeline.ts';
import { judge } from '../../../workers/core/audit/judge.ts';
import { recordingOfSession } from '../../../workers/core/audit/replay/from-session.ts';
import { callTool } from '../../../workers/core/inspect/call.ts';
import { readProducts } from '../../../workers/core/ucp/products.ts';
import { testContext } from '../../support/environment.ts';

test('a session that only made calls is not blamed for what its profile would have shown', async () => {
  const merchant = 'flower-shop.local';
  const requestContext = testContext();
  const events: TimelineEvent[] = [];
  async function call(tool: string, args: Record<string, unknown>) {
    const reply = await callTool({ domain: merchant, tool, arguments: args }, requestContext);
    const when = { seq: events.length + 1, at: new Date().toISOString(), duration_ms: 1 };
    events.push({ ...reply, ...when, type: 'call', merchant, tool, arguments: args } as TimelineEvent);
    return reply.payload;
  }
  const [roses] = readProducts(await call('search_catalog', { catalog: { query: 'rose' } }));
  await call('create_checkout', { checkout: { line_items: [{ item: { id: roses.variants[0].id }, quantity: 1 }] } });

  const report = judge(recordingOfSession(events));
  expect(report.findings).toEqual([]);
  expect(report.not_checked.map(({ rule }) => rule)).toContain('active-capabilities');
});
