import { jsonPath } from '../../json.ts';
import { toJson } from '../../json-text.ts';
import { clip } from '../../text.ts';
import { type SchemaIssue, tellIssue } from '../../ucp/models/issues.ts';
import type { Evidence } from '../../ucp/profile/file.ts';
import type { Path, Profile } from '../../ucp/profile/read.ts';
import type { Version } from '../../ucp/versions.ts';
import type { Rule, Violation } from '../rule.ts';

export interface ProfileFacts extends Evidence {
  profile: Profile;
  /** The version whose rules apply. */
  version: Version;
  issues: SchemaIssue[];
}

/** Its severity is the worst that it gives. */
export type ProfileRule = Rule<ProfileFacts> & { why: string };

export function fail(message: string, path?: Path): Violation {
  return { severity: 'error', message, ...(path && { path: jsonPath(path) }) };
}

export function warn(message: string, path?: Path): Violation {
  return { ...fail(message, path), severity: 'warning' };
}

/** A store's own text, made short enough for a sentence. */
export function quoted(text: string): string {
  return toJson(clip(text, 100));
}

export function issueViolations(issues: SchemaIssue[]): Violation[] {
  return issues.map((issue) => fail(`${tellIssue(issue)}.`, issue.segments));
}

/** The schema's complaints about one part of the profile. */
export function issuesUnder({ issues }: ProfileFacts, ...prefix: string[]): Violation[] {
  return issueViolations(issues.filter(({ segments }) => prefix.every((step, index) => segments[index] === step)));
}
