import type { Health, HealthCheck } from '../../../contract/discover.ts';
import { validateProfile } from '../../ucp/models/profile.ts';
import { judgingVersion, versionChoices } from '../../ucp/negotiation/version.ts';
import type { Evidence } from '../../ucp/profile/file.ts';
import { isProfile, readProfile } from '../../ucp/profile/read.ts';
import { specUrl } from '../../ucp/spec-pages.ts';
import { grade } from '../grade.ts';
import { hostingOf, ownerOf } from '../owners.ts';
import { bySeverity, type Evaluation, evaluate, evaluation } from '../rule.ts';
import { capabilityRules } from './capabilities.ts';
import { credentialRules } from './credentials.ts';
import { documentRules, isProfileRule } from './document.ts';
import type { ProfileRule } from './profile-rule.ts';
import { serviceRules, usableEndpointRule } from './services.ts';
import { servingRules } from './serving.ts';

export const PROFILE_RULES: Readonly<Record<string, ProfileRule[]>> = {
  'The document': [isProfileRule, ...documentRules],
  Services: [usableEndpointRule, ...serviceRules],
  Capabilities: capabilityRules,
  'Payment and keys': credentialRules,
  'How it is served': servingRules,
};

const VIOLATIONS_NAMED = 10;
/** These three mean something for any JSON document. The rest would only repeat that it is no profile. */
const ALWAYS = [isProfileRule.id, usableEndpointRule.id, 'private-keys'];

export function evaluateProfile(evidence: Evidence): Evaluation[] {
  const profile = readProfile(evidence.document);
  const version = judgingVersion(profile);
  const facts = { ...evidence, profile, version, issues: validateProfile(version, evidence.document) };
  return Object.values(PROFILE_RULES)
    .flat()
    .flatMap((rule) =>
      ALWAYS.includes(rule.id) || isProfile(evidence.document)
        ? evaluate([rule], facts, version)
        : evaluation(rule, 'The document is not a UCP profile.'),
    );
}

/** The Health Check: the rules on a profile, graded by the share that pass. */
export function judgeHealth(evidence: Evidence): Health {
  const profile = readProfile(evidence.document);
  const evaluations = evaluateProfile(evidence);
  const hosting = hostingOf(evidence.document, evidence.served);
  const checks = evaluations.map((each) => ({
    ...describe(each, specUrl(judgingVersion(profile), 'overview')),
    ...(hosting && each.severity && { owner: ownerOf(`profile-${each.rule.id}`, hosting) }),
  }));
  const count = (wanted: HealthCheck['status']): number => checks.filter(({ status }) => status === wanted).length;
  const total = checks.length - count('skip');
  const connectable = checks.some(({ id, status }) => id === usableEndpointRule.id && status === 'pass');
  const cap = connectable && versionChoices(profile).length > 0 ? (count('fail') > 0 ? 'B' : 'A') : 'F';
  const graded = grade(evaluations, { points: total, cap, cost: (severity) => (severity === 'error' ? 1 : 0.5) });
  return { ...graded, passed: count('pass'), total, checks, ...(hosting && { commerce_platform: hosting.platform }) };
}

function describe({ rule, violations, severity, passed = '', notChecked }: Evaluation, spec: string): HealthCheck {
  const { id, title } = rule;
  if (notChecked) return { id, title, status: 'skip', detail: notChecked, fix: null, spec };
  if (!severity) return { id, title, status: 'pass', detail: passed, fix: null, spec };
  const sorted = violations.map((each) => ({ severity, ...each })).sort(bySeverity);
  const texts = [...new Set(sorted.map(({ message }) => message))];
  const more = texts.length > VIOLATIONS_NAMED ? ` And at least ${texts.length - VIOLATIONS_NAMED} more.` : '';
  const { fix = rule.fix, path } = sorted[0] ?? {};
  const detail = texts.slice(0, VIOLATIONS_NAMED).join(' ') + more;
  return { id, title, status: severity === 'error' ? 'fail' : 'warn', detail, fix, spec, ...(path && { path }) };
}
