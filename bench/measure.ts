/** One line of the report. Figures are ratios of things measured in the same run, so they carry across machines. */
export interface Row {
  name: string;
  value: number;
  /** The target: `value` must not be above it. */
  atMost: number;
  /** The raw figures behind the ratio. */
  detail: string;
}

export async function timed(work: () => unknown): Promise<number> {
  const started = performance.now();
  await work();
  return performance.now() - started;
}

export function percentile(samples: number[], fraction: number): number {
  const sorted = samples.toSorted((a, b) => a - b);
  return sorted[Math.min(sorted.length - 1, Math.floor(sorted.length * fraction))] ?? Number.NaN;
}

/** Runs the contenders in turn, round after round, so that a noisy moment costs all alike. Gives median milliseconds. */
export async function interleave<Name extends string>(
  contenders: Record<Name, () => unknown>,
  { rounds, warmUp = 0 }: { rounds: number; warmUp?: number },
): Promise<Record<Name, number>> {
  const runs = Object.entries<() => unknown>(contenders).map(([name, work]) => ({
    name,
    work,
    samples: [] as number[],
  }));
  for (let round = -warmUp; round < rounds; round++) {
    for (const { work, samples } of runs) {
      const elapsed = await timed(work);
      if (round >= 0) samples.push(elapsed);
    }
  }
  return Object.fromEntries(runs.map(({ name, samples }) => [name, percentile(samples, 0.5)])) as Record<Name, number>;
}

export function ratioRow(name: string, ours: number, baseline: number, atMost: number, unit = 'ms'): Row {
  return {
    name,
    value: ours / baseline,
    atMost,
    detail: `${ours.toFixed(1)} ${unit} against ${baseline.toFixed(1)} ${unit}`,
  };
}
