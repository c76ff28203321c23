import { z } from 'zod';
import { RequestError } from '../core/request-error.ts';

const wholeNumber = z.string().regex(/^\d+$/, 'must be a whole number').transform(Number);
const webAddress = z.url({ protocol: /^https?$/, error: 'must be an http or https address' });
const origin = webAddress.transform((url) => new URL(url).origin);
const commaList = z.string().transform((text) => text.split(',').flatMap((item) => item.trim() || []));

const settingsSchema = z.object({
  CARTWRIGHT_MODE: z.enum(['local', 'hosted'], { error: 'must be "local" or "hosted"' }).default('hosted'),
  CARTWRIGHT_SECRET: z.string({ error: 'must be set' }).min(32, 'must have 32 characters or more'),
  CARTWRIGHT_TOKEN: z.string().min(16, 'must have 16 characters or more').optional(),
  CARTWRIGHT_ORIGIN: origin,
  CARTWRIGHT_STORES_ORIGIN: origin,
  CARTWRIGHT_PROFILE_URL: webAddress.optional(),
  /** Set by the launcher: our profile as a store on this machine, or in a container on it, can fetch it. */
  CARTWRIGHT_LOCAL_PROFILE_URL: webAddress.optional(),
  /** Set by the launcher, whose queue starts empty. */
  CARTWRIGHT_STARTED_AT: z.iso.datetime().optional(),
  CARTWRIGHT_TRY_STORES: commaList.default([]),
  CARTWRIGHT_GITHUB_CLIENT_ID: z.string().optional(),
  CARTWRIGHT_GITHUB_CLIENT_SECRET: z.string().optional(),
  CARTWRIGHT_MAIL_URL: webAddress.optional(),
  CARTWRIGHT_MAIL_KEY: z.string().optional(),
  CARTWRIGHT_MAIL_FROM: z.string().optional(),
  CARTWRIGHT_BROWSERS: wholeNumber.refine((slots) => slots > 0, 'must be 1 or more').default(2),
  CARTWRIGHT_BROWSER_WAIT_MS: wholeNumber.default(20_000),
  CARTWRIGHT_BROWSER_WARM_MS: wholeNumber.default(120_000),
  /** Set by the launcher when it finds no browser. */
  CARTWRIGHT_BROWSER_MISSING: z.string().optional(),
  CARTWRIGHT_DAILY_RUNS: wholeNumber.optional(),
  CARTWRIGHT_DAILY_BROWSER_SECONDS: wholeNumber.optional(),
  CARTWRIGHT_GUEST_DAILY_RUNS: wholeNumber.optional(),
  CARTWRIGHT_GUEST_DAILY_BROWSER_SECONDS: wholeNumber.optional(),
});

export type Settings = z.output<typeof settingsSchema>;
export type SettingsText = Partial<Record<keyof Settings, string>>;

export const SETTING_NAMES = Object.keys(settingsSchema.shape) as (keyof Settings)[];

const parsed = new WeakMap<SettingsText, Settings>();

/** The checked settings. There are no default secrets: without them, or with a bad value, nothing is served. */
export function settingsOf(source: SettingsText): Settings {
  const known = parsed.get(source);
  if (known) return known;
  const given = Object.fromEntries(SETTING_NAMES.map((name) => [name, String(source[name] ?? '').trim() || undefined]));
  const result = settingsSchema.safeParse(given);
  if (!result.success) {
    const faults = result.error.issues.map((issue) => `${issue.path.join('.')} ${issue.message}.`);
    throw new RequestError(503, 'not_configured', faults.join(' '));
  }
  if (result.data.CARTWRIGHT_ORIGIN === result.data.CARTWRIGHT_STORES_ORIGIN) {
    throw new RequestError(503, 'not_configured', 'CARTWRIGHT_STORES_ORIGIN must differ from CARTWRIGHT_ORIGIN.');
  }
  parsed.set(source, result.data);
  return result.data;
}

export function isHosted(source: SettingsText): boolean {
  return settingsOf(source).CARTWRIGHT_MODE === 'hosted';
}
