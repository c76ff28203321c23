import { sha256 } from '@noble/hashes/sha2.js';
import { bytesToHex, utf8ToBytes } from '@noble/hashes/utils.js';
import type { AuditReport, BaselineEntry, Finding } from '../../contract/audits.ts';
import type { Reply } from '../rules/artifacts.ts';
import type { Severity, Violation } from '../rules/rule.ts';

// A fingerprint has one part for each place where a finding was seen. A finding is known while all its places are, so
// mending some of them keeps it known, and the same fault in a new place does not.

/** A place, by nothing that varies between runs: no id, port, wording or position in a list. */
export function placeOf(rule: string, violation: Violation & { severity: Severity }, reply: Reply | undefined): string {
  const path = (violation.path ?? '$').replace(/\[\d+\]/g, '');
  const call = path === '$' ? reply?.tool : reply?.operation?.subject;
  const step = rule === 'no-crash' || rule === 'journey' ? reply?.step : undefined;
  const transport = rule === 'journey' ? violation.transport : undefined;
  const place = [rule, violation.severity, path, call, step, transport].join(' ');
  return bytesToHex(sha256(utf8ToBytes(place))).slice(0, 8);
}

export function fingerprintOf(places: readonly string[]): string {
  return [...new Set(places)].sort().join('.');
}

export function placesIn(entries: readonly { fingerprint: string }[]): Set<string> {
  return new Set(entries.flatMap(({ fingerprint }) => fingerprint.split('.')));
}

/** The entries that no finding shows any more, though their rules were checked. */
export function fixedIn(
  baseline: readonly BaselineEntry[],
  findings: readonly Finding[],
  checked: ReadonlySet<string>,
): BaselineEntry[] {
  const seen = placesIn(findings);
  return baseline.filter(
    (entry) =>
      entry.seen_by !== 'test' &&
      checked.has(entry.rule ?? '') &&
      ![...placesIn([entry])].some((place) => seen.has(place)),
  );
}

function entriesOf(findings: readonly Finding[]): BaselineEntry[] {
  return findings.map(({ rule, message, fingerprint }) => ({ rule, message, fingerprint }));
}

/** Today's findings, and the entries that this audit could say nothing about. */
export function baselineAfterAudit(
  baseline: readonly BaselineEntry[],
  { findings, passed, note }: AuditReport,
): BaselineEntry[] {
  const checked = new Set(note ? [] : [...findings, ...passed].map(({ rule }) => rule));
  const now = new Set(findings.map(({ fingerprint }) => fingerprint));
  const kept = baseline.filter(
    ({ rule = '', seen_by, fingerprint }) => (seen_by === 'test' || !checked.has(rule)) && !now.has(fingerprint),
  );
  return [...entriesOf(findings), ...kept];
}

/** Tests see only a part of a store, so they add to a baseline and never take from it. */
export function baselineAfterTests(baseline: readonly BaselineEntry[], findings: readonly Finding[]): BaselineEntry[] {
  const unknown = new Map(entriesOf(findings.filter(({ known }) => !known)).map((entry) => [entry.fingerprint, entry]));
  return [...baseline, ...[...unknown.values()].map((entry) => ({ ...entry, seen_by: 'test' as const }))];
}
