import { version } from '../../package.json';
import type { ExportFormat } from '../contract/sessions.ts';
import type { EmbeddedMessage, TimelineEvent } from '../contract/timeline.ts';
import { maskCredentials } from '../core/embedded/messages.ts';
import { hideCardData } from '../core/net/card-data.ts';
import { CartSecrets } from '../core/net/cart-secrets.ts';
import { MASK } from '../core/net/secrets.ts';
import { notFound } from '../core/refusal.ts';
import { writeRecording } from '../core/session/recording.ts';
import { findSharedSessionId } from '../db/sessions.ts';
import type { ServiceContext } from '../runtime/caller.ts';
import { newId } from '../runtime/ids.ts';
import { type Remote, remote } from '../runtime/objects.ts';
import { type SessionView, sessionObject } from '../runtime/sessions.ts';

// What else can be done with a session is a method of `sessionObject`.

export async function createSession({ env, caller }: ServiceContext, title: string | null = null): Promise<string> {
  const id = newId('ses');
  await env.SESSIONS.getByName(id).create({ id, workspaceId: caller.workspaceId, title: hideCardData(title) });
  return id;
}

/** D1 only finds the session. Its object checks the token again, so a revoked link stops at once. */
export async function sharedSession({ env, db }: ServiceContext, shareToken: string): Promise<Remote<SessionView>> {
  const id = await findSharedSessionId(db, shareToken);
  if (!id) throw notFound('share');
  return remote(env.SESSIONS.getByName(id), { shareToken });
}

export function recordEmbeddedMessage(context: ServiceContext, id: string, posted: EmbeddedMessage): Promise<number> {
  return sessionObject(context, id).append({
    type: 'embedded_message',
    at: new Date().toISOString(),
    ...posted,
    url: posted.url.replace(/([?&]ec_auth=)[^&#]+/g, `$1${MASK}`),
    message: maskCredentials(posted.message) as EmbeddedMessage['message'],
    exchanges: [],
  });
}

/** Streams a session as a file to download, up to the event that was its latest when asked. */
export async function exportSession(
  view: Remote<SessionView>,
  format: ExportFormat,
  masked = false,
): Promise<Response> {
  const cartSecrets = new CartSecrets();
  // A session may be older than the rules that mask card data as its events are written.
  const mask = <T>(value: T): T => cartSecrets.mask(hideCardData(value));
  const session = mask(await view.overview());

  async function* pages(): AsyncGenerator<TimelineEvent[]> {
    for (let after: number | null = 0; after !== null && after < session.event_count; ) {
      const page: { events: TimelineEvent[]; next: number | null } = await view.timeline(after);
      yield mask(page.events.filter(({ seq }) => seq <= session.event_count));
      after = page.next;
    }
  }

  const header = { exported_at: new Date().toISOString(), masked, session };
  const pieces = writeRecording(format, { header, version, pages: pages() });
  const body = new ReadableStream<Uint8Array>({
    async pull(controller): Promise<void> {
      const { done, value } = await pieces.next();
      if (done) controller.close();
      else controller.enqueue(new TextEncoder().encode(value));
    },
  });
  const name = `cartwright-${(session.merchant ?? 'session').replace(/[^\w.-]/g, '-')}.${format}`;
  return new Response(body, {
    headers: { 'content-type': 'application/json', 'content-disposition': `attachment; filename="${name}"` },
  });
}
