import type { LiveDelta, TimelineEvent } from '../contract/timeline.ts';
import { toJson } from '../core/json-text.ts';
import { type Grant, grantHolds } from '../db/access.ts';
import { openDatabase } from '../db/database.ts';
import type { Bindings } from '../runtime/bindings.ts';
import type { Deadlines } from './deadlines.ts';
import type { SessionDb } from './schema.ts';
import { readPage } from './timeline.ts';

/** Long enough for the object to hibernate in between. */
const CHECK_EVERY_MS = 15_000;
/** A socket whose grant could not be checked for this long is sent nothing more, so a failure of D1 lets nobody stay. */
const TRUSTED_FOR_MS = 25_000;
const ACCESS_LOST_CLOSE_CODE = 4401;
const TRY_AGAIN_CLOSE_CODE = 1013;

type Host = {
  ctx: DurableObjectState;
  env: Bindings;
  db: SessionDb;
  deadlines: Deadlines;
  progress: Map<string, LiveDelta>;
};

/** Kept with a socket through hibernation. */
interface Watcher {
  grant: Grant;
  checkedAt: number;
  /** Until then it is sent nothing new, so that order holds. */
  caughtUp?: boolean;
}

function watcherOf(socket: WebSocket): Watcher {
  return socket.deserializeAttachment();
}

function update(socket: WebSocket, changes: Partial<Watcher>): void {
  socket.serializeAttachment({ ...watcherOf(socket), ...changes });
}

/** Closes a socket that is no longer trusted, for its client to connect again. */
function mayReceive(socket: WebSocket): boolean {
  if (socket.readyState !== WebSocket.OPEN) return false;
  const { grant, checkedAt } = watcherOf(socket);
  if (grant.kind === 'owner' || Date.now() - checkedAt < TRUSTED_FOR_MS) return true;
  socket.close(TRY_AGAIN_CLOSE_CODE, 'Your access could not be checked. Connect again.');
  return false;
}

async function catchUp(socket: WebSocket, { db, progress }: Host, from: number): Promise<void> {
  for (let after = from; mayReceive(socket); ) {
    const page = readPage(db, after);
    for (const event of page.events) socket.send(toJson(event));
    if (page.next === null) {
      for (const delta of progress.values()) socket.send(toJson(delta));
      return update(socket, { caughtUp: true });
    }
    after = page.next;
    // Lets each page drain, so that a long backlog is never in memory at once.
    await scheduler.wait(10);
  }
}

/** Answers an upgrade with a hibernating socket that gets every event past `after`, then each new one. */
export function openSocket(host: Host, grant: Grant, after: number): Response {
  const { ctx, deadlines } = host;
  const { 0: client, 1: server } = new WebSocketPair();
  ctx.setWebSocketAutoResponse(new WebSocketRequestResponsePair('ping', 'pong'));
  ctx.acceptWebSocket(server);
  update(server, { grant, checkedAt: Date.now() });
  if (grant.kind !== 'owner') deadlines.ensure('access', '', Date.now() + CHECK_EVERY_MS);
  ctx.waitUntil(catchUp(server, host, after));
  return new Response(null, { status: 101, webSocket: client });
}

/** The handler of the `access` deadline. It closes the sockets whose grant has ended, and runs again while any is left. */
export async function checkAccess({ ctx, env, deadlines }: Host): Promise<void> {
  const revocable = (): WebSocket[] =>
    ctx
      .getWebSockets()
      .filter((socket) => socket.readyState === WebSocket.OPEN && watcherOf(socket).grant.kind !== 'owner');
  const checkedAt = Date.now();
  const db = openDatabase(env.DB);
  await Promise.all(
    revocable().map(async (socket) => {
      if (await grantHolds(db, watcherOf(socket).grant)) update(socket, { checkedAt });
      else if (socket.readyState === WebSocket.OPEN) socket.close(ACCESS_LOST_CLOSE_CODE, 'You no longer have access.');
    }),
  );
  if (revocable().length > 0) deadlines.set('access', '', checkedAt + CHECK_EVERY_MS);
}

export function broadcast(ctx: DurableObjectState, message: () => TimelineEvent | LiveDelta | undefined): void {
  const sockets = ctx.getWebSockets().filter((socket) => mayReceive(socket) && watcherOf(socket).caughtUp);
  if (sockets.length === 0) return;
  const text = toJson(message());
  for (const socket of sockets) socket.send(text);
}

export function closeSockets(ctx: DurableObjectState, code: number, reason: string): void {
  for (const socket of ctx.getWebSockets()) socket.close(code, reason);
}
