import { setTimeout as pause } from 'node:timers/promises';
import { type App, startApp } from '../../test/support/app.ts';
import { startChangeableStore } from '../../test/support/changeable-store.ts';
import { interleave, type Row, ratioRow } from '../measure.ts';

const STORE_DELAY_MS = 50;
const LONG_SESSION = 5000;
const AT_ONCE = 50;

async function sessionOf(app: App, domain: string, events: number): Promise<string> {
  const { body } = await app.api('POST', '/sessions');
  for (let made = 0; made < events; made += AT_ONCE) {
    await Promise.all(Array.from({ length: AT_ONCE }, () => call(app, domain, body.id)));
  }
  return body.id;
}

async function call(app: App, domain: string, sessionId?: string): Promise<void> {
  const input = { domain, tool: 'get_cart', arguments: { id: 'cart-1' }, session_id: sessionId };
  const { body } = await app.api('POST', '/inspect/call', input);
  if (!body.ok) throw new Error(`A call failed: ${JSON.stringify(body.failure ?? body)}`);
}

export default async function run(): Promise<Row[]> {
  const [app, store] = await Promise.all([startApp(), startChangeableStore()]);
  try {
    const short = await sessionOf(app, store.host, 100);
    const long = await sessionOf(app, store.host, LONG_SESSION);
    const page = (id: string, after: number): unknown =>
      app.api('GET', `/sessions/${id}/timeline?after=${after}&limit=50`);
    const pages = await interleave(
      { short: () => page(short, 50), long: () => page(long, LONG_SESSION - 50) },
      { rounds: 40, warmUp: 5 },
    );
    const appends = await interleave(
      { short: () => call(app, store.host, short), long: () => call(app, store.host, long) },
      { rounds: 60, warmUp: 5 },
    );
    Object.defineProperty(store, 'gate', { get: () => pause(STORE_DELAY_MS) });
    const calls = await interleave(
      { bare: () => call(app, store.host), recorded: () => call(app, store.host, short) },
      { rounds: 40, warmUp: 5 },
    );
    return [
      ratioRow('a call in a session against one outside, at 50 ms a reply', calls.recorded, calls.bare, 1.2),
      ratioRow('a call after 5,000 events against one after 100', appends.long, appends.short, 1.25),
      ratioRow('the last page of 5,000 events against that of 100', pages.long, pages.short, 1.25),
    ];
  } finally {
    await Promise.all([app.stop(), store.close()]);
  }
}
