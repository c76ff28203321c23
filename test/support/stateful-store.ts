import { startFront } from './audit.ts';
import { startTestStore } from './test-store.ts';

/** The flower shop behind an MCP endpoint that keeps a session for each handshake, until it is sent DELETE. */
export async function startStatefulStore() {
  const shop = await startTestStore();
  const open = new Set<string>();
  const front = await startFront(shop, async ({ path, method, headers, json }, forward) => {
    const id = String(headers['mcp-session-id']);
    if (path !== '/mcp') return forward();
    if (method === 'DELETE') return store.answerDelete(open.delete(id));
    if (json?.method !== 'initialize')
      return !headers['mcp-session-id'] || open.has(id) ? forward() : new Response(null, { status: 404 });
    const [reply, fresh] = [await forward(), crypto.randomUUID()];
    open.add(fresh);
    reply.headers.set('mcp-session-id', fresh);
    return reply;
  });
  const answerDelete = (wasOpen: boolean): Response | undefined => new Response(null, { status: wasOpen ? 204 : 404 });
  const store = {
    ...front,
    open,
    answerDelete,
    deletes: () => front.requests.filter(({ method }) => method === 'DELETE'),
    reset() {
      open.clear();
      front.requests.length = 0;
      store.answerDelete = answerDelete;
    },
    close: () => Promise.all([front.close(), shop.close()]),
  };
  return store;
}
