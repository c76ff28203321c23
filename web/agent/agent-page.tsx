import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { ModelTable, RunList, RunSummary } from '../../workers/contract/runs.ts';
import { isActive } from '../../workers/core/agent/progress.ts';
import { api } from '../lib/api.ts';
import { useLoad } from '../lib/async.ts';
import { formatDuration } from '../lib/format.ts';
import { href } from '../lib/navigation.ts';
import { useRefresh } from '../lib/refresh.ts';
import { Button, LinkButton } from '../ui/button.tsx';
import { Card, Page } from '../ui/page.tsx';
import { Empty, Loaded } from '../ui/states.tsx';
import { Ago } from '../ui/time.tsx';
import { CONNECTIONS, formatTokens, modelLabel, OUTCOME_NAMES, runPath } from './labels.ts';
import { StatusTag } from './run-tags.tsx';
import { TaskForm } from './task-form.tsx';
import './agent.css';

const RUNS_PER_PAGE = 10;

export function AgentPage(): VNode {
  return (
    <Page
      title="Agent"
      lead="Give a model a task at a store and watch it work. If it fails, see whether the store, the model or the provider is to blame."
      actions={<LinkButton href="/agent/compare">Evaluate models</LinkButton>}
    >
      <TaskForm />
      <PastRuns />
      <Models />
    </Page>
  );
}

function PastRuns(): VNode {
  const [cursors, setCursors] = useState<string[]>([]);
  const cursor = cursors.at(-1);
  const page = useLoad((signal) => api.get<RunList>(href('/runs', { limit: RUNS_PER_PAGE, cursor }), signal), [cursor]);
  useRefresh(page, page.data?.runs.some(isActive) ?? false);
  const next = page.data?.next;
  const paging = (cursor || next) && (
    <>
      <Button small variant="quiet" icon="back" disabled={!cursor} onClick={() => setCursors(cursors.slice(0, -1))}>
        Newer
      </Button>
      <Button
        small
        variant="quiet"
        icon="forward"
        disabled={!next}
        onClick={() => next && setCursors([...cursors, next])}
      >
        Older
      </Button>
    </>
  );
  return (
    <Card title="Past runs" flush actions={paging}>
      <Loaded load={page}>
        {({ runs }) =>
          runs.length === 0 ? (
            <Empty title="No runs yet">Press Run above. The script needs no key.</Empty>
          ) : (
            <table class="run-table">
              <thead>
                <tr>
                  <th>Task</th>
                  <th class="wide-only">Model</th>
                  <th>Result</th>
                  <th class="wide-only right">Started</th>
                </tr>
              </thead>
              <tbody>
                {runs.map((run) => (
                  <PastRun key={run.id} run={run} />
                ))}
              </tbody>
            </table>
          )
        }
      </Loaded>
    </Card>
  );
}

function PastRun({ run }: { run: RunSummary }): VNode {
  return (
    <tr>
      <td class="run-table-task">
        <a class="truncate" href={runPath(run.id)}>
          {run.task}
        </a>
        <span class="muted small truncate">
          <span class="mono">{run.domain}</span>
          {run.comparison_id && (
            <>
              {' '}
              · <a href={`/agent/compare/${run.comparison_id}`}>compared</a>
            </>
          )}
        </span>
      </td>
      <td class="wide-only">
        {modelLabel(run.model)}
        <div class="muted small">{CONNECTIONS[run.connection]}</div>
      </td>
      <td>
        <StatusTag run={run} />
        <div class="muted small">{OUTCOME_NAMES[run.outcome]}</div>
      </td>
      <td class="wide-only right muted num">
        <Ago time={run.created_at} />
      </td>
    </tr>
  );
}

function Models(): VNode | null {
  const models = useLoad((signal) => api.get<ModelTable>('/models', signal)).data?.models ?? [];
  if (models.length === 0) return null;
  const share = (part: number, whole: number): string => `${Math.round((100 * part) / whole)}%`;
  return (
    <Card
      title="By model"
      lead="This workspace's runs of the last 30 days. Their tasks and stores differ, so use Compare for a fair test."
      flush
    >
      <table>
        <thead>
          <tr>
            <th>Model</th>
            <th class="right">Runs</th>
            <th class="right">Reached checkout</th>
            <th class="right">Went wrong</th>
            <th class="right wide-only">Mean turns</th>
            <th class="right wide-only">Mean tokens</th>
            <th class="right wide-only">Mean time</th>
          </tr>
        </thead>
        <tbody>
          {models.map((row) => (
            <tr key={modelLabel(row.model)}>
              <td class="run-wrap">{modelLabel(row.model)}</td>
              <td class="right num">{row.runs}</td>
              <td class="right num">{share(row.reached_checkout, row.runs)}</td>
              <td class="right num">{share(row.blamed, row.runs)}</td>
              <td class="right num wide-only">{row.mean_turns}</td>
              <td class="right num wide-only">{formatTokens(row.model, row.mean_tokens)}</td>
              <td class="right num wide-only">{formatDuration(row.mean_ms)}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </Card>
  );
}
