import type { StoreVisit } from '../kit/merchant.ts';

export const SCOPES = {
  'dev.ucp.shopping.checkout:manage': 'Start, change and complete checkouts',
  'dev.ucp.shopping.order:read': 'Read your orders',
};

export interface Client {
  name: string;
  redirectUris: string[];
}

/** One approval. Its code and all its tokens point here, so deleting it voids them together. */
export interface Grant {
  clientId: string;
  scopes: string[];
}

interface Tickets {
  code: { redirectUri: string; challenge: string };
  access: unknown;
  refresh: unknown;
}

type Ticket<Kind extends keyof Tickets> = { grantId: string; expiresAt: number } & Tickets[Kind];

export const LIFETIME_SECONDS = { code: 60, access: 600, refresh: 86_400 };

export function randomId(prefix: string): string {
  return `${prefix}_${crypto.randomUUID().replaceAll('-', '')}`;
}

export function issue<Kind extends keyof Tickets>(
  visit: StoreVisit,
  kind: Kind,
  grantId: string,
  extra?: Tickets[Kind] & object,
): string {
  const secret = randomId(kind);
  visit.storage.put(`${kind}/${secret}`, { ...extra, grantId, expiresAt: visit.now() + LIFETIME_SECONDS[kind] * 1000 });
  return secret;
}

/** What a code or token stands for, while it lasts and its grant does. */
export function redeem<Kind extends keyof Tickets>(
  visit: StoreVisit,
  kind: Kind,
  secret: string | null | undefined,
): (Ticket<Kind> & Grant) | undefined {
  const ticket = visit.storage.get<Ticket<Kind>>(`${kind}/${secret}`);
  const grant = ticket && visit.storage.get<Grant>(`grant/${ticket.grantId}`);
  return ticket && grant && ticket.expiresAt > visit.now() ? { ...ticket, ...grant } : undefined;
}
