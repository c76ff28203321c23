import { version } from '../../package.json';
import type { ExportFormat, SharedSession } from '../contract/sessions.ts';
import type { EmbeddedMessage, TimelineEvent } from '../contract/timeline.ts';
import { maskCredentials } from '../core/embedded/messages.ts';
import { hideCardData } from '../core/http/card-data.ts';
import { CartSecrets } from '../core/http/cart-secrets.ts';
import { MASK } from '../core/http/secrets.ts';
import { notFound } from '../core/request-error.ts';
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

/** A session with its secrets masked, up to the event that was its latest when asked. */
async function readMasked(
  view: Remote<SessionView>,
): Promise<{ session: SharedSession; pages: AsyncGenerator<TimelineEvent[]> }> {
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

  return { session, pages: pages() };
}

function download(body: BodyInit, type: string, { merchants: [merchant] }: SharedSession, ending: string): Response {
  const name = `cartwright-${(merchant ?? 'session').replace(/[^\w.-]/g, '-')}.${ending}`;
  return new Response(body, {
    headers: { 'content-type': type, 'content-disposition': `attachment; filename="${name}"` },
  });
}

export async function exportScenario(view: Remote<SessionView>): Promise<Response> {
  const { session, pages } = await readMasked(view);
  const calls: TimelineEvent[] = [];
  for await (const events of pages)
    calls.push(...events.flatMap((event) => (event.type === 'call' ? { ...event, result: null, exchanges: [] } : [])));
  const { scenarioOfSession } = await import('../core/tests/write.ts');
  return download(scenarioOfSession(session.title, calls), 'application/yaml', session, 'yaml');
}

export async function exportSession(
  view: Remote<SessionView>,
  format: ExportFormat,
  masked = false,
): Promise<Response> {
  const { session, pages } = await readMasked(view);
  const header = { exported_at: new Date().toISOString(), masked, session };
  const pieces = writeRecording(format, { header, version, pages });
  const body = new ReadableStream<Uint8Array>({
    async pull(controller): Promise<void> {
      const { done, value } = await pieces.next();
      if (done) controller.close();
      else controller.enqueue(new TextEncoder().encode(value));
    },
  });
  return download(body, 'application/json', session, format);
}
