import type { ModelResult, PassRate } from '../../contract/evals.ts';

/** Never rounds up to 100% or down to 0%. */
export function percent(rate: number): string {
  return `${rate > 0 && rate < 1 ? Math.min(Math.max(Math.round(rate * 100), 1), 99) : rate * 100}%`;
}

export function contenderName(name: string, connection: PassRate['connection']): string {
  return connection === 'auto' ? name : `${name} over ${connection === 'webmcp' ? 'WebMCP' : connection.toUpperCase()}`;
}

export function describeInterval({ interval: [low = 0, high = 1] }: PassRate): string {
  return `${percent(low)} to ${percent(high)}`;
}

export function describeFailures({ failures }: ModelResult): string {
  const blamed = Object.entries(failures).filter(([, count]) => count > 0);
  return blamed.map(([blame, count]) => `${blame} ${count}`).join(', ') || 'none';
}

/** The trials that are not in a pass rate. Empty when all are. */
export function describeMissing({ not_counted, not_run }: ModelResult): string {
  return [not_counted && `${not_counted} not counted`, not_run && `${not_run} not run`].filter(Boolean).join(', ');
}
