import { DurableObject } from 'cloudflare:workers';
import type { Settled } from '../workers/core/request-error.ts';
import type { Posted } from '../workers/core/webhooks/receive.ts';
import { StoredJob } from '../workers/jobs/stored-job.ts';
import type { Bindings } from '../workers/runtime/bindings.ts';
import type { JobAddress } from '../workers/runtime/jobs.ts';
import { type Invocation, serve } from '../workers/runtime/objects.ts';
import { jobInboxes } from '../workers/runtime/webhooks.ts';

/** One audit, or another job of its sort. */
export class Job extends DurableObject<Bindings> {
  readonly #job = new StoredJob(this.ctx.storage, this.env);

  invoke(call: Invocation<JobAddress>): Promise<Settled<unknown>> {
    return serve(call, (address) => this.#job.methodsFor(address));
  }

  receiveWebhook(inbox: string, posted: Posted): number {
    return jobInboxes.receive(inbox, posted);
  }

  override alarm(): Promise<void> {
    return this.#job.alarm();
  }
}
