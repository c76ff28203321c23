import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Change, Monitor, MonitorResult, MonitorResultList } from '../../workers/contract/monitors.ts';
import { api, apiUrl } from '../lib/api.ts';
import { useLoad } from '../lib/async.ts';
import { formatDateTime, formatDuration } from '../lib/format.ts';
import { href } from '../lib/navigation.ts';
import { useReloadAt } from '../lib/refresh.ts';
import { Button } from '../ui/button.tsx';
import { GradeBadge } from '../ui/grade.tsx';
import { Prose } from '../ui/notice.tsx';
import { Card } from '../ui/page.tsx';
import { Empty, Loaded } from '../ui/states.tsx';
import { Segmented } from '../ui/tabs.tsx';
import { Tag, Verdict } from '../ui/verdict.tsx';
import './history.css';

const PAGE_SIZE = 20;
const FILTERS = [
  { value: '', label: 'Every check' },
  { value: 'notable', label: 'Failures and changes' },
] as const;

function Changes({ changes }: { changes: Change[] }): VNode {
  return (
    <ul class="plain stack tight">
      {changes.map(({ message, breaking }, index) => (
        <li key={index}>
          {breaking && <Tag tone="warn">breaking</Tag>} {message}
        </li>
      ))}
    </ul>
  );
}

export function ReportLink({ monitorId, result }: { monitorId: string; result?: MonitorResult }): VNode | null {
  return result?.report_id ? <a href={`/monitors/${monitorId}/reports/${result.report_id}`}>Read the report</a> : null;
}

function Row({ monitorId, result }: { monitorId: string; result: MonitorResult }): VNode {
  const { ok, failure, changes, manifest_hash } = result;
  return (
    <li class="history-row">
      <span class="row nowrap">
        <Verdict status={ok ? 'pass' : 'fail'} label={ok ? 'Up' : 'Down'} />
        <time class="num" dateTime={result.checked_at}>
          {formatDateTime(result.checked_at)}
        </time>
      </span>
      <GradeBadge grade={result.grade} />
      <span class="num right muted">{ok ? formatDuration(result.latency_ms) : ''}</span>
      <div class="stack tight history-story">
        {failure && (
          <p>
            <Tag tone="fail">{failure.code}</Tag> <Prose text={failure.message} />
          </p>
        )}
        {result.note && (
          <p>
            <Tag tone="warn">{result.grade ? 'incomplete' : 'inconclusive'}</Tag> <Prose text={result.note} />
          </p>
        )}
        {result.reason && (
          <p>
            <Prose text={result.reason} />
          </p>
        )}
        <ReportLink monitorId={monitorId} result={result} />
        {changes.length > 0 && <Changes changes={changes} />}
        {changes.length > 0 && manifest_hash && (
          <a
            class="small"
            href={apiUrl(`/monitors/${monitorId}/manifests/${manifest_hash}`)}
            target="_blank"
            rel="noreferrer"
          >
            The profile at this check
          </a>
        )}
        {ok && result.tries > 1 && <p class="muted">Passed on the second try.</p>}
        {ok && !result.note && changes.length === 0 && (!result.reason || result.id === '1') && (
          <p class="muted wide-only">{result.id === '1' ? 'First check' : 'No change'}</p>
        )}
      </div>
    </li>
  );
}

export function History({ monitor }: { monitor: Monitor }): VNode {
  const [only, setOnly] = useState<'' | 'notable'>('');
  const [cursors, setCursors] = useState<string[]>([]);
  const path = href(`/monitors/${monitor.id}/results`, { only, cursor: cursors.at(-1), limit: PAGE_SIZE });
  const load = useLoad((signal) => api.get<MonitorResultList>(path, signal), [path]);
  useReloadAt(load, monitor.last_checked_at);
  const next = load.data?.next;
  const filter = (value: typeof only): void => {
    setOnly(value);
    setCursors([]);
  };
  return (
    <Card title="History" flush actions={<Segmented label="Show" options={FILTERS} value={only} onValue={filter} />}>
      <Loaded load={load}>
        {({ results }) =>
          results.length === 0 ? (
            <Empty title={only ? 'Nothing has failed or changed' : 'No checks yet'}>Checks are kept for 30 days.</Empty>
          ) : (
            <ol class="plain">
              {results.map((result) => (
                <Row key={result.id} monitorId={monitor.id} result={result} />
              ))}
            </ol>
          )
        }
      </Loaded>
      {(next || cursors.length > 0) && (
        <div class="row end history-pages">
          <Button small disabled={cursors.length === 0} onClick={() => setCursors(cursors.slice(0, -1))}>
            Newer
          </Button>
          <Button small disabled={!next} onClick={() => next && setCursors([...cursors, next])}>
            Older
          </Button>
        </div>
      )}
    </Card>
  );
}
