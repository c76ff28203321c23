import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fromJson } from '../../workers/core/json-text.ts';
import { RequestError } from '../../workers/core/request-error.ts';

interface RateLimitConfig {
  name: string;
  namespace_id: string;
  simple: { limit: number; period: 10 | 60 };
}

/** The parts of wrangler.toml that the launcher and the deployment read. */
export interface WorkerConfig {
  name: string;
  compatibility_date: string;
  compatibility_flags: string[];
  limits: { cpu_ms: number; subrequests: number };
  assets: { directory: string };
  browser: { binding: string };
  d1_databases: { binding: string; database_name: string }[];
  durable_objects: { bindings: { name: string; class_name: string }[] };
  ratelimits: RateLimitConfig[];
  queues?: {
    producers: { binding: string; queue: string }[];
    consumers: {
      queue: string;
      max_batch_size?: number;
      max_batch_timeout?: number;
      max_retries?: number;
      retry_delay?: number;
      dead_letter_queue?: string;
    }[];
  };
}

export function readWorkerConfig(dist: string): WorkerConfig {
  return fromJson(readFileSync(join(dist, 'worker-config.json'), 'utf8'));
}

/** The rate limits in force: the settings, else the defaults when hosted. A limit of 0 is no limit. */
export function rateLimitsFor(config: WorkerConfig, env: NodeJS.ProcessEnv, hosted: boolean): RateLimitConfig[] {
  return config.ratelimits.flatMap((rate) => {
    const name = `CARTWRIGHT_${rate.name}`;
    const setting = env[name]?.trim();
    if (setting && !/^\d+$/.test(setting)) {
      throw new RequestError(
        400,
        'invalid_setting',
        `${name} must be a whole number of requests a minute, not "${setting}".`,
      );
    }
    const fallback = hosted ? rate.simple.limit : 0;
    const limit = setting ? Number(setting) : fallback;
    return limit > 0 ? [{ ...rate, simple: { ...rate.simple, limit } }] : [];
  });
}
