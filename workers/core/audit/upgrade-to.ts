import type { AuditReport } from '../../contract/audits.ts';
import { fromJson, toJson } from '../json-text.ts';
import { invalidField } from '../request-error.ts';
import type { Recording } from '../scenarios/recording.ts';
import { isVersion, VERSIONS, type Version } from '../ucp/versions.ts';
import { judgeWithScenarios } from './judge.ts';
import type { RuleChoices } from './rules.ts';

export function laterVersion(date: string): Version {
  if (isVersion(date)) return date;
  throw invalidField('upgrade_to', `That is no version of UCP. The versions are ${VERSIONS.join(', ')}.`);
}

/** What would newly break if the store changed the date in its profile and its replies, and nothing else. */
export async function judgeUpgrade(recording: Recording, version: Version, choices: RuleChoices): Promise<AuditReport> {
  const today = await judgeWithScenarios(recording, choices);
  const { store, profile } = recording;
  if (!store) return today;
  if (version <= store.version)
    throw invalidField('upgrade_to', `The store is at ${store.version} already. Name a later version.`);
  const redate = <T>(value: T): T => fromJson(toJson(value).replaceAll(store.version, version));
  const redated = {
    ...recording,
    store: redate(store),
    profile: profile && { ...profile, document: redate(profile.document) },
    calls: recording.calls.map((call) => ({ ...call, payload: redate(call.payload) })),
  };
  const later = await judgeWithScenarios(redated, { ...choices, baseline: today.findings });
  const findings = later.findings
    .filter(({ known }) => !known)
    .map((finding) => ({ ...finding, reproduce: `${finding.reproduce} --upgrade-to ${version}` }));
  const scope = `This lists only what would newly break in going from ${store.version} to ${version}. The store's replies were judged by that version; it was sent no request in that version's form.`;
  return { ...later, findings, fixed: [], note: [later.note, scope].filter(Boolean).join(' ') };
}
