import type { AuthOverride } from '../http/outbound.ts';
import { type Call, endpointFor, type StoreConnection, type Transport } from '../transports/connection.ts';
import { type Delivered, deliver, type FallbackMemory } from './deliver.ts';
import { OpenResources } from './open-resources.ts';
import { guardCall, type Permission } from './permission.ts';
import { withAuth } from './with-auth.ts';

/** Every tool call to a store goes through one of these: it checks permission, and knows what the call left there. */
export class StoreClient {
  readonly connection: StoreConnection;
  readonly open: OpenResources;
  readonly #permission: Permission;
  readonly #fallbacks: FallbackMemory | undefined;

  constructor(
    connection: StoreConnection,
    permission: Permission,
    memory: { open?: OpenResources; fallbacks?: FallbackMemory } = {},
  ) {
    this.connection = connection;
    this.open = memory.open ?? new OpenResources();
    this.#permission = permission;
    this.#fallbacks = memory.fallbacks;
  }

  get transports(): Transport[] {
    return (['mcp', 'rest'] as const).filter(
      (transport) => endpointFor(this.connection.store, transport) !== undefined,
    );
  }

  /** Throws a `RequestError`, with the call unsent, when it lacks the permission that the tool needs. */
  async call(
    { auth, ...call }: Call & { auth?: AuthOverride },
    transport: Transport | 'auto' = 'auto',
  ): Promise<Delivered> {
    guardName(call.tool, this.#permission);
    const transports = this.#transportsFor(call.tool, transport);
    this.open.sending(call);
    const vet: Call['vet'] = (listed) => guardCall(listed, this.#permission);
    const delivered = await deliver(
      withAuth(this.connection, call.tool, auth),
      { ...call, vet },
      transports,
      this.#fallbacks,
    );
    const { error, payload, transport: used } = delivered.final;
    this.open.answered({ ...call, transport: used }, error?.failure, payload);
    return delivered;
  }

  #transportsFor(tool: string, wanted: Transport | 'auto'): Parameters<typeof deliver>[2] {
    if (wanted !== 'auto') return [wanted];
    if (endpointFor(this.connection.store, 'rest', tool) === undefined) return ['mcp'];
    return endpointFor(this.connection.store, 'mcp', tool) === undefined ? ['rest'] : ['mcp', 'rest'];
  }
}

/** A name that says it orders is refused before the store is contacted. Any other waits for what the store lists. */
export function guardName(name: string, permission: Permission): void {
  guardCall({ name, readOnly: true }, permission);
}
