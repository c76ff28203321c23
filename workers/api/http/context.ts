import type { Context } from 'hono';
import type { Database } from '../../db/database.ts';
import type { Bindings } from '../../runtime/bindings.ts';
import type { Caller } from '../../runtime/caller.ts';

export interface ApiEnv {
  Bindings: Bindings;
  Variables: {
    requestId: string;
    /** Set on every route that `requires` something. */
    caller: Caller;
    /** A session of D1: replicas answer a GET, and the primary starts every other request. */
    db: Database;
  };
}

export type ApiContext = Context<ApiEnv>;
