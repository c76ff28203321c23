import type { VNode } from 'preact';
import type { EvaluationSummary } from '../../workers/contract/evals.ts';
import { contenderName, percent } from '../../workers/core/evals/words.ts';
import { getAll } from '../lib/api.ts';
import { useLoad } from '../lib/async.ts';
import { useRefresh } from '../lib/refresh.ts';
import { Snippet } from '../ui/copy.tsx';
import { Card, Page } from '../ui/page.tsx';
import { Empty, Loaded } from '../ui/states.tsx';
import { Ago } from '../ui/time.tsx';
import { EvaluationForm } from './evaluation-form.tsx';

function standing({ status, models }: EvaluationSummary): string {
  if (status !== 'finished') return status === 'failed' ? 'Did not finish' : 'Running';
  return models
    .map(
      ({ name, connection, pass_rate: rate }) =>
        `${contenderName(name, connection)}: ${rate === null ? 'no rate' : percent(rate)}`,
    )
    .join(' · ');
}

export function EvaluationsPage(): VNode {
  const past = useLoad((signal) => getAll<EvaluationSummary>('/evaluations', 'evaluations', signal));
  useRefresh(past, past.data?.some(({ verdict }) => verdict === null) ?? false);
  return (
    <Page
      title="Compare"
      lead="Give several models the same tasks, several times. What the store holds afterwards decides, never what a model says."
    >
      <EvaluationForm />
      <Card title="Past evaluations" flush>
        <Loaded load={past}>
          {(evaluations) =>
            evaluations.length === 0 ? (
              <Empty title="No evaluations yet">Press Evaluate above. The script needs no key.</Empty>
            ) : (
              <ul class="entries">
                {evaluations.map((evaluation) => (
                  <li key={evaluation.id}>
                    <div class="stack tight grow">
                      <a class="mono truncate" href={`/agent/compare/${evaluation.id}`}>
                        {evaluation.domain}
                      </a>
                      <span class="muted small run-wrap">{standing(evaluation)}</span>
                    </div>
                    <span class="muted small">
                      <Ago time={evaluation.started_at} />
                    </span>
                  </li>
                ))}
              </ul>
            )
          }
        </Loaded>
      </Card>
      <Card title="Before every merge" lead="The command needs no server, and exits with 1 below the rate.">
        <Snippet label="the command" text="cartwright eval tasks.yaml --store localhost:3000 --min-pass-rate 0.8" />
      </Card>
    </Page>
  );
}
