import type { AuditReport } from '../../contract/audits.ts';
import { isNewError } from '../reporters/summary.ts';
import { probesFor, REPLY_RULES } from '../rules/all.ts';
import { type Artifacts, readArtifacts } from '../rules/artifacts.ts';
import type { AuditRule } from '../rules/audit-rule.ts';
import { EXPLORATION } from '../rules/checkout/history.ts';
import { withOwners } from '../rules/owners.ts';
import { auditProfile } from '../rules/profile/in-audit.ts';
import { type Evaluation, evaluate, evaluation } from '../rules/rule.ts';
import { type Obstacle, readObstacles } from '../scenarios/obstacles.ts';
import type { RecordedCall, Recording } from '../scenarios/recording.ts';
import { mapSliced, runAtOnce, runInSlices, type Sliced } from '../slices.ts';
import { clip } from '../text.ts';
import { judgingVersion } from '../ucp/negotiation/version.ts';
import { operationFor } from '../ucp/operations.ts';
import { readProfile } from '../ucp/profile/read.ts';
import { fixedIn, placesIn } from './baseline.ts';
import { costOf } from './cost.ts';
import { appliesTo, coverageOf, trueReason } from './coverage.ts';
import { findingsOf } from './findings.ts';
import { gradeAudit } from './grade-audit.ts';
import { chooseRules, type RuleChoices } from './rules.ts';

type ScenarioWriter = (name: string, calls: readonly RecordedCall[]) => string;

/** As `judge`, in slices, and with a scenario file in each finding of an exploration. Only those need the YAML library. */
export async function judgeWithScenarios(recording: Recording, choices?: RuleChoices): Promise<AuditReport> {
  const isExplored = recording.calls.some(({ scenario }) => scenario === EXPLORATION);
  const write = isExplored ? (await import('../tests/write.ts')).scenarioOfFinding : undefined;
  return runInSlices(judging(recording, choices, write));
}

/** Turns a recording into a report. It is pure, so the same recording always gives the same report. */
export function judge(recording: Recording, choices?: RuleChoices): AuditReport {
  return runAtOnce(judging(recording, choices));
}

function* judging(recorded: Recording, choices: RuleChoices = {}, write?: ScenarioWriter): Sliced<AuditReport> {
  const { baseline = [] } = choices;
  const chosen = new Set(chooseRules(choices).map(({ id }) => id));
  const { obstacles, excused: recording } = readObstacles(recorded);
  const version = recording.store?.version ?? judgingVersion(readProfile(recording.profile?.document));
  const rules = Object.values(REPLY_RULES).flat();
  const audit = recording.store ? yield* readArtifacts(recording, recording.store, probesFor(rules)) : undefined;
  const wanted = rules.filter(({ id }) => chosen.has(id));
  const evaluations = [
    ...(yield* mapSliced(wanted, (rule) => evaluateIn(audit, rule))),
    ...auditProfile(recording).filter(({ rule }) => chosen.has(rule.id)),
  ];
  const grouped = findingsOf(evaluations, recording, audit?.replies ?? [], version, placesIn(baseline));
  const findings = grouped.map(({ finding, worst: { calls, cause } }) =>
    calls && write ? { ...finding, scenario: write(`${finding.title}: ${cause}`, calls) } : finding,
  );
  const hasError = findings.some(isNewError);
  const checked = evaluations.flatMap(({ rule, notChecked }) => (notChecked || obstacles.length > 0 ? [] : rule.id));
  const unmet = obstacles.length > 0 ? [] : uncheckedAmong(choices.only_rules ?? [], evaluations, recording);
  const verdict = hasError ? 'fail' : obstacles.length > 0 || unmet.length > 0 ? 'inconclusive' : 'pass';
  const earned = gradeAudit(grouped, recording);
  // Every letter but F says that an agent can buy, which an audit that was kept from reaching payment has not seen.
  const isReady = recording.journey.some(({ step, status }) => step === 'ready' && status === 'pass');
  const isUnproven = obstacles.length > 0 && !isReady && earned.grade !== 'F';
  const graded = verdict === 'inconclusive' || isUnproven ? { grade: null, score: null } : earned;
  return {
    verdict,
    ok: verdict === 'pass',
    note: [...unmet, ...notesOn(obstacles, recording)].join(' ') || null,
    ...(recording.failure && { failure: recording.failure }),
    domain: recording.domain,
    version: recording.store?.version ?? null,
    ...graded,
    reached: reachedIn(recording),
    journey: recording.journey,
    ...withOwners(findings, recording),
    fixed: fixedIn(baseline, findings, new Set(checked)),
    passed: evaluations.flatMap(({ rule: { id, title }, severity, notChecked }) =>
      severity || notChecked ? [] : { rule: id, title },
    ),
    not_checked: evaluations.flatMap(({ rule, notChecked: reason }) =>
      reason
        ? {
            rule: rule.id,
            title: rule.title,
            reason: trueReason(reason, recording),
            applies: appliesTo(rule, recording),
          }
        : [],
    ),
    coverage: coverageOf(evaluations, audit),
    disabled_rules: [...new Set(choices.disabled_rules)],
    cost: costOf(recording),
    left_behind: recording.left_behind,
    requests: recording.exchanges.length,
    started_at: recording.started_at,
    duration_ms: recording.duration_ms,
  };
}

/** Whoever names a rule takes a pass to mean that it holds. */
function uncheckedAmong(named: readonly string[], evaluations: readonly Evaluation[], recording: Recording): string[] {
  return evaluations.flatMap(({ rule: { id }, notChecked }) =>
    notChecked && named.includes(id) ? `The rule ${id} was not checked. ${trueReason(notChecked, recording)}` : [],
  );
}

/** A call whose reply never came may have left more than `left_behind` can name. */
function notesOn(obstacles: Obstacle[], { calls, left_behind, interrupted }: Recording): string[] {
  const doubts = calls.flatMap(({ tool, arguments: args, failure, no_order, exchange_id }) => {
    const { action, subject } = operationFor(tool) ?? {};
    if (!failure || no_order || failure.code === 'tool_not_found') return [];
    if (action === 'create' && interrupted && exchange_id === null)
      return `The store may hold a ${subject} whose id never reached us.`;
    const isUnsettled = action === 'complete' && left_behind.some(({ kind, id }) => kind === subject && id === args.id);
    return isUnsettled ? `The ${subject} ${clip(String(args.id))} may have become an order: look in the store.` : [];
  });
  return [...obstacles.map(({ reason, next }) => `${reason} ${next}`), ...new Set(doubts)];
}

function evaluateIn(audit: Artifacts | undefined, rule: AuditRule): Evaluation {
  if (!audit) return evaluation(rule, 'The store could not be reached through its profile.');
  if (rule.capability && !audit.capabilities.has(rule.capability))
    return evaluation(rule, `The store does not offer ${rule.capability}.`);
  return evaluate([rule], audit, audit.version)[0] as Evaluation;
}

function reachedIn({ journey, left_behind }: Recording): AuditReport['reached'] {
  if (left_behind.some(({ kind }) => kind === 'order')) return 'order';
  const stages = ['checkout', 'cart', 'product', 'search'] as const;
  return stages.find((stage) => journey.some(({ step, status }) => step === stage && status === 'pass')) ?? 'none';
}
