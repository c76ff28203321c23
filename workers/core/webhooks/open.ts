import type { Environment, WebhookInbox } from '../environment.ts';
import type { HttpClient } from '../http/outbound.ts';
import { ORDER } from '../ucp/capabilities.ts';
import type { Profile } from '../ucp/profile/read.ts';
import type { Store } from '../ucp/store.ts';

/** A built-in store has no network or queue to wait for. */
const IN_PROCESS_WAIT_MS = 2000;

/** An inbox whose webhooks come with their signatures checked, since a rule cannot wait for that. */
export function openAuditInbox(
  env: Environment,
  store: Store,
  httpClient: HttpClient,
  profile: Profile | undefined,
): WebhookInbox | undefined {
  const keys = profile?.keys.map(({ jwk }) => jwk) ?? [];
  // One order for each transport's journey.
  const inbox = wantsInbox(store, httpClient) ? env.openInbox?.(store.profileUrl, { failFirst: 2 }) : undefined;
  return (
    inbox && {
      ...inbox,
      async next(match, timeoutMs, signal): ReturnType<WebhookInbox['next']> {
        const webhook = await inbox.next(
          match,
          httpClient.testStore ? Math.min(timeoutMs, IN_PROCESS_WAIT_MS) : timeoutMs,
          signal,
        );
        if (!webhook) return undefined;
        const terms = { version: store.version, keys, now: env.now() };
        const { verifyWebhook } = await import('./verify.ts');
        return { ...webhook, signature: await verifyWebhook(webhook, terms) };
      },
    }
  );
}

/** A public store may have bound our credentials to our profile's address, and an inbox has another. */
export function wantsInbox({ capabilities }: Store, { local, testStore, hasCredentials }: HttpClient): boolean {
  const hasOrders = capabilities.some(({ name, status }) => name === ORDER && status === 'active');
  return hasOrders && (local || testStore || !hasCredentials);
}
