import { DurableObject } from 'cloudflare:workers';
import { DAY_MS } from '../workers/core/time.ts';
import type { UsageMethods } from '../workers/runtime/bindings.ts';

interface Tally {
  day: number;
  used: Record<string, number>;
}

/** One person's, workspace's or address's use today. A Durable Object, because a daily quota has to be exact. */
export class Usage extends DurableObject implements UsageMethods {
  today(): Record<string, number> {
    const tally = this.ctx.storage.kv.get<Tally>('tally');
    return tally?.day === currentDay() ? tally.used : {};
  }

  async spend(resource: string, amount: number, limit: number | null): Promise<boolean> {
    const used = this.today();
    const before = used[resource] ?? 0;
    if (limit !== null && (before >= limit || before + amount > limit)) return false;
    if (amount === 0) return true;
    const day = currentDay();
    this.ctx.storage.kv.put<Tally>('tally', { day, used: { ...used, [resource]: Math.max(0, before + amount) } });
    await this.ctx.storage.setAlarm((day + 1) * DAY_MS);
    return true;
  }

  clear(): Promise<void> {
    return this.ctx.storage.deleteAll();
  }

  override async alarm(): Promise<void> {
    if (Object.keys(this.today()).length === 0) await this.clear();
  }
}

function currentDay(): number {
  return Math.floor(Date.now() / DAY_MS);
}
