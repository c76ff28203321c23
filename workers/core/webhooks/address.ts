import { asObject, type JsonObject, objectsIn } from '../json.ts';
import { fromJson, toJson } from '../json-text.ts';
import { ORDER } from '../ucp/capabilities.ts';

// A store learns where to send webhooks from our profile, so each inbox has a copy of the profile to itself:
// `/profiles/2026-08-25.INBOX.json` names `/profiles/webhooks/INBOX`. Whatever lets a store reach the one lets it reach the other.

const INBOX_IN_FILE = /\.([\da-f]{32,96})(?=(?:\.[a-z]+)?\.json$)/;

export function inboxProfileUrl(profileUrl: string, inbox: string): string {
  return profileUrl.replace(/\.json$/, `.${inbox}.json`);
}

export function webhookUrl(origin: string, inbox: string): string {
  return `${origin}/profiles/webhooks/${inbox}`;
}

export function inboxInPath(path: string): string | undefined {
  return /^\/profiles\/webhooks\/([\da-f]{32,96})$/.exec(path)?.[1];
}

/** Reads a file under /profiles/. An inbox's copy is the plain file with a `webhook_url` added. */
export async function profileWithInbox(
  file: string,
  read: (file: string) => unknown,
  urlOf: (inbox: string) => string | undefined,
): Promise<unknown> {
  const inbox = INBOX_IN_FILE.exec(file)?.[1];
  const profile = await read(file.replace(INBOX_IN_FILE, ''));
  const webhook_url = inbox && urlOf(inbox);
  if (!profile || !webhook_url) return profile;
  const copy = fromJson(toJson(profile));
  for (const entry of orderEntries(asObject(asObject(copy).ucp).capabilities)) entry.config = { webhook_url };
  return copy;
}

/** The first release lists capabilities, where later ones map them by name. */
function orderEntries(capabilities: unknown): JsonObject[] {
  return [...objectsIn(capabilities).filter(({ name }) => name === ORDER), ...objectsIn(asObject(capabilities)[ORDER])];
}
