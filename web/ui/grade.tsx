import type { VNode } from 'preact';
import type { Grade } from '../../workers/contract/common.ts';
import type { Tone } from './verdict.tsx';
import './grade.css';

export const GRADE_TONES: Record<Grade, Tone> = { A: 'pass', B: 'pass', C: 'warn', D: 'warn', F: 'fail' };

export function GradeBadge({ grade }: { grade: Grade | null | undefined }): VNode {
  return (
    <span
      class="grade"
      data-tone={grade ? GRADE_TONES[grade] : 'skip'}
      role="img"
      aria-label={grade ? `Grade ${grade}` : 'No grade'}
    >
      {grade ?? '–'}
    </span>
  );
}

const RIM_ORDER: Tone[] = ['pass', 'info', 'warn', 'fail'];

interface WheelProps {
  grade: Grade | null;
  /** One verdict for each check. Skipped ones are left out, as they are from the score. */
  verdicts: readonly Tone[];
  large?: boolean;
}

/** The grade as the hub of a wheel, whose rim has a piece for each check. */
export function GradeWheel({ grade, verdicts, large }: WheelProps): VNode {
  const rim = RIM_ORDER.flatMap((tone) => verdicts.filter((verdict) => verdict === tone));
  const gap = rim.length > 1 ? Math.min(0.3, rim.length / 70) : 0;
  return (
    <svg
      class={large ? 'grade-wheel large' : 'grade-wheel'}
      data-tone={grade ? GRADE_TONES[grade] : 'skip'}
      viewBox="0 0 64 64"
      role="img"
      aria-label={grade ? `Grade ${grade}` : 'No grade'}
    >
      <circle class="hub" cx="32" cy="32" r="22" />
      {rim.map((tone, index) => (
        <circle
          key={index}
          class="rim"
          data-tone={tone}
          cx="32"
          cy="32"
          r="28"
          pathLength={rim.length}
          stroke-dasharray={`${1 - gap} ${rim.length}`}
          stroke-dashoffset={-index - gap / 2}
        />
      ))}
      <text x="32" y="41">
        {grade ?? '?'}
      </text>
    </svg>
  );
}
