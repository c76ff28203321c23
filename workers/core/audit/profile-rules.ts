import type { Check, Evidence, Flaw } from '../checks/health/check.ts';
import { HEALTH_CHECKS, healthVerdicts } from '../checks/health/judge.ts';
import { obstacleAtProfile } from '../checks/obstacles.ts';
import type { Recording } from '../checks/recording.ts';
import type { Result, RuleInfo, Sighting } from '../checks/reply/rule.ts';

// The Health Check, as rules of the audit.

const readableRule: RuleInfo = {
  id: 'profile-readable',
  title: 'The profile can be fetched, and negotiated with',
  severity: 'error',
  page: 'overview',
  fix: 'Follow the fix for the failure that is named. `cartwright discover` shows the same.',
};

function ruleOf({ id, title, level, since, fix }: Check): RuleInfo {
  return { id: `profile-${id}`, title, severity: level === 'fail' ? 'error' : 'warning', since, page: 'overview', fix };
}

export const PROFILE_RULES: RuleInfo[] = [readableRule, ...HEALTH_CHECKS.map(ruleOf)];

export function profileResults(recording: Recording): [RuleInfo, Result][] {
  const { profile, failure, exchanges } = recording;
  const results = profile
    ? healthResults(profile)
    : HEALTH_CHECKS.map((check): [RuleInfo, Result] => [ruleOf(check), 'There was no profile to read.']);
  // Each of these is a failed health check too, which says more.
  const isExplained = profile !== null && (failure?.code === 'manifest_invalid' || failure?.code === 'no_endpoint');
  // With no answer on either scheme, the first try is the address that was meant.
  const shown = exchanges.some(({ response }) => response) ? exchanges.at(-1) : exchanges[0];
  const readable = failure
    ? [{ message: failure.message, fix: failure.fix, path: '$', exchange_id: shown?.id ?? null }]
    : [];
  return [
    [readableRule, obstacleAtProfile(recording)?.reason ?? (isExplained ? failure.message : readable)],
    ...results,
  ];
}

function healthResults(evidence: Evidence): [RuleInfo, Result][] {
  const verdicts = healthVerdicts(evidence);
  const exchange_id = evidence.served?.exchangeId ?? null;
  const sightingOf = ({ text, path = '$', status, fix }: Flaw): Sighting => ({
    message: text,
    path,
    exchange_id,
    severity: status === 'fail' ? 'error' : 'warning',
    fix,
  });
  const others = verdicts.flatMap(({ check, verdict }) =>
    check.id === 'schema' || 'skip' in verdict ? [] : verdict.flaws,
  );
  const explained = new Set(others.filter(({ status }) => status === 'fail').map(({ path }) => path));
  const isExplained = ({ path = '', fix }: Flaw): boolean =>
    !fix && (explained.has(path) || explained.has(path.replace(/\.\w+$/, '')) || explained.has(`${path}[0]`));
  return verdicts.map(({ check, verdict }) => {
    if ('skip' in verdict) return [ruleOf(check), verdict.skip];
    const flaws = check.id === 'schema' ? verdict.flaws.filter((flaw) => !isExplained(flaw)) : verdict.flaws;
    const isCovered = flaws.length === 0 && verdict.flaws.length > 0;
    return [
      ruleOf(check),
      isCovered ? 'What the schema rejects is reported under other rules.' : flaws.map(sightingOf),
    ];
  });
}
