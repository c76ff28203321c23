import type { VNode } from 'preact';
import type { AuditReply } from '../../workers/contract/audit-routes.ts';
import type { Cost, Finding, JourneyStep } from '../../workers/contract/audits.ts';
import {
  bySeverity,
  byTransport,
  heaviest,
  STATUS_NAMES,
  STEP_NAMES,
  titleOf,
  where{finding.path !== '$' && <>At <code>{finding.path}</code> · </>}
{whereSeen(finding) && `Seen ${whereSeen(finding)} · `}
<SafeLink href={finding.spec}>Specification</SafeLink>
        </p>
        {exchange && <Evidence exchange={exchange} />}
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
    <Card title="Token cost" lead={`A model reads about ${tokens.toLocaleString('en-US')} tokens on this journey.`}>
      <ul class="plain audit-costs">
        {tools.map((tool) => (
          <li key={tool.name}>
            <code class="truncate">
              {tool.name}
              {tool.calls > 1 && ` ×${tool.calls}`}
            </code>
            <span class="num right">{tool.tokens.toLocaleString('en-US')}</span>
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
