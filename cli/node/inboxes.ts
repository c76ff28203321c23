import { WebhookInboxes } from '../../workers/core/webhooks/inboxes.ts';

/** This process's inboxes, which its listeners and its built-in stores all deliver to. */
export const inboxes: WebhookInboxes = new WebhookInboxes();
