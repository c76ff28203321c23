import type { VNode } from 'preact';
import type { Monitor, MonitorPatch } from '../../workers/contract/monitors.ts';
import { useAction } from '../lib/async.ts';
import { Button } from '../ui/button.tsx';
import { CopyButton } from '../ui/copy.tsx';
import { confirm } from '../ui/dialog.tsx';
import { ErrorNotice } from '../ui/notice.tsx';
import { Card } from '../ui/page.tsx';

const SWITCH_OFF = {
  title: 'Switch off the badge and status page?',
  body: 'Their addresses stop working for good. Switching them on again gives new ones.',
  action: 'Switch off',
  danger: true,
};

export function PublicCard({
  monitor,
  onPatch,
}: {
  monitor: Monitor;
  onPatch: (patch: MonitorPatch) => Promise<void>;
}): VNode {
  const { badge_url, status_url } = monitor;
  const toggle = useAction(async () => {
    if (!monitor.public || (await confirm(SWITCH_OFF))) await onPatch({ public: !monitor.public });
  });
  const actions = (
    <Button small busy={toggle.busy} onClick={toggle.run}>
      {monitor.public ? 'Switch off' : 'Switch on'}
    </Button>
  );
  return (
    <Card title="Badge and status page" actions={actions}>
      <ErrorNotice error={toggle.error} />
      {badge_url && status_url ? (
        <>
          <p class="muted">Anyone with the address sees the state, grade and uptime, but no failure and no change.</p>
          <div class="row between">
            <img
              src={`${new URL(badge_url).pathname}?${monitor.last_checked_at}-${monitor.paused}`}
              alt="Status badge"
              height={20}
            />
            <a href={new URL(status_url).pathname}>Open the status page</a>
          </div>
          <div class="row">
            <CopyButton text={`[![UCP status](${badge_url})](${status_url})`}>Badge as Markdown</CopyButton>
            <CopyButton text={badge_url}>Badge address</CopyButton>
            <CopyButton text={status_url}>Page address</CopyButton>
          </div>
        </>
      ) : (
        <p class="muted">Switched off. Nothing about this monitor is public.</p>
      )}
    </Card>
  );
}
