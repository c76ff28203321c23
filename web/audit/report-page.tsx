import type { VNode } from 'preact';
import { useEffect } from 'preact/hooks';
import { useLocation, useRoute } from 'preact-iso/router';
import type { AuditReply } from '../../workers/contract/audit-routes.ts';
import { downloadName } from '../../workers/core/reporters/file-name.ts';
import { ownersLine } from '../../workers/core/reporters/owners.ts';
import {
  circumstances,
  coverageLine,
  fixFirst,
  headline,
  leftBehind,
  splitNotChecked,
  tally,
} from '../../workers/core/reporters/summary.ts';
import { plural } from '../../workers/core/text.ts';
import { api, apiUrl } from '../lib/api.ts';
import { type Load, useAction, useLoad } from '../lib/async.ts';
import { href } from '../lib/navigation.ts';
import { useRefresh } from '../lib/refresh.ts';
import { Button, LinkButton } from '../ui/button.tsx';
import { GradeWheel } from '../ui/grade.tsx';
import { Menu } from '../ui/menu.tsx';
import { ErrorNotice, Notice, Prose } from '../ui/notice.tsx';
import { Card, Page } from '../ui/page.tsx';
import { Loaded, Waiting } from '../ui/states.tsx';
import { Ago } from '../ui/time.tsx';
import { SEVERITY_TONES } from '../ui/verdict.tsx';
import { startAudit } from './audit-form.tsx';
import { Findings, Journey, RuleFold, TokenCost } from './sections.tsx';
import './report-page.css';

const DOWNLOADS = [
  ['HTML', '', 'html', 'html'],
  ['Markdown', '', 'markdown', 'md'],
  ['JUnit', '', 'junit', 'xml'],
  ['SARIF', '', 'sarif', 'sarif'],
  ['JSON', '', 'json', 'json'],
  ['Recording', '/recording', undefined, 'recording.json'],
] as const;

function isUnderWay(audit: AuditReply | undefined): boolean {
  return audit?.status === 'queued' || audit?.status === 'running';
}

/** Each request waits a second for the end, so asking again at once is a steady beat that ends without delay. */
function useAudit(path: string): Load<AuditReply> {
  const load = useLoad((signal) => api.get<AuditReply>(`${path}?wait=1`, signal), [path]);
  useEffect(() => {
    if (isUnderWay(load.data)) load.reload();
  }, [load.data]);
  useRefresh(load, load.error !== undefined && isUnderWay(load.data));
  return load;
}

function Summary({ audit }: { audit: AuditReply }): VNode {
  const first = fixFirst(audit);
  const verdicts = [
    ...audit.passed.map(() => 'pass' as const),
    ...audit.findings.map(({ severity }) => SEVERITY_TONES[severity]),
  ];
  return (
    <section class="card pad audit-summary" aria-label="Grade">
      <GradeWheel grade={audit.grade} verdicts={audit.grade ? verdicts : ['skip']} large />
      <div class="stack tight grow">
        <h2>{headline({ ...audit, verdict: audit.verdict ?? 'inconclusive' })}</h2>
        {first && (
          <p class="audit-wrap">
            <strong>Fix first:</strong> <Prose text={first} />
          </p>
        )}
        <p>{tally(audit)}</p>
        {audit.commerce_platform && (
          <p class="audit-wrap">
            <Prose text={ownersLine(audit.commerce_platform, audit.findings)} />
          </p>
        )}
        <p class="muted small">
          {circumstances(audit)}, <Ago time={audit.started_at} />
        </p>
      </div>
    </section>
  );
}

function Report({ audit }: { audit: AuditReply }): VNode {
  const { progress, note } = audit;
  const isFinished = audit.status === 'finished';
  const coverage = coverageLine(audit);
  const [unchecked, inapplicable] = splitNotChecked(audit);
  if (isUnderWay(audit)) {
    return (
      <>
        <div class="card">
          <Waiting>
            {progress ? `${progress.activity} · ${plural(progress.requests, 'request')} so far` : 'Starting the audit…'}
          </Waiting>
        </div>
        <Journey journey={progress?.journey.filter(({ status }) => status === 'pass') ?? []} />
      </>
    );
  }
  return (
    <>
      {isFinished && <Summary audit={audit} />}
      {note && (
        <Notice tone={isFinished ? 'warn' : 'fail'}>
          <p>
            <Prose text={note} />
          </p>
        </Notice>
      )}
      <Journey journey={audit.journey} />
      <Findings audit={audit} />
      <TokenCost cost={audit.cost} />
      {isFinished && (
        <Card title="Coverage">
          {coverage && (
            <p class="audit-wrap">
              <Prose text={coverage} />
            </p>
          )}
          <div>
            <RuleFold title="Passed" status="pass" rules={audit.passed} />
            <RuleFold title="Not checked" status="skip" rules={unchecked} />
            <RuleFold title="Not applicable" status="skip" rules={inapplicable} />
          </div>
        </Card>
      )}
      {audit.disabled_rules.length > 0 && <p class="muted">Switched off: {audit.disabled_rules.join(', ')}</p>}
      {audit.left_behind.length > 0 && <p class="muted audit-wrap">Left in the store: {leftBehind(audit)}</p>}
    </>
  );
}

export function ReportPage(): VNode {
  const path = `/audits/${encodeURIComponent(useRoute().params.id ?? '')}`;
  const load = useAudit(path);
  const audit = load.data;
  const choices = { store: audit?.domain, ...useLocation().query };
  const again = useAction(() => startAudit(choices));
  const stop = useAction(() => api.post(`${path}/cancel`));
  const stopButton = (
    <Button busy={stop.busy} onClick={() => stop.run()}>
      Stop
    </Button>
  );
  const actions = audit && (
    <>
      <LinkButton variant="quiet" icon="search" href={href('/', { store: choices.store })}>
        Inspect
      </LinkButton>
      {audit.status === 'finished' && (
        <Menu label="Download" icon="download">
          {DOWNLOADS.map(([name, suffix, format, ending]) => (
            <a
              key={name}
              href={apiUrl(path + suffix, { format })}
              download={downloadName('audit', audit.domain, audit.started_at, ending)}
            >
              {name}
            </a>
          ))}
        </Menu>
      )}
      <Button variant="primary" icon="refresh" busy={again.busy} onClick={() => again.run()}>
        Audit again
      </Button>
    </>
  );
  return (
    <Page
      title="Audit"
      lead={audit && <span class="mono audit-wrap">{audit.domain}</span>}
      actions={isUnderWay(audit) ? stopButton : actions}
    >
      <ErrorNotice error={again.error ?? stop.error} />
      <Loaded load={load}>{(loaded) => <Report audit={loaded} />}</Loaded>
    </Page>
  );
}
