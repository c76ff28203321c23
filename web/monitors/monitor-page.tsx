import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { useRoute } from 'preact-iso/router';
import type { Monitor, MonitorDay, MonitorPatch, MonitorResultList } from '../../workers/contract/monitors.ts';
import { parseAddress } from '../../workers/core/http/address.ts';
import { api } from '../lib/api.ts';
import { type Load, useAction, useLoad } from '../lib/async.ts';
import { href, navigate } from '../lib/navigation.ts';
import { useRefresh } from '../lib/refresh.ts';
import { Button } from '../ui/button.tsx';
import { confirm, Dialog } from '../ui/dialog.tsx';
import { ErrorNotice, FailureCard, Notice, Prose } from '../ui/notice.tsx';
import { Card, Page } from '../ui/page.tsx';
import { Loaded } from '../ui/states.tsx';
import { Ago } from '../ui/time.tsx';
import { AlertsCard } from './alerts-card.tsx';
import { History, ReportLink } from './history.tsx';
import { LatencyChart } from './latency-chart.tsx';
import { MonitorForm } from './monitor-form.tsx';
import { PublicCard } from './public-card.tsx';
import { Days, Figures } from './standing.tsx';
import { describeSchedule } from './words.ts';
import './monitor-page.css';

interface Overview {
  monitor: Monitor;
  days: MonitorDay[];
  results: MonitorResultList['results'];
}

async function loadOverview(id: string, signal: AbortSignal): Promise<Overview> {
  const path = `/monitors/${encodeURIComponent(id)}`;
  // The monitor comes first, so that the rest is at least as new as it is.
  const monitor = await api.get<Monitor>(path, signal);
  const [{ days }, { results }] = await Promise.all([
    api.get<Pick<Overview, 'days'>>(`${path}/days`, signal),
    api.get<MonitorResultList>(`${path}/results?limit=100`, signal),
  ]);
  return { monitor, days, results };
}

async function deleteMonitor({ id, domain }: Monitor): Promise<void> {
  const body = `The history of ${domain}, its badge and its status page go with it.`;
  if (!(await confirm({ title: 'Delete this monitor?', body, action: 'Delete monitor', danger: true }))) return;
  await api.delete(`/monitors/${id}`);
  navigate('/monitors');
}

/** Any other mistake in the address is left for the API to name. */
function isAnotherStore(typed: string, domain: string): boolean {
  try {
    return parseAddress(typed, 'domain').host !== parseAddress(domain, 'domain').host;
  } catch {
    return false;
  }
}

function confirmRestart({ domain }: Monitor): Promise<boolean> {
  const body = `The checks, uptime and alerts of ${domain} are deleted. To keep them, make a new monitor instead.`;
  return confirm({ title: 'Monitor another store?', body, action: 'Delete the history', danger: true });
}

function Lead({ monitor }: { monitor: Monitor }): VNode {
  const next = monitor.next_check_at;
  return (
    <>
      {describeSchedule(monitor)}.{' '}
      {next && (
        <>Next check {Date.parse(next) - Date.now() > 60_000 ? <Ago time={next} /> : 'within a minute or two'}.</>
      )}{' '}
      <a href={href('/', { store: monitor.domain })}>Open in the Inspector</a>
    </>
  );
}

function MonitorView({ monitor, days, results, load }: Overview & { load: Load<Overview> }): VNode {
  const { reload } = load;
  const [editing, setEditing] = useState(false);
  const path = `/monitors/${monitor.id}`;
  const patch = (changes: MonitorPatch): Promise<void> => api.patch(path, changes).then(reload);
  const check = useAction(() => api.post(`${path}/run`).then(reload));
  const pause = useAction(() => patch({ paused: !monitor.paused }));
  const remove = useAction(() => deleteMonitor(monitor));
  const { domain, depth, interval_minutes, webhook_url } = monitor;
  const [latest] = results;
  const report = latest?.report_id && <ReportLink monitorId={monitor.id} result={latest} />;
  const remark = latest?.note ?? (latest?.reason && `The grade is ${latest.grade}. ${latest.reason}`);

  async function save(settings: MonitorPatch): Promise<void> {
    const restarts = isAnotherStore(settings.domain ?? domain, domain);
    if (restarts && latest && !(await confirmRestart(monitor))) return;
    await patch(settings);
    setEditing(false);
    if (restarts && !monitor.paused) void check.run();
  }

  const actions = (
    <>
      <Button variant="quiet" icon="trash" label="Delete" onClick={remove.run} />
      <Button busy={pause.busy} onClick={pause.run}>
        {monitor.paused ? 'Resume' : 'Pause'}
      </Button>
      <Button onClick={() => setEditing(true)}>Edit</Button>
      <Button variant="primary" icon="refresh" busy={check.busy} onClick={check.run}>
        Check now
      </Button>
    </>
  );

  return (
    <Page title={domain} lead={<Lead monitor={monitor} />} actions={actions}>
      <ErrorNotice error={check.error ?? pause.error ?? remove.error} />
      <ErrorNotice error={load.error} onRetry={reload} />
      <Figures monitor={monitor} />
      {monitor.failure && <FailureCard failure={monitor.failure}>{report}</FailureCard>}
      {remark && (
        <Notice tone="warn">
          <p>
            <Prose text={remark} />
          </p>
          {report}
        </Notice>
      )}
      {results.length > 0 && (
        <Card title="Latency and uptime">
          <LatencyChart beats={results.toReversed()} />
          <Days days={days} />
        </Card>
      )}
      <div class="monitor-page-pair">
        <AlertsCard monitor={monitor} onAddWebhook={() => setEditing(true)} />
        <PublicCard monitor={monitor} onPatch={patch} />
      </div>
      <History key={domain} monitor={monitor} />
      {editing && (
        <Dialog title="Edit monitor" wide onClose={() => setEditing(false)}>
          <MonitorForm
            initial={{ domain, depth, interval_minutes, webhook_url, scenario: monitor.scenario }}
            action="Save"
            onSave={save}
          />
        </Dialog>
      )}
    </Page>
  );
}

export function MonitorPage(): VNode {
  const id = useRoute().params.id ?? '';
  const load = useLoad((signal) => loadOverview(id, signal), [id]);
  useRefresh(load, load.data?.monitor.state === 'pending' && !load.data.monitor.paused);
  if (load.data) return <MonitorView key={id} {...load.data} load={load} />;
  return (
    <Page title="Monitor">
      <Loaded load={load}>{() => null}</Loaded>
    </Page>
  );
}
