import type { VNode } from 'preact';
import { useRoute } from 'preact-iso/router';
import type { StatusPage as Status } from '../../workers/contract/monitors.ts';
import { ApiError, api } from '../lib/api.ts';
import { useLoad } from '../lib/async.ts';
import { useRefresh } from '../lib/refresh.ts';
import { Card, Page } from '../ui/page.tsx';
import { Empty, Loaded } from '../ui/states.tsx';
import { LatencyChart } from './latency-chart.tsx';
import { Days, Figures } from './standing.tsx';
import { describeSchedule } from './words.ts';

export function StatusPage(): VNode {
  const token = useRoute().params.token ?? '';
  const load = useLoad((signal) => api.get<Status>(`/status-pages/${encodeURIComponent(token)}`, signal), [token]);
  useRefresh(load, false);
  if (load.error instanceof ApiError && load.error.status === 404) {
    return (
      <Page title="Status">
        <Empty title="There is no status page here">Its owner may have switched it off.</Empty>
      </Page>
    );
  }
  const lead = load.data && `The status of this store's UCP service. ${describeSchedule(load.data)}.`;
  return (
    <Page title={load.data?.domain ?? 'Status'} lead={lead}>
      <Loaded load={load}>
        {(status) => (
          <>
            <Figures monitor={status} />
            <Card title="Uptime">
              <Days days={status.days} />
            </Card>
            {status.recent.length > 0 && (
              <Card title="Latency">
                <LatencyChart beats={status.recent} />
              </Card>
            )}
          </>
        )}
      </Loaded>
    </Page>
  );
}
