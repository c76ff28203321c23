import type { Health, HealthCheck } from '../../../contract/discover.ts';
import { capGrade, gradeFor } from '../../grade.ts';
import { validateProfile } from '../../ucp/models/profile.ts';
import { judgingVersion, versionChoices } from '../../ucp/negotiation/version.ts';
import { isProfile, readProfile } from '../../ucp/profile/read.ts';
import { specUrl } from '../../ucp/spec-pages.ts';
import { capabilityChecks } from './capabilities.ts';
import type { Check, Evidence, Subject, Verdict } from './check.ts';
import { credentialChecks } from './credentials.ts';
import { documentChecks, isProfileCheck } from './document.ts';
import { serviceChecks, usableEndpointCheck } from './services.ts';
import { servingChecks } from './serving.ts';

export const HEALTH_GROUPS: Readonly<Record<string, Check[]>> = {
  'The document': [isProfileCheck, ...documentChecks],
  Services: [usableEndpointCheck, ...serviceChecks],
  Capabilities: capabilityChecks,
  'Payment and keys': credentialChecks,
  'How it is served': servingChecks,
};

export const HEALTH_CHECKS = Object.values(HEALTH_GROUPS).flat();

const FLAWS_NAMED = 10;

/** Each check with its verdict, before flaws are folded into sentences. */
export function healthVerdicts(evidence: Evidence): { check: Check; verdict: Verdict }[] {
  const profile = readProfile(evidence.document);
  const version = judgingVersion(profile);
  const subject = { ...evidence, profile, version, issues: validateProfile(version, evidence.document) };
  return HEALTH_CHECKS.map((check) => ({ check, verdict: verdictOf(check, subject) }));
}

export function judgeHealth(evidence: Evidence): Health {
  const profile = readProfile(evidence.document);
  const spec = specUrl(judgingVersion(profile), 'overview');
  const checks = healthVerdicts(evidence).map(({ check, verdict }) => report(check, verdict, spec));
  const count = (wanted: HealthCheck['status']): number => checks.filter(({ status }) => status === wanted).length;
  const total = checks.length - count('skip');
  const score = (count('pass') + count('warn') / 2) / total;
  const connectable = checks.some(({ id, status }) => id === usableEndpointCheck.id && status === 'pass');
  const usable = connectable && versionChoices(profile).length > 0;
  const grade = usable ? capGrade(gradeFor(score), count('fail') > 0 ? 'B' : 'A') : 'F';
  return { grade, score, passed: count('pass'), total, checks };
}

/** These three mean something for any JSON document. The rest would only repeat that it is no profile. */
const ALWAYS = [isProfileCheck.id, usableEndpointCheck.id, 'private-keys'];

function verdictOf(check: Check, subject: Subject): Verdict {
  if (!ALWAYS.includes(check.id) && !isProfile(subject.document)) return { skip: 'The document is not a UCP profile.' };
  if (check.since && check.since > subject.version) return { skip: `This applies from ${check.since}.` };
  return check.judge(subject);
}

function report({ id, title, fix }: Check, verdict: Verdict, spec: string): HealthCheck {
  if ('skip' in verdict) return { id, title, status: 'skip', detail: verdict.skip, fix: null, spec };
  const flaws = verdict.flaws.toSorted((one, other) => one.status.localeCompare(other.status));
  const [worst] = flaws;
  if (!worst) return { id, title, status: 'pass', detail: verdict.sound, fix: null, spec };
  const texts = [...new Set(flaws.map(({ text }) => text))];
  const more = texts.length > FLAWS_NAMED ? ` And at least ${texts.length - FLAWS_NAMED} more.` : '';
  const detail = texts.slice(0, FLAWS_NAMED).join(' ') + more;
  return {
    id,
    title,
    status: worst.status,
    detail,
    fix: worst.fix ?? fix,
    spec,
    ...(worst.path && { path: worst.path }),
  };
}
