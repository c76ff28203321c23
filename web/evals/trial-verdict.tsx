import type { VNode } from 'preact';
import type { Evaluation } from '../../workers/contract/evals.ts';
import type { Run } from '../../workers/contract/runs.ts';
import { api } from '../lib/api.ts';
import { useLoad } from '../lib/async.ts';
import { useRefresh } from '../lib/refresh.ts';
import { Notice } from '../ui/notice.tsx';

/** A run can finish well and still miss its task, which only its evaluation knows. */
export function TrialVerdict({ run: { id, comparison_id } }: { run: Run }): VNode | null {
  const load = useLoad((signal) => api.get<Evaluation>(`/evaluations/${comparison_id}`, signal), [id]);
  const trial = load.data?.runs.find(({ run_id }) => run_id === id);
  useRefresh(load, load.data?.current_run_id === id);
  if (!trial) return null;
  const [tone, words] = trial.passed
    ? (['pass', 'passed'] as const)
    : trial.counted
      ? (['fail', 'failed'] as const)
      : (['warn', 'does not count'] as const);
  return (
    <Notice tone={tone}>
      <p class="run-wrap">
        <strong>
          Trial {trial.number} {words}.
        </strong>{' '}
        {trial.reason}
      </p>
    </Notice>
  );
}
