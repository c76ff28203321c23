import type { VNode } from 'preact';
import type { CallEvidence, Run } from '../../workers/contract/runs.ts';
import { plural } from '../../workers/core/text.ts';
import { Fold } from '../ui/page.tsx';
import { Tag, Verdict } from '../ui/verdict.tsx';
import { FAULTS } from './labels.ts';

const RESULTS: Record<CallEvidence['result'], string> = {
  accepted: 'The store accepted it.',
  declined: 'The store answered with a proper no.',
  refused: 'The store refused it.',
  failed: 'It got no usable answer.',
  not_sent: 'It was not sent.',
};

/** Each call of a task: whether it was valid, and what the store then did. */
export function Evidence({ run }: { run: Run }): VNode | null {
  if (run.evidence.length === 0) return null;
  const invalid = run.evidence.filter(({ valid }) => !valid).length;
  const summary = `Evidence: ${plural(run.evidence.length, 'call')}, ${invalid ? `${invalid} not valid` : 'all valid'}`;
  return (
    <Fold summary={summary} open={run.blame !== null}>
      <ol class="evidence plain stack tight" aria-label="Evidence">
        {run.evidence.map(({ call, tool, valid, mistakes, result, message, blame }) => (
          <li key={call}>
            <p class="row">
              <Verdict status={blame ? 'fail' : result === 'accepted' && valid ? 'pass' : 'warn'} />
              <code>{tool}</code>
              {blame && <Tag tone="fail">{FAULTS[blame]}</Tag>}
            </p>
            <p>{valid ? 'The call was valid.' : `The call was not valid. ${mistakes.join(' ')}`}</p>
            <p>
              {RESULTS[result]} <span class="muted">{message}</span>
            </p>
          </li>
        ))}
      </ol>
    </Fold>
  );
}
