import type { App } from '../test/support/app.ts';
import type { CallReply } from '../workers/contract/call.ts';

export const STORE_DELAY_MS = 50;

export const SEARCH = { tool: 'search_catalog', arguments: { catalog: { query: 'rose' } } };

/** A fast wrong answer must not count. */
export function check(condition: unknown, what: string): void {
  if (!condition) throw new Error(`Wrong answer: ${what}`);
}

export async function search(app: App, domain: string, sessionId?: string): Promise<CallReply> {
  const { body } = await app.api('POST', '/inspect/call', { domain, ...SEARCH, session_id: sessionId });
  check(
    /rose/i.test(body.payload?.products?.[0]?.title),
    `no roses in ${body.failure?.message ?? body.detail ?? 'the reply'}`,
  );
  return body;
}
