import type { Finding } from '../../contract/audits.ts';
import type { Reply } from '../rules/artifacts.ts';
import { bySeverity, defaultImpact, type Evaluation, IMPACTS, type RuleInfo, type Violation } from '../rules/rule.ts';
import type { Recording } from '../scenarios/recording.ts';
import { specUrl } from '../ucp/spec-pages.ts';
import type { Version } from '../ucp/versions.ts';
import { fingerprintOf, placeOf, placesIn } from './baseline.ts';
import { reproduceCommand } from './reproduce.ts';

const CAUSES_PER_RULE = 10;
const EXCHANGES_PER_FINDING = 8;
const STAGES = ['search', 'product', 'cart', 'checkout', 'address', 'shipping', 'order'];

/** A finding, with what it was made from. */
export interface Grouped {
  finding: Finding;
  rule: RuleInfo;
  violations: Violation[];
  /** The violation that it tells of. */
  worst: Violation;
  /** It stops only some buyers. */
  partial: boolean;
}

function replyIn(replies: readonly Reply[], exchangeId: string | null | undefined): Reply | undefined {
  return exchangeId ? replies.find(({ exchange_id }) => exchange_id === exchangeId) : undefined;
}

function byHarm({ finding: one }: Grouped, { finding: other }: Grouped): number {
  return bySeverity(one, other) || IMPACTS.indexOf(one.impact) - IMPACTS.indexOf(other.impact);
}

/** One finding for each cause of each broken rule, by harm and then by where the journey meets it. */
export function findingsOf(
  evaluations: Evaluation[],
  recording: Recording,
  replies: readonly Reply[],
  version: Version,
  known: ReadonlySet<string>,
): Grouped[] {
  const met = [recording.tool_list?.exchange_id, ...replies.map(({ exchange_id }) => exchange_id)];
  const position = ({ finding: { exchange_id } }: Grouped): number => {
    const reply = replyIn(replies, exchange_id);
    const index = met.indexOf(exchange_id);
    if (reply?.scenario === 'journey' && STAGES.includes(reply.step)) return 1 + STAGES.indexOf(reply.step);
    return index > 0 ? STAGES.length + index : index;
  };
  const all = evaluations.flatMap(({ rule, violations }) =>
    byCause(violations).map((alike) => group(rule, alike, recording, replies, version, known)),
  );
  const inOrder = (one: Grouped, other: Grouped): number => byHarm(one, other) || position(one) - position(other);
  return foldConsequences(all.sort(inOrder), replies).sort(inOrder);
}

function byCause(violations: Violation[]): Violation[][] {
  const causes = new Map<string, Violation[]>();
  for (const violation of violations) {
    const { cause = '' } = violation;
    const key = causes.has(cause) || causes.size < CAUSES_PER_RULE ? cause : ([...causes.keys()].at(-1) as string);
    (causes.get(key) ?? causes.set(key, []).get(key))?.push(violation);
  }
  return [...causes.values()];
}

