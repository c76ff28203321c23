import type { AuditReport, Finding } from '../../contract/audits.ts';
import type { Grade } from '../../contract/common.ts';
import { probesFor, REPLY_RULES } from '../rules/all.ts';
import { readArtifacts } from '../rules/artifacts.ts';
import { grade } from '../rules/grade.ts';
import { auditProfile } from '../rules/profile/in-audit.ts';
import { bySeverity, type Evaluation, evaluate, evaluation } from '../rules/rule.ts';
import { type Obstacle, readObstacles } from '../scenarios/obstacles.ts';
import type { Recording } from '../scenarios/recording.ts';
import { clip } from '../text.ts';
import { judgingVersion } from '../ucp/negotiation/version.ts';
import { operationFor } from '../ucp/operations.ts';
import { readProfile } from '../ucp/profile/read.ts';
import { specUrl } from '../ucp/spec-pages.ts';
import type { Version } from '../ucp/versions.ts';
import { costOf } from './cost.ts';
import { chooseRules, type RuleChoices } from './rules.ts';

/** What each broken rule takes off the score, in hundredths. */
export const COSTS = { error: 11, warning: 2, info: 0 } as const;

/** The best that a store can score when no agent could buy there, and when the audit could not find out. */
export const CEILINGS = { blocked: 50, unproven: 79 } as const;

const CAUSES_PER_RULE = 10;

/** Turns a recording into a report. It is pure, so the same recording always gives the same report. */
export function judge(recorded: Recording, choices: RuleChoices = {}): AuditReport {
  const chosen = new Set(chooseRules(choices).map(({ id }) => id));
  const { obstacles, excused: recording } = readObstacles(recorded);
  const version = recording.store?.version ?? judgingVersion(readProfile(recording.profile?.document));
  const evaluations = [...auditReplies(recording), ...auditProfile(recording)].filter(({ rule }) =>
    chosen.has(rule.id),
  );
  const findings = evaluations.flatMap((each) => findingsOf(each, version)).sort(bySeverity);
  const hasError = findings.some(({ severity }) => severity === 'error');
  const verdict = hasError ? 'fail' : obstacles.length > 0 ? 'inconclusive' : 'pass';
  const graded = verdict === 'inconclusive' ? { grade: null, score: null } : gradeOf(evaluations, recording);
  return {
    verdict,
    ok: verdict === 'pass',
    note: noteOn(obstacles, recording),
    ...(recording.failure && { failure: recording.failure }),
    domain: recording.domain,
    version: recording.store?.version ?? null,
    ...graded,
    reached: reachedIn(recording),
    journey: recording.journey,
    findings,
    passed: evaluations.flatMap(({ rule: { id, title }, severity, notChecked }) =>
      severity || notChecked ? [] : { rule: id, title },
    ),
    not_checked: evaluations.flatMap(({ rule: { id, title }, notChecked: reason }) =>
      reason ? { rule: id, title, reason } : [],
    ),
    disabled_rules: [...new Set(choices.disabled_rules)],
    cost: costOf(recording),
    left_behind: recording.left_behind,
    requests: recording.exchanges.length,
    started_at: recording.started_at,
    duration_ms: recording.duration_ms,
  };
}

/** A call whose reply never came may have left more than `left_behind` can name. */
function noteOn(obstacles: Obstacle[], { calls, left_behind, interrupted }: Recording): string | null {
  const doubts = calls.flatMap(({ tool, arguments: args, failure, exchange_id }) => {
    const { action, subject } = operationFor(tool) ?? {};
    if (!failure) return [];
    if (action === 'create' && interrupted && exchange_id === null)
      return `The store may hold a ${subject} whose id never reached us.`;
    const isUnsettled = action === 'complete' && left_behind.some(({ kind, id }) => kind === subject && id === args.id);
    return isUnsettled ? `The ${subject} ${clip(String(args.id))} may have become an order: look in the store.` : [];
  });
  return [...obstacles.map(({ reason, next }) => `${reason} ${next}`), ...new Set(doubts)].join(' ') || null;
}

function auditReplies(recording: Recording): Evaluation[] {
  const rules = Object.values(REPLY_RULES).flat();
  if (!recording.store)
    return rules.map((rule) => evaluation(rule, 'The store could not be reached through its profile.'));
  return evaluate(rules, readArtifacts(recording, recording.store, probesFor(rules)), recording.store.version);
}

function findingsOf({ rule, violations }: Evaluation, version: Version): Finding[] {
  const causes = new Map<string, Finding>();
  for (const violation of violations) {
    const {
      cause = '',
      transport,
      severity = rule.severity,
      fix = rule.fix,
      message,
      path = '$',
      exchange_id = null,
    } = violation;
    const key = causes.has(cause) || causes.size < CAUSES_PER_RULE ? cause : ([...causes.keys()].at(-1) as string);
    const shown = { severity, message, fix, path, exchange_id };
    const finding = causes.get(key) ?? {
      rule: rule.id,
      title: rule.title,
      ...shown,
      spec: specUrl(version, rule.page ?? 'overview'),
      transports: [],
      occurrences: 0,
    };
    if (bySeverity({ severity }, finding) < 0) Object.assign(finding, shown);
    if (transport && !finding.transports.includes(transport))
      finding.transports = [...finding.transports, transport].sort();
    finding.occurrences++;
    causes.set(key, finding);
  }
  return [...causes.values()];
}

function gradeOf(evaluations: Evaluation[], { store, journey }: Recording): { grade: Grade; score: number } {
  const canBuy = journey.some(({ step, status }) => step === 'ready' && status === 'pass');
  const isBlocked = !canBuy && journey.some(({ status }) => status === 'fail');
  const ceiling = isBlocked ? CEILINGS.blocked : canBuy ? 100 : CEILINGS.unproven;
  return grade(evaluations, { points: 100, ceiling: store ? ceiling : 0, cost: (severity) => COSTS[severity] });
}

function reachedIn({ journey, left_behind }: Recording): AuditReport['reached'] {
  if (left_behind.some(({ kind }) => kind === 'order')) return 'order';
  const stages = ['checkout', 'cart', 'product', 'search'] as const;
  return stages.find((stage) => journey.some(({ step, status }) => step === stage && status === 'pass')) ?? 'none';
}
