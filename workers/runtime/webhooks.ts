import type { Environment } from '../core/environment.ts';
import { WebhookInboxes } from '../core/webhooks/inboxes.ts';
import type { WebhookReceiver } from '../core/webhooks/receive.ts';
import type { Bindings } from './bindings.ts';
import { settingsOf } from './settings.ts';

// An inbox's id begins with that of the Durable Object that holds it: a job's or a session's.

const OBJECT_ID_LENGTH = 64;

/** The inboxes of the jobs that are running in this isolate. */
export const jobInboxes: WebhookInboxes = new WebhookInboxes();

export function inboxOpener(env: Bindings, jobId: string): Environment['openInbox'] {
  const { CARTWRIGHT_ORIGIN, CARTWRIGHT_LOCAL_PROFILE_URL: local } = settingsOf(env);
  const folders = [`${CARTWRIGHT_ORIGIN}/profiles/`, local?.split('{')[0]];
  return (url, options) => {
    const isServed = folders.some((folder) => folder && url.startsWith(folder));
    return isServed ? jobInboxes.open(url, options, env.AUDITS.idFromName(jobId).toString()) : undefined;
  };
}

/** The platform accepts only ids that it made, so a stranger cannot create objects by trying addresses. */
function idIn(namespace: Pick<DurableObjectNamespace, 'idFromString'>, inbox: string): DurableObjectId | undefined {
  try {
    return namespace.idFromString(inbox.slice(0, OBJECT_ID_LENGTH));
  } catch {
    return undefined;
  }
}

export function webhookRouter(env: Bindings): WebhookReceiver {
  return {
    async receive(inbox, posted): Promise<number> {
      if (!posted) return 413;
      const job = idIn(env.AUDITS, inbox);
      if (job) return env.AUDITS.get(job).receiveWebhook(inbox, posted);
      const session = idIn(env.SESSIONS, inbox);
      return session ? env.SESSIONS.get(session).receiveWebhook(inbox, posted) : 410;
    },
  };
}
