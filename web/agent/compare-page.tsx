import type { VNode } from 'preact';
import { useRoute } from 'preact-iso/router';
import type { Comparison, Run } from '../../workers/contract/runs.ts';
import { hasEnded } from '../../workers/core/agent/progress.ts';
import { EvaluationPage } from '../evals/evaluation-page.tsx';
import { api } from '../lib/api.ts';
import { useLoad } from '../lib/async.ts';
import { formatDuration } from '../lib/format.ts';
import { href } from '../lib/navigation.ts';
import { useRefresh } from '../lib/refresh.ts';
import { LinkButton } from '../ui/button.tsx';
import { Page } from '../ui/page.tsx';
import { Loaded } from '../ui/states.tsx';
import { CONNECTIONS, formatTokens, isEvaluation, modelLabel, OUTCOME_NAMES, runPath } from './labels.ts';
import { BlameCard, StatusTag } from './run-tags.tsx';
import './agent.css';

export function ComparePage(): VNode {
  const { id = '' } = useRoute().params;
  return isEvaluation(id) ? <EvaluationPage id={id} /> : <SideBySide id={id} />;
}

function SideBySide({ id }: { id: string }): VNode {
  const comparison = useLoad((signal) => api.get<Comparison>(`/comparisons/${encodeURIComponent(id)}`, signal), [id]);
  const { data } = comparison;
  useRefresh(comparison, data?.runs.every(hasEnded) === false);
  const first = data?.runs[0];
  const again = { store: first?.domain, task: first?.task };
  return (
    <Page
      title="Compare"
      width="wide"
      lead={
        first && (
          <>
            “{first.task}” at <code>{first.domain}</code>
          </>
        )
      }
      actions={
        <>
          <LinkButton icon="plus" href={href('/agent', again)}>
            New run
          </LinkButton>
          <LinkButton icon="refresh" href={href('/agent/compare', again)}>
            Repeat as an evaluation
          </LinkButton>
        </>
      }
    >
      <Loaded load={comparison}>
        {({ runs }) => (
          <div class="compare">
            {runs.map((run, index) => (
              <Column key={run.id} run={run} number={index + 1} />
            ))}
          </div>
        )}
      </Loaded>
    </Page>
  );
}

function Column({ run, number }: { run: Run; number: number }): VNode {
  const { model, tokens, time } = run;
  const problems = [...new Set(run.problems.map(({ code }) => code))];
  return (
    <section class="card pad stack" aria-label={`Run ${number}`} data-status={run.status}>
      <header class="stack tight">
        <h2 class="run-wrap">{modelLabel(model)}</h2>
        <p class="row between">
          <span class="muted">{CONNECTIONS[run.connection]}</span>
          <StatusTag run={run} />
        </p>
      </header>
      <dl class="facts">
        <dt>Outcome</dt>
        <dd>
          <strong>{OUTCOME_NAMES[run.outcome]}</strong>
        </dd>
        <dt>Turns</dt>
        <dd class="num">{run.turns}</dd>
        <dt>Tokens</dt>
        <dd class="num">{formatTokens(model, tokens.input + tokens.output)}</dd>
        <dt>Model time</dt>
        <dd class="num">{model === 'scripted' ? 'none' : formatDuration(time.model_ms)}</dd>
        <dt>Store time</dt>
        <dd class="num">{formatDuration(time.store_ms)}</dd>
        <dt>Problems</dt>
        <dd>{problems.join(', ') || run.diagnosis?.code || 'none'}</dd>
      </dl>
      <BlameCard run={run} />
      <p class="said-text grow">{run.answer}</p>
      <a href={runPath(run.id)}>{run.pending ? 'Open to approve or decline' : 'Open the run'}</a>
    </section>
  );
}
