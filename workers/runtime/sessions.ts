import { hideCardData } from '../core/net/card-data.ts';
import { unsettle } from '../core/refusal.ts';
import { exactStub } from '../core/rpc.ts';
import type { Bindings } from './bindings.ts';
import { newId } from './ids.ts';

/** Who is reading a session: its workspace, or anyone with its share link, who sees it masked. */
export type SessionReader = { workspaceId: string } | { shareToken: string };

type Session = Bindings['SESSIONS'] extends DurableObjectNamespace<infer Class> ? Class : never;

/** The platform's own stub type rejects every reply with an `unknown` member, though each is plain JSON. */
type SessionStub = Pick<Fetcher, 'fetch'> & Omit<Session, keyof DurableObject>;

export function sessionObject(env: Bindings, id: string): SessionStub {
  return exactStub(env.SESSIONS.getByName(id));
}

export async function createSession(env: Bindings, workspaceId: string, title: string | null = null): Promise<string> {
  const id = newId('ses');
  unsettle(await sessionObject(env, id).create({ id, workspaceId, title: hideCardData(title) }));
  return id;
}
