import type { Depth, Monitor } from '../../workers/contract/monitors.ts';
import { plural } from '../../workers/core/text.ts';

export const DEPTH_NAMES: Record<Depth, string> = {
  health: 'Profile and a read',
  tools: 'Profile, tools and a read',
  audit: 'Full audit',
};

export function everyInterval(minutes: number): string {
  if (minutes === 60) return 'every hour';
  return `every ${minutes % 60 === 0 ? plural(minutes / 60, 'hour') : plural(minutes, 'minute')}`;
}

export function describeSchedule({ depth, interval_minutes }: Pick<Monitor, 'depth' | 'interval_minutes'>): string {
  return `${DEPTH_NAMES[depth]}, ${everyInterval(interval_minutes)}`;
}

/** Rounded down, so that a store that was ever down never shows 100%. */
export function formatUptime(share: number | null): string {
  return share === null ? '–' : `${Math.floor(share * 10_000) / 100}%`;
}
