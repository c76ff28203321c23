import { limits } from './limits.ts';

/** Past this many, the longest unused count as idle. */
const MAX_OPEN = 1000;

interface OpenSession {
  /** The `scope` of the request context that opened it. */
  scope: string;
  /** Tells the store. It may be called during any later request, so it holds nothing of the one that made it. */
  end(): Promise<unknown>;
}

/** The MCP sessions that stores keep for us, each until we end it. Ending one never throws. */
export class OpenSessions {
  /** In the order of last use. */
  readonly #open = new Map<string, OpenSession & { idleAt: number }>();
  readonly #now: () => number;

  constructor(now = () => Date.now()) {
    this.#now = now;
  }

  get size(): number {
    return this.#open.size;
  }

  /** Notes that a session is in use. No request lasts long enough for it to become idle meanwhile. */
  keep(key: string, session: OpenSession): void {
    this.#open.delete(key);
    this.#open.set(key, { ...session, idleAt: this.#now() + limits.cacheMs });
  }

  /** For one that the store has ended. */
  drop(key: string): void {
    this.#open.delete(key);
  }

  /** When the first of a scope's sessions will have left the cache. */
  idleAt(scope: string): number | undefined {
    for (const session of this.#open.values()) if (session.scope === scope) return session.idleAt;
    return undefined;
  }

  endIdle(): Promise<void> {
    const idle: string[] = [];
    for (const [key, { idleAt }] of this.#open) {
      if (idleAt > this.#now() && this.#open.size - idle.length <= MAX_OPEN) break;
      idle.push(key);
    }
    return this.#end(idle);
  }

  /** Ends those of one scope, or all. */
  endAll(scope?: string): Promise<void> {
    return this.#end(
      [...this.#open].flatMap(([key, session]) => ((scope ?? session.scope) === session.scope ? key : [])),
    );
  }

  async #end(keys: string[]): Promise<void> {
    const sessions = keys.map((key) => this.#open.get(key));
    for (const key of keys) this.drop(key);
    await Promise.allSettled(sessions.map((session) => session?.end()));
  }
}
