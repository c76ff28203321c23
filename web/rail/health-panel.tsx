import type { VNode } from 'preact';
import type { DiscoverReply, HealthCheck } from '../../workers/contract/discover.ts';
import { describeCheck } from '../../workers/core/reporters/health.ts';
import { ownerLabel, ownersTally } from '../../workers/core/reporters/owners.ts';
import { plural } from '../../workers/core/text.ts';
import { GradeWheel } from '../ui/grade.tsx';
import { Fix, Prose } from '../ui/notice.tsx';
import { Fold, Panel } from '../ui/page.tsx';
import { SafeLink } from '../ui/safe.tsx';
import { Ago } from '../ui/time.tsx';
import { Tag } from '../ui/verdict.tsx';
import { VerdictFold } from '../ui/verdict-fold.tsx';

function Check({ check, open }: { check: HealthCheck; open?: boolean }): VNode {
  const { heading, rest } = describeCheck(check);
  return (
    <VerdictFold
      open={open}
      status={check.status}
      heading={heading}
      tag={check.owner && <Tag>{ownerLabel(check.owner)}</Tag>}
    >
      <div class="stack tight">
        <p class="muted">
          <Prose text={rest} />
        </p>
        {check.owner && <p>{check.owner.note}</p>}
        {check.fix && <Fix text={check.fix} />}
        {check.spec && <SafeLink href={check.spec}>Specification</SafeLink>}
      </div>
    </VerdictFold>
  );
}

/** Failures first, then warnings. What passed or did not apply is folded away with its count. */
export function HealthChecks({ checks, open }: { checks: readonly HealthCheck[]; open?: boolean }): VNode {
  const having = (status: HealthCheck['status']): HealthCheck[] => checks.filter((check) => check.status === status);
  const folded = [
    { words: 'Passed checks', members: having('pass') },
    { words: 'Not checked', members: having('skip') },
  ].filter(({ members }) => members.length > 0);
  return (
    <div>
      {[...having('fail'), ...having('warn')].map((check) => (
        <Check key={check.id} check={check} open={open} />
      ))}
      {folded.map(({ words, members }) => (
        <Fold key={words} summary={<span class="muted">{`${words} (${members.length})`}</span>}>
          <div>
            {members.map((check) => (
              <Check key={check.id} check={check} />
            ))}
          </div>
        </Fold>
      ))}
    </div>
  );
}

function shortfall(checks: readonly HealthCheck[]): string {
  const failed = checks.filter((check) => check.status === 'fail').length;
  const warned = checks.filter((check) => check.status === 'warn').length;
  const parts = [failed > 0 && `${failed} failed`, warned > 0 && plural(warned, 'warning')].filter(Boolean);
  return parts.join(', ') || 'Nothing to fix in the profile';
}

export function HealthPanel({ discovery }: { discovery: DiscoverReply | null | undefined }): VNode {
  const health = discovery?.health;
  if (!health) {
    return (
      <Panel title="Health Check">
        <p class="muted">{discovery ? 'The store gave us no profile to judge.' : 'No profile has been read.'}</p>
      </Panel>
    );
  }
  const readAt = discovery.exchanges[0]?.started_at;
  return (
    <Panel
      title="Health Check"
      aside={
        readAt && (
          <span class="muted small">
            read <Ago time={readAt} />
          </span>
        )
      }
    >
      <div class="row nowrap score">
        <GradeWheel grade={health.grade} verdicts={health.checks.map((check) => check.status)} />
        <div>
          <p>
            <strong class="num">
              {health.passed}/{health.total}
            </strong>{' '}
            checks passed
          </p>
          <p class="muted">{shortfall(health.checks)}</p>
        </div>
      </div>
      {health.commerce_platform && (
        <p class="muted small">
          This store runs on {health.commerce_platform.name}. {ownersTally(health.checks)}
        </p>
      )}
      <HealthChecks checks={health.checks} />
    </Panel>
  );
}
