import type { Finding } from '../../../contract/audits.ts';
import { jsonPath } from '../../json.ts';
import { clip } from '../../text.ts';
import type { Transport } from '../../transports/link.ts';
import type { SpecPage } from '../../ucp/spec-pages.ts';
import type { Version } from '../../ucp/versions.ts';
import type { Purpose } from '../recording.ts';
import { answersTo, type Reply, type Trail } from './trail.ts';

/** One place where a rule is broken. */
export interface Sighting {
  message: string;
  path: string;
  exchange_id: string | null;
  transport?: Transport;
  /** Sightings of one rule make one finding, unless they name different causes. */
  cause?: string;
  /** Milder than the rule's own, where a version or a circumstance makes it so. */
  severity?: Finding['severity'];
  fix?: string;
}

/** The sightings, none meaning a pass, or the reason why the rule could not be tried. */
export type Result = Sighting[] | string;

export interface RuleInfo {
  id: string;
  /** What holds when it passes. */
  title: string;
  /** A MUST is an error and a SHOULD a warning. */
  severity: Finding['severity'];
  /** The specification does not spell it out, but agents fail without it. */
  practical?: true;
  since?: Version;
  page: SpecPage;
  fix: string;
}

export interface Rule extends RuleInfo {
  check(trail: Trail): Result;
}

type Found = Sighting | Sighting[] | false | undefined;

/** Any value of a store's, fit for a sentence. `String` would throw on an object with a member named `toString`. */
export function told(value: unknown, maxLength = 80): string {
  return clip(typeof value === 'string' ? value : (JSON.stringify(value) ?? 'nothing'), maxLength);
}

export function seen(reply: Reply, message: string, ...path: (string | number)[]): Sighting {
  return { message, path: jsonPath(path), exchange_id: reply.exchange_id, transport: reply.transport };
}

/** Looks at each of the subjects. With none, nothing was tried, and so nothing has passed. */
export function each<Subject>(subjects: Subject[], ifNone: string, look: (subject: Subject) => Found): Result {
  return subjects.length === 0 ? ifNone : subjects.flatMap((subject) => look(subject) || []);
}

/** Looks at the answers to a probe, or at those of them that `applies` to. */
export function probed(
  trail: Trail,
  purpose: Purpose,
  look: (reply: Reply) => Found,
  applies = (_reply: Reply): boolean => true,
): Result {
  return each(answersTo(trail, purpose).filter(applies), whyUntried(trail, purpose), look);
}

export function whyUntried({ recording, replies }: Trail, purpose: Purpose): string {
  const asked = replies.find((reply) => reply.purpose === purpose);
  if (asked?.cut) return 'The reply was too large to keep.';
  if (asked) return 'The answer to the probe showed nothing either way.';
  return recording.omitted[purpose] ?? recording.stopped ?? 'The audit did not get far enough to try it.';
}

export function isAccepted({ outcome }: Reply): boolean {
  return outcome === 'accepted';
}