function group(
  rule: RuleInfo,
  violations: Violation[],
  recording: Recording,
  replies: readonly Reply[],
  version: Version,
  known: ReadonlySet<string>,
): Grouped {
  const rated = violations.map((violation) => {
    const { severity = rule.severity, impact = rule.impact ?? defaultImpact(severity) } = violation;
    const place = placeOf(rule.id, { ...violation, severity }, replyIn(replies, violation.exchange_id));
    // What is only a warning stops nobody.
    return { ...violation, place, severity, impact: severity !== 'error' && impact === 'blocks' ? 'advice' : impact };
  });
  const [worst] = rated.toSorted(
    (one, other) =>
      bySeverity(one, other) ||
      Number(known.has(one.place)) - Number(known.has(other.place)) ||
      IMPACTS.indexOf(one.impact) - IMPACTS.indexOf(other.impact),
  );
  // A new warning must not turn a known error into a new one.
  const places = rated.filter((each) => each.severity === worst?.severity).map(({ place }) => place);
  const { severity, impact, message, fix = rule.fix, path = '$', exchange_id = null } = worst as (typeof rated)[number];
  const reply = replyIn(replies, exchange_id);
  // A probe's answer means little without the requests that led up to it.
  const before = replies.filter(
    ({ scenario, transport }) => scenario === reply?.scenario && transport === reply.transport,
  );
  const leading =
    reply && rule.needs?.some(({ id }) => id === reply.scenario) ? before.slice(0, before.indexOf(reply)) : [];
  const cited = [...leading.slice(1 - EXCHANGES_PER_FINDING).map((each) => each.exchange_id), exchange_id];
  const hasPaid = replies.some(({ operation }) => operation?.effect === 'order');
  const needsOrder =
    reply !== undefined &&
    hasPaid &&
    (reply.scenario === 'order' || reply.operation?.effect === 'order' || reply.operation?.subject === 'order');
  const finding: Finding = {
    rule: rule.id,
    title: rule.title,
    severity,
    impact,
    message,
    fix,
    path,
    exchange_id,
    exchange_ids: cited.filter((id) => id !== null),
    spec: specUrl(version, rule.page ?? 'overview'),
    transports: [...new Set(violations.flatMap(({ transport }) => transport ?? []))].sort(),
    occurrences: violations.length,
    consequences: [],
    fingerprint: fingerprintOf(places),
    known: places.every((place) => known.has(place)),
    reproduce: reproduceCommand(recording, rule.id, needsOrder || (reply === undefined && rule.page === 'order')),
  };
  return {
    finding,
    rule,
    violations,
    worst: worst as Violation,
    partial: rated.every((each) => each.impact !== 'blocks' || each.partial === true),
  };
}

function explains(cause: Grouped, effect: Grouped, replies: readonly Reply[]): boolean {
  const [{ transports }, { finding }] = [cause.finding, effect];
  if (bySeverity(cause.finding, finding) > 0) return false;
  if (effect.rule.explainedBy?.includes(cause.rule.id)) return true;
  const sharesPlace = ({ exchange_id, path = '$' }: Violation): boolean =>
    cause.violations.some(
      (each) => (exchange_id && each.exchange_id === exchange_id) || (path !== '$' && each.path === path),
    );
  if (cause.rule.explainsInPlace?.includes(finding.rule)) return effect.violations.every(sharesPlace);
  if (!cause.rule.explains?.includes(finding.rule)) return false;
  if (transports.length > 0 && !finding.transports.every((transport) => transports.includes(transport))) return false;
  if (!effect.rule.hasManyCauses) return true;
  const shown = new Set(cause.violations.map(({ exchange_id }) => exchange_id));
  const isInToolList = !replies.some(({ exchange_id }) => shown.has(exchange_id));
  const lacksTool = (id: unknown): boolean =>
    replies.some(({ exchange_id, failure }) => exchange_id === id && failure?.code === 'tool_not_found');
  const isShown = ({ exchange_id }: Violation): boolean =>
    isInToolList ? lacksTool(exchange_id) : shown.has(exchange_id);
  return effect.violations.every(isShown);
}

/** Lists each finding that another explains under that one, which takes on its harm. */
function foldConsequences(all: Grouped[], replies: readonly Reply[]): Grouped[] {
  const kept = new Set(all);
  for (const effect of all) {
    const cause = [...kept].find((other) => other !== effect && explains(other, effect, replies));
    if (!cause) continue;
    kept.delete(effect);
    const { finding } = cause;
    finding.consequences = [...new Set([...finding.consequences, effect.finding.rule, ...effect.finding.consequences])];
    if (effect.finding.severity === finding.severity) {
      finding.fingerprint = fingerprintOf([...placesIn([finding, effect.finding])]);
      finding.known &&= effect.finding.known;
    }
    if (byHarm(effect, cause) >= 0) continue;
    finding.impact = effect.finding.impact;
    cause.partial = effect.partial;
  }
  return [...kept];
}
