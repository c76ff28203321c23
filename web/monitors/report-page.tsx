import type { VNode } from 'preact';
import { useRoute } from 'preact-iso/router';
import type { CheckReport } from '../../workers/contract/monitors.ts';
import { Evidence } from '../audit/evidence.tsx';
import { api } from '../lib/api.ts';
import { useLoad } from '../lib/async.ts';
import { formatDateTime } from '../lib/format.ts';
import { href } from '../lib/navigation.ts';
import { LinkButton } from '../ui/button.tsx';
import { FailureCard, Fix, Notice, Prose } from '../ui/notice.tsx';
import { Card, Page } from '../ui/page.tsx';
import { Loaded } from '../ui/states.tsx';
import { SEVERITY_TONES } from '../ui/verdict.tsx';
import { VerdictFold } from '../ui/verdict-fold.tsx';
import './monitor-page.css';

function Report({ failure, note, findings, exchanges }: CheckReport): VNode {
  const cited = new Set(findings.flatMap(({ exchange_ids }) => exchange_ids));
  const others = exchanges.filter(({ id }) => !cited.has(id));
  const evidence = (shown: typeof exchanges): VNode[] =>
    shown.map((exchange) => <Evidence key={exchange.id} exchange={exchange} />);
  return (
    <div class="stack check-report">
      {failure && <FailureCard failure={failure} />}
      {note && (
        <Notice tone="warn">
          <p>
            <Prose text={note} />
          </p>
        </Notice>
      )}
      {others.length > 0 && <Card title="Exchanges">{evidence(others)}</Card>}
      {findings.length > 0 && (
        <Card title="Findings">
          <div>
            {findings.map(({ rule, severity, message, fix, owner, exchange_ids }, index) => (
              <VerdictFold
                key={index}
                open={index === 0 && !failure}
                status={SEVERITY_TONES[severity]}
                heading={message}
              >
                <div class="stack tight">
                  {owner && <p>{owner.note}</p>}
                  <Fix text={fix} />
                  <code class="muted">{rule}</code>
                  {evidence(exchanges.filter(({ id }) => exchange_ids.includes(id)))}
                </div>
              </VerdictFold>
            ))}
          </div>
        </Card>
      )}
    </div>
  );
}

function summaryOf({ domain, checked_at, ok, grade }: CheckReport): string {
  const verdict = ok ? (grade ? `had grade ${grade}` : 'could not be graded') : 'was down';
  return `${domain} ${verdict} on ${formatDateTime(checked_at)}.`;
}

export function CheckReportPage(): VNode {
  const { id = '', report = '' } = useRoute().params;
  const monitor = `/monitors/${encodeURIComponent(id)}`;
  const path = `${monitor}/reports/${encodeURIComponent(report)}`;
  const load = useLoad((signal) => api.get<CheckReport>(path, signal), [path]);
  const actions = (
    <>
      {load.data && (
        <LinkButton variant="quiet" icon="search" href={href('/', { store: load.data.domain })}>
          Inspect
        </LinkButton>
      )}
      <LinkButton href={monitor}>Open the monitor</LinkButton>
    </>
  );
  return (
    <Page title="Check report" lead={load.data && summaryOf(load.data)} actions={actions}>
      <Loaded load={load}>{(loaded) => <Report {...loaded} />}</Loaded>
    </Page>
  );
}
