import type { VNode } from 'preact';
import type { AuditReply } from '../../workers/contract/audit-routes.ts';
import type { Cost, Finding, JourneyStep } from '../../workers/contract/audits.ts';
import { exchangesOf } from '../../workers/core/reporters/evidence.ts';
import { ownerLabel } from '../../workers/core/reporters/owners.ts';
import {
  alsoFails,
  bySeverity,
  byTransport,
  heaviest,
  IMPACT_NAMES,
  STATUS_NAMES,
  STEP_NAMES,
  whereSeen,
} from '../../workers/core/reporters/summary.ts';
import { formatCount } from '../../workers/core/text.ts';
import { Snippet } from '../ui/copy.tsx';
import { Fix, Prose } from '../ui/notice.tsx';
import { Card, Fold } from '../ui/page.tsx';
import { SafeLink } from '../ui/safe.tsx';
import { SEVERITY_TONES, Tag, Verdict } from '../ui/verdict.tsx';
import { Evidence } from './evidence.tsx';

export function Journey({ journey }: { journey: readonly JourneyStep[] }): VNode | null {
  if (journey.length === 0) return null;
  return (
    <Card title="Journey">
      <div class="audit-lanes">
        {byTransport(journey).map(([transport, steps]) => (
          <div key={transport} class="stack tight">
            <h3 class="eyebrow">{transport}</h3>
            <ol class="plain audit-steps" aria-label={`Over ${transport}`}>
              {steps.map(({ step, status, detail }) => (
                <li key={step}>
                  <Verdict status={status} label={STATUS_NAMES[status]} />
                  <strong>{STEP_NAMES[step]}</strong>
                  <span class="muted">
                    <Prose text={detail} />
                  </span>
                </li>
              ))}
            </ol>
          </div>
        ))}
      </div>
    </Card>
  );
}

function FindingFold({ finding, audit }: { finding: Finding; audit: AuditReply }): VNode {
  const summary = (
    <>
      <Verdict status={SEVERITY_TONES[finding.severity]} />
      <strong class="grow audit-wrap">
        <Prose text={finding.message} /> {finding.owner && <Tag>{ownerLabel(finding.owner)}</Tag>}
      </strong>
      <span class="muted small wide-only audit-impact">{IMPACT_NAMES[finding.impact]}</span>
    </>
  );
  return (
    <Fold summary={summary} open={finding.severity === 'error' || audit.findings.length <= 3}>
      <div class="stack audit-wrap">
        {finding.owner && <p>{finding.owner.note}</p>}
        <Fix text={finding.fix} />
        <p>
          <code>{finding.rule}</code> expects: <Prose text={finding.title} />.
          {finding.consequences.length > 0 && <Prose text={` This fault also breaks ${alsoFails(finding)}.`} />}
        </p>
        <p class="muted small">
          {finding.path !== '$' && (
            <>
              At <code>{finding.path}</code> ·{' '}
            </>
          )}
          {whereSeen(finding) && `Seen ${whereSeen(finding)} · `}
          <SafeLink href={finding.spec}>Specification</SafeLink>
        </p>
        <Snippet label="the command that shows it again" text={finding.reproduce} />
        {finding.scenario && <Snippet label="the scenario that repeats it" text={finding.scenario} />}
        {exchangesOf(finding, audit.exchanges).map((exchange) => (
          <Evidence key={exchange.id} exchange={exchange} />
        ))}
      </div>
    </Fold>
  );
}

export function Findings({ audit }: { audit: AuditReply }): VNode {
  return (
    <>
      {bySeverity(audit.findings).map(([heading, findings]) => (
        <Card key={heading} title={heading} actions={<span class="muted num">{findings.length}</span>}>
          <div>
            {' '}
            {findings.map((finding, index) => (
              <FindingFold key={index} finding={finding} audit={audit} />
            ))}
          </div>{' '}
        </Card>
      ))}
    </>
  );
}

export function TokenCost({ cost: { tokens, tools, method } }: { cost: Cost }): VNode | null {
  if (tools.length === 0) return null;
  return (
    <Card title="Token cost" lead={`A model reads about ${formatCount(tokens)} tokens on this journey.`}>
      <ul class="plain audit-costs">
        {tools.map((tool) => (
          <li key={tool.name}>
            <code class="truncate">
              {tool.name}
              {tool.calls > 1 && ` ×${tool.calls}`}
            </code>
            <span class="num right">{formatCount(tool.tokens)}</span>
            <span class="audit-bar" style={{ width: `${(100 * tool.tokens) / tokens}%` }} />
            <code class="muted small audit-wrap">{heaviest(tool)}</code>
          </li>
        ))}
      </ul>
      <p class="muted small">{method}</p>
    </Card>
  );
}

interface RulesProps {
  title: string;
  status: 'pass' | 'skip';
  rules: readonly { rule: string; title: string; reason?: string }[];
}

export function RuleFold({ title, status, rules }: RulesProps): VNode | null {
  if (rules.length === 0) return null;
  const summary = (
    <>
      <Verdict status={status} />
      {title} ({rules.length})
    </>
  );
  return (
    <Fold summary={summary}>
      <ul class="plain stack tight audit-wrap">
        {rules.map((rule) => (
          <li key={rule.rule}>
            <Prose text={rule.title} /> <code class="muted small">{rule.rule}</code>{' '}
            <span class="muted">
              <Prose text={rule.reason ?? ''} />
            </span>
          </li>
        ))}
      </ul>
    </Fold>
  );
}
