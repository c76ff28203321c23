import type { VNode } from 'preact';
import { useLocation } from 'preact-iso/router';
import type { AuditList, AuditSummary } from '../../workers/contract/audit-routes.ts';
import { api } from '../lib/api.ts';
import { useLoad } from '../lib/async.ts';
import { useRefresh } from '../lib/refresh.ts';
import { Snippet } from '../ui/copy.tsx';
import { GradeBadge } from '../ui/grade.tsx';
import { Card, Page } from '../ui/page.tsx';
import { Empty, Loaded } from '../ui/states.tsx';
import { Ago } from '../ui/time.tsx';
import { AuditForm } from './audit-form.tsx';

function standing({ status, verdict, reached }: AuditSummary): string {
  if (status !== 'finished') return status === 'failed' ? 'Did not finish' : 'Running';
  const words = { pass: 'No errors', fail: 'Has errors', inconclusive: 'Inconclusive' }[verdict ?? 'inconclusive'];
  return `${words}, reached ${reached === 'none' ? 'nothing' : reached}`;
}

function PastAudit({ audit }: { audit: AuditSummary }): VNode {
  return (
    <li>
      <GradeBadge grade={audit.grade} />
      <div class="stack tight grow">
        <a class="mono truncate" href={`/audit/${audit.id}`}>
          {audit.domain}
        </a>
        <span class="muted small">{standing(audit)}</span>
      </div>
      <span class="muted small">
        <Ago time={audit.started_at} />
      </span>
    </li>
  );
}

export function AuditPage(): VNode {
  const { query } = useLocation();
  const load = useLoad((signal) => api.get<AuditList>('/audits', signal));
  useRefresh(load, load.data?.audits.some(({ status }) => status === 'running') ?? false);
  return (
    <Page
      title="Audit"
      lead="Find out whether an agent can buy at a store: the whole journey, with every reply checked."
    >
      <AuditForm key={query.store} initial={query} />
      <Card title="Recent audits" flush>
        <Loaded load={load}>
          {({ audits }) =>
            audits.length === 0 ? (
              <Empty title="No audits yet">Try flower-shop.local. It takes a few seconds and needs no model.</Empty>
            ) : (
              <ul class="entries">
                {audits.map((audit) => (
                  <PastAudit key={audit.id} audit={audit} />
                ))}
              </ul>
            )
          }
        </Loaded>
      </Card>
      <Card
        title="Before every merge"
        lead="The command needs no server, and exits with 1 when the store has an error."
      >
        <Snippet label="the command" text="cartwright audit localhost:3000 -o audit.xml" />
      </Card>
    </Page>
  );
}
