import { version } from '../../package.json';
import type { ExportFormat } from '../contract/sessions.ts';
import type { TimelineEvent } from '../contract/timeline.ts';
import { hideCardData } from '../core/net/card-data.ts';
import { CartSecrets } from '../core/net/cart-secrets.ts';
import { unsettle } from '../core/refusal.ts';
import { writeRecording } from '../core/session/recording.ts';
import type { Bindings } from '../runtime/bindings.ts';
import { type SessionReader, sessionObject } from '../runtime/sessions.ts';

/** Streams a session as a file to download, up to the event that was its latest when asked. */
export async function recordingResponse(
  env: Bindings,
  id: string,
  reader: SessionReader,
  format: ExportFormat,
): Promise<Response> {
  const object = sessionObject(env, id);
  const cartSecrets = new CartSecrets();
  // A session may be older than the rules that mask card data as its events are written.
  const mask = <T>(value: T): T => cartSecrets.mask(hideCardData(value));
  const session = mask(unsettle(await object.overview(reader)));

  async function* pages(): AsyncGenerator<TimelineEvent[]> {
    for (let after: number | null = 0; after !== null && after < session.event_count; ) {
      const page: { events: TimelineEvent[]; next: number | null } = unsettle(await object.timeline(reader, after));
      yield mask(page.events.filter(({ seq }) => seq <= session.event_count));
      after = page.next;
    }
  }

  const header = { exported_at: new Date().toISOString(), masked: 'shareToken' in reader, session };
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
