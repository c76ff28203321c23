import type { VNode } from 'preact';
import { useEffect } from 'preact/hooks';
import type { Alert, AlertList, Monitor, NewMonitor } from '../../workers/contract/monitors.ts';
import { api } from '../lib/api.ts';
import { useAction, useLoad } from '../lib/async.ts';
import { formatDateTime, humanize } from '../lib/format.ts';
import { useRefresh, useReloadAt } from '../lib/refresh.ts';
import { Button } from '../ui/button.tsx';
import { Snippet } from '../ui/copy.tsx';
import { confirm } from '../ui/dialog.tsx';
import { ErrorNotice, Notice, Prose } from '../ui/notice.tsx';
import { Card, Fold } from '../ui/page.tsx';
import { Loaded } from '../ui/states.tsx';
import { Ago } from '../ui/time.tsx';
import { toast } from '../ui/toast.tsx';
import { Tag, type Tone } from '../ui/verdict.tsx';
import { freshSecret } from './start.ts';

const DELIVERIES: Record<Alert['delivery'], [Tone, string]> = {
  delivered: ['pass', 'delivered'],
  pending: ['warn', 'waiting'],
  failed: ['fail', 'not delivered'],
  no_webhook: ['skip', 'no webhook'],
};

function Entry({ alert }: { alert: Alert }): VNode {
  const [tone, word] = DELIVERIES[alert.delivery];
  const summary = (
    <>
      <span class="grow">{humanize(alert.payload.type)}</span>
      <span class="muted small">
        <Ago time={alert.payload.timestamp} />
      </span>
      <Tag tone={tone}>{word}</Tag>
    </>
  );
  return (
    <Fold summary={summary}>
      <p>
        <Prose text={alert.payload.data.summary} />
      </p>
      {alert.attempts.map(({ at, status, error }) => (
        <p key={at} class="muted small">
          {formatDateTime(at)}: {error ?? `It answered HTTP ${status}.`}
        </p>
      ))}
      {alert.next_attempt_at && (
        <p class="muted small">
          Next attempt <Ago time={alert.next_attempt_at} />.
        </p>
      )}
    </Fold>
  );
}

async function replaceSecret(id: string): Promise<void> {
  const body = 'Alerts will be signed with the new one from now on, so a receiver that verifies them needs it too.';
  if (!(await confirm({ title: 'Make a new signing secret?', body, action: 'Make a new secret' }))) return;
  const { webhook_secret } = await api.post<Pick<NewMonitor, 'webhook_secret'>>(`/monitors/${id}/secret`);
  freshSecret.value = { id, secret: webhook_secret };
}

export function AlertsCard({ monitor, onAddWebhook }: { monitor: Monitor; onAddWebhook: () => void }): VNode {
  const { id, webhook_url } = monitor;
  const load = useLoad((signal) => api.get<AlertList>(`/monitors/${id}/alerts?limit=10`, signal), [id]);
  useReloadAt(load, monitor.last_checked_at);
  useRefresh(
    load,
    load.data?.alerts.some(({ delivery, attempts }) => delivery === 'pending' && attempts.length < 3) ?? false,
  );
  useEffect(
    () => () => {
      freshSecret.value = null;
    },
    [],
  );
  const renew = useAction(() => replaceSecret(id));
  const test = useAction(async () => {
    const { attempts } = await api.post<Alert>(`/monitors/${id}/test`);
    toast(attempts[0]?.error ? `The test was not delivered. ${attempts[0].error}` : 'The test was delivered');
    load.reload();
  });
  const secret = freshSecret.value?.id === id && freshSecret.value.secret;
  const actions = webhook_url ? (
    <>
      <Button small variant="quiet" icon="key" onClick={renew.run}>
        New secret
      </Button>
      <Button small busy={test.busy} onClick={test.run}>
        Send a test
      </Button>
    </>
  ) : (
    <Button small icon="plus" onClick={onAddWebhook}>
      Add a webhook
    </Button>
  );

  return (
    <Card title="Alerts" actions={actions}>
      <p class="muted">
        {webhook_url ? `Sent to ${new URL(webhook_url).host}.` : 'Without a webhook, alerts are only listed here.'}
      </p>
      {webhook_url && secret && (
        <Notice>
          <p>Alerts are signed with this secret. Copy it now: it is not shown again.</p>
          <Snippet text={secret} label="the signing secret" />
        </Notice>
      )}
      <ErrorNotice error={test.error ?? renew.error} />
      <Loaded load={load}>
        {({ alerts }) => (
          <div>
            {alerts.length === 0 && <p class="muted">None so far.</p>}
            {alerts.map((alert) => (
              <Entry key={alert.id} alert={alert} />
            ))}
          </div>
        )}
      </Loaded>
    </Card>
  );
}
