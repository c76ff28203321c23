import type { VNode } from 'preact';
import type { Run, RunSummary } from '../../workers/contract/runs.ts';
import { href } from '../lib/navigation.ts';
import { Fix, Notice, Prose } from '../ui/notice.tsx';
import { Tag } from '../ui/verdict.tsx';
import { BLAME, FAULTS, STATUSES } from './labels.ts';

export function StatusTag({ run }: { run: Pick<RunSummary, 'status' | 'error_type' | 'blame'> }): VNode {
  const { label, tone } = STATUSES[run.status];
  if (run.blame && run.status === 'finished') return <Tag tone="fail">{FAULTS[run.blame]}</Tag>;
  return <Tag tone={tone}>{run.error_type ?? label}</Tag>;
}

/** Whose fault it was, what happened, and what to change. Nothing, if nothing went wrong. */
export function BlameCard({ run: { blame, diagnosis, error, domain } }: { run: Run }): VNode | null {
  if (!blame || !diagnosis) return null;
  // A limit ended the run, and the calls show why it was reached.
  const message = error && error.code !== diagnosis.code ? `${diagnosis.message} ${error.message}` : diagnosis.message;
  return (
    <Notice tone="fail">
      <p class="row">
        <strong>{BLAME[blame]}</strong>
        <code class="toned">{diagnosis.code}</code>
      </p>
      <p>
        <Prose text={message} />
      </p>
      <Fix text={diagnosis.fix} />
      {blame === 'store' && <a href={href('/', { store: domain })}>Inspect the store</a>}
    </Notice>
  );
}
