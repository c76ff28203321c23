import type { AuditList, AuditReply } from '../contract/audit-routes.ts';
import type { AuditInput } from '../contract/audits.ts';
import type { PageQuery } from '../contract/common.ts';
import { reproduceCommand } from '../core/audit/reproduce.ts';
import { parseAddress } from '../core/http/address.ts';
import { fromJson } from '../core/json-text.ts';
import { defaultImpact } from '../core/rules/rule.ts';
import { listAudits, withVerdict } from '../db/audits.ts';
import { named } from '../db/paging.ts';
import type { ServiceContext } from '../runtime/caller.ts';
import { newId } from '../runtime/ids.ts';
import { type JobMethods, jobObject } from '../runtime/jobs.ts';
import type { Remote } from '../runtime/objects.ts';
import { spendQuota } from '../runtime/quota.ts';
import { sessionObject } from '../runtime/sessions.ts';

function auditObject({ env, caller }: ServiceContext, id: string): Remote<JobMethods> {
  return jobObject(env, { kind: 'audit', id, caller });
}

/** An audit that 0.1.0 stored lacks what was added since. Its harm was not weighed, so it gets the mildest. */
function toReply(json: string): AuditReply {
  const audit = withVerdict(fromJson<AuditReply>(json));
  const findings = audit.findings.map((finding) => ({
    ...finding,
    impact: finding.impact ?? defaultImpact(finding.severity),
    exchange_ids: finding.exchange_ids ?? (finding.exchange_id ? [finding.exchange_id] : []),
    consequences: finding.consequences ?? [],
    fingerprint: finding.fingerprint ?? '',
    known: finding.known ?? false,
    reproduce: finding.reproduce ?? reproduceCommand(audit, finding.rule, false),
  }));
  return {
    ...audit,
    findings,
    fixed: audit.fixed ?? [],
    not_checked: audit.not_checked.map((rule) => ({ ...rule, applies: rule.applies ?? true })),
  };
}

export async function startAudit(context: ServiceContext, input: AuditInput): Promise<{ id: string }> {
  const domain = parseAddress(input.domain, 'domain').host;
  if (input.disabled_rules || input.only_rules) (await import('../core/audit/rules.ts')).chooseRules(input);
  if (input.session_id) await sessionObject(context, input.session_id).checkRoom();
  await spendQuota(context.env, context.caller, 'runs', 1);
  const id = newId('aud');
  await auditObject(context, id).start(domain, input);
  return { id };
}

export async function pastAudits(
  { db, caller }: ServiceContext,
  { domain, ...page }: PageQuery & { domain?: string },
): Promise<AuditList> {
  return named('audits', await listAudits(db, caller.workspaceId, page, domain && parseAddress(domain, 'domain').host));
}

export async function readAudit(context: ServiceContext, id: string, waitSeconds = 0): Promise<AuditReply> {
  return toReply(await auditObject(context, id).read(waitSeconds));
}

/** As JSON. */
export function auditRecording(context: ServiceContext, id: string): Promise<ReadableStream> {
  return auditObject(context, id).recording();
}

export async function cancelAudit(context: ServiceContext, id: string): Promise<AuditReply> {
  return toReply(await auditObject(context, id).cancel());
}

/** Gives the last reply of an audit that had to be stopped, if that left anything at the store. */
export async function removeAudit(context: ServiceContext, id: string): Promise<AuditReply | undefined> {
  const last = await auditObject(context, id).remove();
  const reply = last ? toReply(last) : undefined;
  return reply?.left_behind.length ? reply : undefined;
}
