import { jsonPath } from '../../json.ts';
import { clip } from '../../text.ts';
import { type SchemaIssue, tellIssue } from '../../ucp/models/issues.ts';
import type { Manifest } from '../../ucp/profile/manifest.ts';
import type { Path, Profile } from '../../ucp/profile/read.ts';
import type { Version } from '../../ucp/versions.ts';

/** What was found at a URL in `supported_versions`. */
export interface OlderProfile {
  version: string;
  problem?: string;
  declares?: string | null;
  listsOthers?: boolean;
}

/** Everything that the checks go by. Plain JSON, so that a recording can be judged again. */
export interface Evidence extends Manifest {
  local: boolean;
  older: OlderProfile[];
}

export interface Subject extends Evidence {
  profile: Profile;
  /** The version whose rules apply. */
  version: Version;
  issues: SchemaIssue[];
}

export interface Flaw {
  status: 'warn' | 'fail';
  text: string;
  path?: string;
  /** When the check's own fix does not suit this flaw. */
  fix?: string;
}

/** `sound` describes the store when there are no flaws. `skip` says why the check does not apply. */
export type Verdict = { flaws: Flaw[]; sound: string } | { skip: string };

export interface Check {
  id: string;
  title: string;
  /** The worst that it gives. */
  level: Flaw['status'];
  why: string;
  fix: string;
  since?: Version;
  judge(subject: Subject): Verdict;
}

export function fail(text: string, path?: Path): Flaw {
  return { status: 'fail', text, ...(path && { path: jsonPath(path) }) };
}

export function warn(text: string, path?: Path): Flaw {
  return { ...fail(text, path), status: 'warn' };
}

/** A store's own text, made short enough for a sentence. */
export function quoted(text: string): string {
  return JSON.stringify(clip(text, 100));
}

export function issueFlaws(issues: SchemaIssue[]): Flaw[] {
  return issues.map((issue) => fail(`${tellIssue(issue)}.`, issue.segments));
}

/** The schema's complaints about one part of the profile. */
export function issuesUnder({ issues }: Subject, ...prefix: string[]): Flaw[] {
  return issueFlaws(issues.filter(({ segments }) => prefix.every((step, index) => segments[index] === step)));
}
