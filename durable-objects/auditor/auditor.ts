import { DurableObject } from 'cloudflare:workers';
import type { AuditReply } from '../../workers/contract/audit-routes.ts';
import type { AuditProgress } from '../../workers/contract/audits.ts';
import type { OpenResource } from '../../workers/core/client/open-resources.ts';
import { fromJson, toJson } from '../../workers/core/json-text.ts';
import { RETENTION_MS } from '../../workers/core/limits.ts';
import { notFound, Refusal, type Settled, settle, unsettle } from '../../workers/core/refusal.ts';
import { deleteAudit, insertAudit, updateAudit, withVerdict } from '../../workers/db/audits.ts';
import { openDatabase } from '../../workers/db/database.ts';
import type { AuditJob } from '../../workers/runtime/audits.ts';
import type { Bindings } from '../../workers/runtime/bindings.ts';
import { shelve, streamShelved, unshelve } from './shelf.ts';
import { unreported } from './unreported.ts';

/** More than an interrupted audit takes to clean up. */
const STOP_WAIT_MS = 15_000;

/** One audit. It runs in the alarm, which outlasts any request and fires again after a restart. */
export class Auditor extends DurableObject<Bindings> {
  #progress: AuditProgress | undefined;
  readonly #waiting = new Set<() => void>();
  readonly #stop = new AbortController();

  async start(job: AuditJob): Promise<void> {
    await insertAudit(openDatabase(this.env.DB), job.caller.workspaceId, unreported(job, 'running'));
    this.ctx.storage.kv.put('job', job);
    await this.ctx.storage.setAlarm(Date.now());
  }

  /** The reply as JSON text, after waiting up to `waitMs` for the audit to end. */
  read(workspaceId: string, waitMs: number): Promise<Settled<string>> {
    return settle(async () => {
      if (this.#jobOf(workspaceId).sealedInput !== null && waitMs > 0) await this.#endOrTimeout(waitMs);
      const job = this.#jobOf(workspaceId);
      const progress = this.#progress;
      const underWay = { ...unreported(job, job.starts > 0 ? 'running' : 'queued'), progress };
      const reply = unshelve(this.ctx.storage.kv, 'reply');
      return toJson(reply ? withVerdict(fromJson(reply) as AuditReply) : underWay);
    });
  }

  recording(workspaceId: string): Promise<Settled<ReadableStream>> {
    return settle(() => {
      this.#jobOf(workspaceId);
      const stream = streamShelved(this.ctx.storage.kv, 'recording');
      if (!stream) throw new Refusal(409, 'audit_not_finished', 'Only a finished audit has a recording.');
      return stream;
    });
  }

  /** Stops an audit that is under way, and gives its reply once it has cleaned up. */
  cancel(workspaceId: string): Promise<Settled<string>> {
    if (this.ctx.storage.kv.get<AuditJob>('job')?.caller.workspaceId === workspaceId) this.#stop.abort();
    return this.read(workspaceId, STOP_WAIT_MS);
  }

  /** Gives the last reply of an audit that it had to stop, if that left anything at the store. */
  remove(workspaceId: string): Promise<Settled<string | undefined>> {
    return settle(async () => {
      const job = this.#jobOf(workspaceId);
      const last = job.sealedInput === null ? undefined : unsettle(await this.cancel(workspaceId));
      await this.#erase(job);
      return last && (fromJson(last) as AuditReply).left_behind.length > 0 ? last : undefined;
    });
  }

  override async alarm(): Promise<void> {
    const job = this.ctx.storage.kv.get<AuditJob>('job');
    if (!job) return;
    if (job.sealedInput !== null) await this.#run({ ...job, starts: job.starts + 1 });
    const reply = unshelve(this.ctx.storage.kv, 'reply');
    const expiresAt = Date.parse(job.askedAt) + RETENTION_MS;
    try {
      const isKept = reply && Date.now() < expiresAt && (await updateAudit(openDatabase(this.env.DB), fromJson(reply)));
      await (isKept ? this.ctx.storage.setAlarm(expiresAt) : this.#erase(job));
    } finally {
      for (const wake of this.#waiting) wake();
    }
  }

  async #run(job: AuditJob): Promise<void> {
    const { kv } = this.ctx.storage;
    // No request leaves until this write is durable, so a restart always knows that an order may have been sent.
    kv.put('job', job);
    const { perform } = await import('./perform.ts');
    const leftOpen = kv.get<OpenResource[]>('open') ?? [];
    let stored = toJson(leftOpen);
    const { reply, recording } = await perform(this.env, job, leftOpen, this.#stop.signal, (progress, open) => {
      this.#progress = progress;
      if (stored === toJson(open) || !kv.get('job')) return;
      stored = toJson(open);
      kv.put('open', open);
    });
    if (!kv.get('job')) return;
    kv.delete('open');
    if (recording) shelve(kv, 'recording', recording);
    shelve(kv, 'reply', reply);
    kv.put('job', { ...job, sealedInput: null });
  }

  #jobOf(workspaceId: string): AuditJob {
    const job = this.ctx.storage.kv.get<AuditJob>('job');
    if (job?.caller.workspaceId !== workspaceId) throw notFound('audit');
    return job;
  }

  #endOrTimeout(waitMs: number): Promise<void> {
    return new Promise((resolve) => {
      const wake = (): void => {
        clearTimeout(timer);
        this.#waiting.delete(wake);
        resolve();
      };
      const timer = setTimeout(wake, waitMs);
      this.#waiting.add(wake);
    });
  }

  async #erase({ id }: AuditJob): Promise<void> {
    this.#stop.abort();
    await deleteAudit(openDatabase(this.env.DB), id);
    await this.ctx.storage.deleteAlarm();
    await this.ctx.storage.deleteAll();
  }
}
