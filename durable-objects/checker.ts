import { DurableObject } from 'cloudflare:workers';
import type { Settled } from '../workers/core/request-error.ts';
import { monitorChecks } from '../workers/jobs/monitor-checks.ts';
import type { Bindings } from '../workers/runtime/bindings.ts';
import { type Invocation, serve } from '../workers/runtime/objects.ts';

/** A queue batch lasts as long as its slowest message, and work cannot outlive a batch. Here a slow check can. */
export class Checker extends DurableObject<Bindings> {
  readonly #methods = monitorChecks(this.ctx, this.env);

  invoke(call: Invocation<undefined>): Promise<Settled<unknown>> {
    return serve(call, () => this.#methods);
  }
}
