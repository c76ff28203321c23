import type { RecordedCall } from '../scenarios/recording.ts';
import type { Probe } from '../scenarios/scenario.ts';
import type { Transport } from '../transports/connection.ts';
import type { SpecPage } from '../ucp/spec-pages.ts';
import type { Version } from '../ucp/versions.ts';

export type Severity = 'error' | 'warning' | 'info';

/** The harm that an error does, gravest first: no purchase, money or personal data at risk, a requirement unmet. */
export const IMPACTS = ['blocks', 'money', 'privacy', 'conformance', 'advice'] as const;
type Impact = (typeof IMPACTS)[number];

export function defaultImpact(severity: Severity): Impact {
  return severity === 'error' ? 'conformance' : 'advice';
}

/** One place where a rule is broken. */
export interface Violation {
  /** What is wrong, as a sentence. */
  message: string;
  path?: string;
  /** In place of the rule's own, where a version or a circumstance calls for it. */
  severity?: Severity;
  impact?: Impact;
  /** It blocks only some buyers, such as those who choose one shipping option. */
  partial?: true;
  fix?: string;
  exchange_id?: string | null;
  transport?: Transport;
  /** The calls that show it, to be written as a scenario file. */
  calls?: readonly RecordedCall[];
  /** The violations of one rule make one finding, unless they name different causes. */
  cause?: string;
}

/** The violations, none being a pass, which `passed` may describe. A string says why the rule could not be checked. */
export type Result = Violation[] | { violations: Violation[]; passed: string } | string;

export interface RuleInfo {
  id: string;
  /** What holds when it passes. */
  title: string;
  /** A MUST is an error and a SHOULD a warning. */
  severity: Severity;
  /** By default `conformance` for an error, and `advice` for the rest. */
  impact?: Impact;
  /** Rules that fail because this one does. Their findings are listed under its own. */
  explains?: readonly string[];
  /** The same, but only where they fail in a reply, or at a member, where this one does. */
  explainsInPlace?: readonly string[];
  /** For a general invariant: the narrower rules that name its cause, if they fail too. */
  explainedBy?: readonly string[];
  /** It fails for many reasons, so a rule that `explains` it does so only at the calls that this one broke. */
  hasManyCauses?: true;
  /** It does not apply to a store without this capability. */
  capability?: string;
  fix: string;
  why?: string;
  /** The specification does not spell it out, but agents fail without it. */
  practical?: true;
  since?: Version;
  page?: SpecPage;
  /** The most that it takes off a tool's score of 1. */
  weight?: number;
  /** The probes whose replies it reads. An audit runs those that its rules need. */
  needs?: readonly Probe[];
}

/** A pure function of its input: a profile, a tool, a call, or all that an audit recorded. */
export interface Rule<Input> extends RuleInfo {
  check(input: Input): Result;
  /** How many places could have broken it, where the cost grows with the share that do. */
  outOf?(input: Input): number;
}

export interface Evaluation {
  rule: RuleInfo;
  violations: Violation[];
  /** Of the gravest violation. */
  severity?: Severity;
  /** The share of places that break it, from 0 to 1. */
  share: number;
  passed?: string;
  notChecked?: string;
}

const SEVERITIES: readonly Severity[] = ['error', 'warning', 'info'];

/** Sorts the gravest first. */
export function bySeverity(one: { severity: Severity }, other: { severity: Severity }): number {
  return SEVERITIES.indexOf(one.severity) - SEVERITIES.indexOf(other.severity);
}

export function evaluation(rule: RuleInfo, result: Result, places = 1): Evaluation {
  if (typeof result === 'string') return { rule, violations: [], share: 0, notChecked: result };
  const { violations, passed } = Array.isArray(result) ? { violations: result, passed: undefined } : result;
  const severity = SEVERITIES.find((wanted) => violations.some((each) => (each.severity ?? rule.severity) === wanted));
  return { rule, violations, severity, passed, share: severity ? Math.min(violations.length / places, 1) : 0 };
}

export function evaluate<Input>(rules: readonly Rule<Input>[], input: Input, version?: Version): Evaluation[] {
  return rules.map((rule) =>
    rule.since && version && rule.since > version
      ? evaluation(rule, `This applies from ${rule.since}.`)
      : evaluation(rule, rule.check(input), rule.outOf?.(input)),
  );
}
