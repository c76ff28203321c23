import { ABILITIES, type Ability } from '../contract/tokens.ts';
import type { Database } from '../db/database.ts';
import type { Bindings } from './bindings.ts';

/** The one workspace of local mode, and the operator's when hosted. A migration creates its row. */
const OWNER_WORKSPACE = 'owner';

/** Who is asking. Plain data, so it can be handed to a Durable Object or kept with a run. */
export interface Caller {
  kind: 'owner' | 'user' | 'guest' | 'token';
  workspaceId: string;
  /** The person, when there is one; for a token, its maker. */
  userId: string | null;
  tokenId?: string;
  abilities: readonly Ability[];
  /** Whose daily quota is spent besides the workspace's: the person's, or a guest's address, as cookies can be dropped. */
  meter: string;
  /** Where the request came from, if accounts can be made without proof of an email address. */
  network?: string;
  /** Names a copy of the test stores to use in place of the workspace's. */
  testStores?: string;
}

/** What a use case is given, whichever interface calls it. `db` is the request's session of D1. */
export interface ServiceContext {
  env: Bindings;
  db: Database;
  caller: Caller;
}

/** For work that a workspace asked for earlier, such as a monitor's check. */
export function workspaceCaller(workspaceId: string): Caller {
  return { kind: 'token', workspaceId, userId: null, abilities: ABILITIES, meter: workspaceId };
}

export const OWNER: Caller = { ...workspaceCaller(OWNER_WORKSPACE), kind: 'owner' };

/** The signed-in person. A token acts for its workspace alone, whoever made it. */
export function personOf(caller: Caller): string | null {
  return caller.kind === 'user' ? caller.userId : null;
}
