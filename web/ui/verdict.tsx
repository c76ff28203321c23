import type { ComponentChildren, VNode } from 'preact';
import './verdict.css';

export type Tone = 'pass' | 'warn' | 'fail' | 'skip' | 'info';

const MARKS: Record<Tone, { name: string; shape: string; sign: string }> = {
  pass: { name: 'Passed', shape: 'M7 .5a6.5 6.5 0 1 0 0 13 6.5 6.5 0 0 0 0-13', sign: 'm4.2 7.2 2 2 3.6-4.2' },
  warn: {
    name: 'Warning',
    shape: 'M6.1 1.1a1 1 0 0 1 1.8 0l6 10.8A1 1 0 0 1 13 13.3H1a1 1 0 0 1-.9-1.4z',
    sign: 'M7 5v3m0 2.6v.1',
  },
  fail: {
    name: 'Failed',
    shape: 'M2.5 1h9q1.5 0 1.5 1.5v9q0 1.5-1.5 1.5h-9Q1 13 1 11.5v-9Q1 1 2.5 1',
    sign: 'm4.8 4.8 4.4 4.4m0-4.4L4.8 9.2',
  },
  skip: { name: 'Not checked', shape: 'M7 1.2a5.8 5.8 0 1 0 0 11.6A5.8 5.8 0 0 0 7 1.2', sign: 'M4.8 7h4.4' },
  info: { name: 'Note', shape: 'M7 0l7 7-7 7-7-7z', sign: 'M7 7v2.6M7 4.5v.1' },
};

export const SEVERITY_TONES = { error: 'fail', warning: 'warn', info: 'info' } as const satisfies Record<string, Tone>;

/** A verdict told by shape as well as colour. `label` replaces the word that a screen reader hears. */
export function Verdict({ status, label }: { status: Tone; label?: string }): VNode {
  const mark = MARKS[status];
  return (
    <svg class="verdict" data-tone={status} viewBox="0 0 14 14" role="img" aria-label={label ?? mark.name}>
      <path d={mark.shape} />
      <path d={mark.sign} />
    </svg>
  );
}

export function Tag({
  tone = 'skip',
  title,
  children,
}: {
  tone?: Tone;
  title?: string;
  children: ComponentChildren;
}): VNode {
  return (
    <span class="tag" data-tone={tone} title={title}>
      {children}
    </span>
  );
}
