import type { LiveDelta, TimelineEvent } from '../../workers/contract/timeline.ts';
import type { SessionDb } from './schema.ts';
import { readPage } from './timeline.ts';

/** Kept with a socket through hibernation. Until it has caught up, it is sent nothing new, so that order holds. */
const CAUGHT_UP = 'caught_up';

async function catchUp(socket: WebSocket, db: SessionDb, from: number): Promise<void> {
  for (let after = from; socket.readyState === WebSocket.OPEN; ) {
    const page = readPage(db, after);
    for (const event of page.events) socket.send(JSON.stringify(event));
    if (page.next === null) return socket.serializeAttachment(CAUGHT_UP);
    after = page.next;
    // Lets each page drain, so that a long backlog is never in memory at once.
    await scheduler.wait(10);
  }
}

/** Answers an upgrade with a hibernating socket that gets every event past `after`, then each new one. */
export function openSocket(ctx: DurableObjectState, db: SessionDb, after: number): Response {
  const { 0: client, 1: server } = new WebSocketPair();
  ctx.setWebSocketAutoResponse(new WebSocketRequestResponsePair('ping', 'pong'));
  ctx.acceptWebSocket(server);
  ctx.waitUntil(catchUp(server, db, after));
  return new Response(null, { status: 101, webSocket: client });
}

export function broadcast(ctx: DurableObjectState, message: () => TimelineEvent | LiveDelta | undefined): void {
  const sockets = ctx
    .getWebSockets()
    .filter((socket) => socket.readyState === WebSocket.OPEN && socket.deserializeAttachment() === CAUGHT_UP);
  if (sockets.length === 0) return;
  const text = JSON.stringify(message());
  for (const socket of sockets) socket.send(text);
}

export function closeSockets(ctx: DurableObjectState, code: number, reason: string): void {
  for (const socket of ctx.getWebSockets()) socket.close(code, reason);
}
