import type { VNode } from 'preact';
import type { Evaluation, TrialResult } from '../../workers/contract/evals.ts';
import { contenderName, summaryOf } from '../../workers/core/evals/words.ts';
import { downloadName } from '../../workers/core/reporters/file-name.ts';
import { plural } from '../../workers/core/text.ts';
import { BLAME, runPath } from '../agent/labels.ts';
import { api, apiUrl } from '../lib/api.ts';
import { useAction, useLoad } from '../lib/async.ts';
import { href, navigate } from '../lib/navigation.ts';
import { useRefresh } from '../lib/refresh.ts';
import { Button, LinkButton } from '../ui/button.tsx';
import { confirm } from '../ui/dialog.tsx';
import { ErrorNotice, Notice } from '../ui/notice.tsx';
import { Card, Fold, Page } from '../ui/page.tsx';
import { Loaded, Waiting } from '../ui/states.tsx';
import { Verdict } from '../ui/verdict.tsx';
import { Costs, PassRates } from './pass-rates.tsx';
import './evals.css';

export function EvaluationPage({ id }: { id: string }): VNode {
  const path = `/evaluations/${encodeURIComponent(id)}`;
  const load = useLoad((signal) => api.get<Evaluation>(`${path}?wait=1`, signal), [id]);
  const { data } = load;
  const isRunning = data?.verdict === null;
  useRefresh(load, isRunning);
  const stop = useAction(() => api.post(`${path}/cancel`).then(load.reload));
  const remove = useAction(async () => {
    const question = {
      title: 'Delete this evaluation?',
      body: 'The runs of its trials are deleted too.',
      action: 'Delete evaluation',
      danger: true,
    };
    if (!(await confirm(question))) return;
    await api.delete(path);
    navigate('/agent/compare');
  });
  const actions = isRunning ? (
    <Button icon="stop" busy={stop.busy} onClick={() => stop.run()}>
      Stop
    </Button>
  ) : (
    data && (
      <>
        {data.runs.filter(({ counted }) => counted).length < data.planned && (
          <LinkButton icon="play" href={href('/agent/compare', { store: data.domain, resume: id })}>
            Continue
          </LinkButton>
        )}
        <LinkButton icon="plus" href={href('/agent/compare', { store: data.domain })}>
          New evaluation
        </LinkButton>
        <LinkButton
          icon="download"
          href={apiUrl(path)}
          download={downloadName('evaluation', data.domain, data.started_at, 'json')}
        >
          JSON
        </LinkButton>
        <Button variant="quiet" icon="trash" label="Delete" busy={remove.busy} onClick={() => remove.run()} />
      </>
    )
  );
  const lead = data && (
    <>
      {plural(data.tasks.length, 'task')} at <code>{data.domain}</code>
    </>
  );
  return (
    <Page title="Compare" lead={lead} actions={actions}>
      <ErrorNotice error={stop.error ?? remove.error} />
      <Loaded load={load}>
        {(evaluation) => (
          <>
            <Standing evaluation={evaluation} />
            <PassRates evaluation={evaluation} />
            <Costs models={evaluation.models} />
            <Card title="Tasks" flush>
              {evaluation.tasks.map(({ task }, index) => (
                <TaskTrials
                  key={index}
                  task={task}
                  runs={evaluation.runs.filter((run) => run.task_number === index + 1)}
                />
              ))}
            </Card>
          </>
        )}
      </Loaded>
    </Page>
  );
}

function Standing({ evaluation }: { evaluation: Evaluation }): VNode {
  const { verdict, min_pass_rate: minimum, runs, planned, current_run_id: runId } = evaluation;
  if (verdict === null) {
    return (
      <Waiting>
        {runs.length} of {plural(planned, 'trial')} done. {runId && <a href={runPath(runId)}>Watch this one</a>}
      </Waiting>
    );
  }
  const ungated = runs.every(({ passed }) => passed) ? 'info' : 'warn';
  const tone = verdict === 'inconclusive' ? 'warn' : minimum === null ? ungated : verdict;
  return (
    <Notice tone={tone}>
      <p class="run-wrap">{summaryOf({ ...evaluation, verdict })}</p>
    </Notice>
  );
}

function TaskTrials({ task, runs }: { task: string; runs: TrialResult[] }): VNode {
  const passed = runs.filter((run) => run.passed).length;
  const counted = runs.filter((run) => run.counted).length;
  const summary = (
    <>
      <Verdict status={counted === 0 ? 'skip' : passed === counted ? 'pass' : 'fail'} />
      <span class="grow run-wrap">{task}</span>
      <span class="muted num eval-tally">
        {passed} of {counted}
      </span>
    </>
  );
  return (
    <Fold summary={summary}>
      <ul class="plain stack">
        {runs.map((run) => (
          <Trial key={run.number} run={run} />
        ))}
      </ul>
    </Fold>
  );
}

function Trial({
  run: { number, model, connection, passed, counted, blame, reason, run_id },
}: {
  run: TrialResult;
}): VNode {
  const name = `Trial ${number}, ${contenderName(model, connection)}`;
  return (
    <li class="stack tight run-wrap">
      <p>
        <Verdict status={passed ? 'pass' : counted ? 'fail' : 'skip'} label={counted ? undefined : 'Not counted'} />{' '}
        {run_id ? <a href={runPath(run_id)}>{name}</a> : name}
        {blame && <strong> · {BLAME[blame]}</strong>}
        {!counted && <span class="muted"> · not counted</span>}
      </p>
      {reason && <p class="muted">{reason}</p>}
    </li>
  );
}
