import { isContainer, jsonPath } from '../../json.ts';
import { obstacleAtProfile } from '../../scenarios/obstacles.ts';
import type { Recording } from '../../scenarios/recording.ts';
import { clip } from '../../text.ts';
import { type Evaluation, evaluation, type RuleInfo, type Violation } from '../rule.ts';
import { evaluateProfile, PROFILE_RULES } from './health.ts';

// In an audit the rules on a profile have `profile-` before their ids, and a fault is reported under one of them only.

const readableRule: RuleInfo = {
  id: 'profile-readable',
  title: 'The profile can be fetched, and negotiated with',
  severity: 'error',
  impact: 'blocks',
  fix: 'Follow the fix for the failure that is named. `cartwright discover` shows the same.',
};

function prefixed(rule: RuleInfo): RuleInfo {
  return { ...rule, id: `profile-${rule.id}` };
}

export const AUDITED_PROFILE_RULES: RuleInfo[] = [readableRule, ...Object.values(PROFILE_RULES).flat().map(prefixed)];

export function auditProfile(recording: Recording): Evaluation[] {
  const { profile, failure, exchanges } = recording;
  const others = profile
    ? withoutRepeats(withNullsAsOne(evaluateProfile(profile), profile.document), profile.served?.exchangeId ?? null)
    : AUDITED_PROFILE_RULES.slice(1).map((rule) => evaluation(rule, 'There was no profile to read.'));
  // Each of these breaks another rule too, which says more.
  const isExplained = profile !== null && (failure?.code === 'manifest_invalid' || failure?.code === 'no_endpoint');
  // With no answer on either scheme, the first try is the address that was meant.
  const shown = exchanges.some(({ response }) => response) ? exchanges.at(-1) : exchanges[0];
  const violations = failure ? [{ message: failure.message, fix: failure.fix, exchange_id: shown?.id }] : [];
  const result = obstacleAtProfile(recording)?.reason ?? (isExplained ? failure.message : violations);
  return [evaluation(readableRule, result), ...others];
}

/** A serialiser that writes null for what is absent breaks several rules, with one fault. */
function withNullsAsOne(evaluations: Evaluation[], document: unknown): Evaluation[] {
  const nulls = new Set(nullPaths(document));
  const isNull = ({ path = '$' }: Violation): boolean => nulls.has(path);
  const paths = [
    ...new Set(evaluations.flatMap(({ violations }) => violations.filter(isNull).map(({ path }) => path))),
  ];
  if (paths.length < 2) return evaluations;
  const message = `The profile has null for members that have no value: ${clip(paths.join(', '), 300)}.`;
  const merged = { message, path: paths[0], fix: 'Leave them out. Most serialisers have one setting for that.' };
  return evaluations.map((each) => {
    const others = each.violations.filter((violation) => !isNull(violation));
    if (each.rule.id === 'schema') return evaluation(each.rule, [merged, ...others]);
    if (others.length === each.violations.length) return each;
    return evaluation(each.rule, others.length > 0 ? others : 'Its null is reported under profile-schema.');
  });
}

function nullPaths(value: unknown, path: (string | number)[] = []): string[] {
  if (value === null) return [jsonPath(path)];
  if (!isContainer(value) || path.length > 8) return [];
  const members = Array.isArray(value) ? [...value.entries()] : Object.entries(value);
  return members.flatMap(([name, member]) => nullPaths(member, [...path, name]));
}

function withoutRepeats(evaluations: Evaluation[], exchange_id: string | null): Evaluation[] {
  const others = evaluations.flatMap(({ rule, violations }) => (rule.id === 'schema' ? [] : violations));
  const explained = new Set(others.filter(({ severity }) => severity === 'error').map(({ path }) => path));
  const isExplained = ({ path = '', fix }: Violation): boolean =>
    !fix && (explained.has(path) || explained.has(path.replace(/\.\w+$/, '')) || explained.has(`${path}[0]`));
  const ofServices = evaluations.flatMap(({ rule, violations }) => (rule.id === 'services' ? violations : []));
  const isRepeat = ({ id }: RuleInfo, each: Violation): boolean =>
    id === 'schema' ? isExplained(each) : id === 'names' && ofServices.some(({ path }) => path === each.path);
  return evaluations.map(({ rule, violations, notChecked }) => {
    const own = violations.filter((each) => !isRepeat(rule, each));
    const covered = own.length < 1 && violations.length > 0 && 'What the schema rejects is reported under other rules.';
    return evaluation(prefixed(rule), notChecked ?? (covered || own.map((each) => ({ ...each, exchange_id }))));
  });
}
