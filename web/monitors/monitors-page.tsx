import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { useLocation } from 'preact-iso/router';
import type { Monitor } from '../../workers/contract/monitors.ts';
import { useLoad } from '../lib/async.ts';
import { me } from '../lib/me.ts';
import { href } from '../lib/navigation.ts';
import { useRefresh } from '../lib/refresh.ts';
import { Button, LinkButton } from '../ui/button.tsx';
import { GradeBadge } from '../ui/grade.tsx';
import { Prose } from '../ui/notice.tsx';
import { Card, Page } from '../ui/page.tsx';
import { Empty, Loaded } from '../ui/states.tsx';
import { Ago } from '../ui/time.tsx';
import { MonitorForm } from './monitor-form.tsx';
import { RecentChecks, State } from './standing.tsx';
import { allMonitors, DEFAULT_SETTINGS, startMonitoring } from './start.ts';
import { describeSchedule, formatUptime } from './words.ts';
import './monitors-page.css';

const LEAD = 'Scheduled checks that tell you when a store breaks, and what changed.';

function Row({ monitor }: { monitor: Monitor }): VNode {
  return (
    <li class="monitors-row">
      <GradeBadge grade={monitor.grade} />
      <div class="stack tight">
        <a class="mono truncate" href={`/monitors/${monitor.id}`}>
          {monitor.domain}
        </a>
        <span class="muted small">{describeSchedule(monitor)}</span>
      </div>
      <RecentChecks recent={monitor.recent} />
      <span class="monitors-uptime num">
        {formatUptime(monitor.uptime)} <span class="muted small">uptime</span>
      </span>
      <div class="stack tight monitors-state">
        <State monitor={monitor} />
        <span class="muted small">{monitor.last_checked_at && <Ago time={monitor.last_checked_at} />}</span>
      </div>
      {monitor.failure && !monitor.paused && (
        <p class="small monitors-failure">
          <Prose text={monitor.failure.message} />
        </p>
      )}
    </li>
  );
}

function isDown({ state, paused }: Monitor): number {
  return Number(state === 'down' && !paused);
}

function Monitors(): VNode {
  const { store } = useLocation().query;
  const [adding, setAdding] = useState(store !== undefined);
  const load = useLoad(allMonitors);
  useRefresh(load, false);
  const empty = load.data?.length === 0;
  const add = (
    <Button variant="primary" icon="plus" onClick={() => setAdding(true)}>
      New monitor
    </Button>
  );
  return (
    <Page title="Monitors" lead={LEAD} actions={load.data && !adding && !empty && add}>
      {(adding || empty) && (
        <Card
          title={empty ? 'Your first monitor' : 'New monitor'}
          actions={!empty && <Button variant="quiet" icon="close" label="Cancel" onClick={() => setAdding(false)} />}
        >
          <MonitorForm
            initial={{ domain: store ?? '', ...DEFAULT_SETTINGS }}
            action="Start monitoring"
            onSave={startMonitoring}
          />
        </Card>
      )}
      <Loaded load={load}>
        {(monitors) =>
          !empty && (
            <ul class="card plain" aria-label="Monitors">
              {monitors
                .toSorted((a, b) => isDown(b) - isDown(a))
                .map((monitor) => (
                  <Row key={monitor.id} monitor={monitor} />
                ))}
            </ul>
          )
        }
      </Loaded>
    </Page>
  );
}

export function MonitorsPage(): VNode {
  const next = useLocation().url;
  if (!me().guest) return <Monitors />;
  const signIn = (
    <LinkButton variant="primary" href={href('/sign-in', { next })}>
      Sign in
    </LinkButton>
  );
  return (
    <Page title="Monitors" lead={LEAD}>
      <div class="card">
        <Empty title="Monitors need an account" action={signIn}>
          They keep running after you close this tab.
        </Empty>
      </div>
    </Page>
  );
}
